"""`regugraph serve` as a process of its own, on a free port of this machine."""

import os
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx


@dataclass(frozen=True)
class Service:
    url: str
    token: str
    client: httpx.Client
    process: subprocess.Popen[bytes]
    log: Path

    def wait(self, job: str, *states: str) -> dict:
        """The job, once it has ended or is in one of `states`."""
        while True:
            found = self.client.get(f"/api/jobs/{job}").raise_for_status().json()
            if found["ended"] or found["state"] in states:
                return found
            time.sleep(0.1)


@contextmanager
def serving(*options: object, **environment: str) -> Iterator[Service]:
    token = secrets.token_urlsafe()
    command = [sys.executable, "-m", "regugraph", "serve", "--port", "0", *map(str, options)]
    environment = {**os.environ, "REGUGRAPH_TOKEN": token, **environment}
    with (
        tempfile.NamedTemporaryFile() as file,
        subprocess.Popen(command, env=environment, stdout=file, stderr=file) as process,
    ):
        log = Path(file.name)
        try:
            while not (url := re.search(r"Serving (\S+) until", log.read_text())):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.1)
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=url[1], headers=headers, timeout=300, trust_env=False
            ) as client:
                yield Service(url[1], token, client, process, log)
        finally:
            process.send_signal(signal.SIGINT)
