"""Recognise and end the Java processes of one server.

A pid is reused after a crash or a reboot, so a process counts as ours only by its command line.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

STOP_TIMEOUT = 120  # Seconds for the last checkpoint; a killed server recovers at its next start.

# Windows has no SIGTERM. Java shuts down cleanly on Ctrl-C, sent from inside its own console.
SEND_CTRL_C = """
import sys
from ctypes import windll
windll.kernel32.FreeConsole()
if windll.kernel32.AttachConsole(int(sys.argv[1])):
    windll.kernel32.SetConsoleCtrlHandler(None, True)
    windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


def home_option(folder: Path) -> str:
    return f"--home-dir={folder}"


def serves(pid: int, folder: Path) -> bool:
    """Whether `pid` is a live server of `folder`."""
    try:
        return home_option(folder) in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def shut_down(folder: Path) -> bool:
    """End the server of `folder`, even one whose start was cut short. False if there was none."""
    pids = [pid for pid in psutil.pids() if serves(pid, folder)]
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            _end(psutil.Process(pid))
    return bool(pids)


def _end(process: psutil.Process) -> None:
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", SEND_CTRL_C, str(process.pid)], check=False)
    else:
        process.terminate()
    deadline = time.monotonic() + STOP_TIMEOUT
    # Not `wait`: in a container with no init, nothing ever collects an orphan's exit status.
    while process.status() != psutil.STATUS_ZOMBIE:
        if time.monotonic() > deadline:
            process.kill()
        time.sleep(0.02)
