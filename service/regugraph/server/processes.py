"""Recognise and end the Java processes of one server.

A pid is reused after a crash or a reboot, so a process counts as ours only by its command line.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

MARK = "home-dir="
STOP_TIMEOUT = 60  # Seconds for the last checkpoint; a killed server recovers at its next start.

# Windows has no SIGTERM. Java shuts down cleanly on Ctrl-C, sent from inside its own console.
SEND_CTRL_C = """
import sys
from ctypes import windll
windll.kernel32.FreeConsole()
if windll.kernel32.AttachConsole(int(sys.argv[1])):
    windll.kernel32.SetConsoleCtrlHandler(None, True)
    windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


def works_in(pid: int, folder: Path) -> bool:
    """Whether `pid` is a live Neo4j program whose home is `folder`, or is inside it."""
    try:
        command = psutil.Process(pid).cmdline()
    except psutil.Error:
        return False
    homes = (argument.partition(MARK)[2] for argument in command if MARK in argument)
    is_neo4j = any(argument.startswith("org.neo4j.") for argument in command)
    return is_neo4j and any(Path(home).is_relative_to(folder) for home in homes)


def shut_down(folder: Path, patience: float = STOP_TIMEOUT) -> bool:
    """End the server of `folder`, and whatever a killed command left. False if nothing ran."""
    pids = [pid for pid in psutil.pids() if works_in(pid, folder)]
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            _end(psutil.Process(pid), patience)
    return bool(pids)


def _end(process: psutil.Process, patience: float) -> None:
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", SEND_CTRL_C, str(process.pid)], check=False)
    else:
        process.terminate()
    deadline = time.monotonic() + patience
    # Not `wait`: in a container with no init, nothing ever collects an orphan's exit status.
    # Its ports and files are released only with its last thread.
    while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
        if time.monotonic() > deadline:
            process.kill()
        time.sleep(0.02)
