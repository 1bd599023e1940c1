"""The Neo4j server that belongs to one REGUGRAPH_HOME.

Every command passes through `ensure_running`, so whatever only a start needs is imported there.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from regugraph.server.address import Address, Status
from regugraph.server.processes import shut_down, works_in
from regugraph_messages import UnavailableError, note, warn


def default_home() -> Path:
    """REGUGRAPH_HOME, or else the user's data folder."""
    if home := os.environ.get("REGUGRAPH_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("regugraph", appauthor=False)


class LocalServer:
    """Starts, finds and stops the server under `home`. Safe to use from many processes at once."""

    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self.folder = self.home / "server"
        self.password_file = self.folder / "password"
        self._status_file = self.folder / "status.json"

    def status(self) -> Status:
        """Running means ready: a server that is still starting, or is stopping, is not."""
        try:
            status = Status(**json.loads(self._status_file.read_bytes()))
        except (OSError, ValueError):
            return Status()
        alive = status.pid is not None and works_in(status.pid, self.folder)
        return status if alive else replace(status, pid=None)

    def address(self) -> Address | None:
        """None if the server is not running, or if its password is lost."""
        status = self.status()
        password = self.password_file.read_text().strip() if self.password_file.exists() else ""
        return status.address(password) if status.running and password else None

    def ensure_running(self) -> Address:
        """The server's address, after starting it if need be."""
        if address := self.address():
            return address
        with self.locked():
            # Another command may have started it while this one waited for the lock.
            return self.address() or self._start()

    def recover(self) -> None:
        """After a failed query: restart a database that has broken down, or say what to do."""
        from regugraph.server import health

        with self.locked():
            address = self.ensure_running()
            if health.refuses_password(address):
                raise UnavailableError(
                    f"The local Neo4j server refused the password in {self.password_file}. If you "
                    "changed the password, write the new one there. Otherwise delete that file: "
                    "the next command sets a new password, and keeps the graph."
                )
            if cause := health.breakdown(address):
                warn(f"The local Neo4j server broke down ({cause}), so it is restarted.")
                shut_down(self.folder, patience=0)  # It can save nothing more, and may hang trying.
                self._start()

    def stop(self) -> bool:
        """Stop the server. False if it was not running."""
        if not self.folder.exists():
            return shut_down(self.folder)
        with self.locked():
            # Recorded first, so that other commands wait for the lock and start it afresh.
            if (status := self.status()).running:
                self._record(replace(status, pid=None))
            return shut_down(self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other command from starting or stopping the server. It may be nested."""
        from filelock import FileLock, Timeout

        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            lock = FileLock(self.folder / "lock", is_singleton=True)
            try:
                held = lock.acquire(timeout=3)
            except Timeout:
                note("Waiting for another command to start, stop or back up the local server.")
                held = lock.acquire()
            with held:
                yield
        except OSError as error:
            raise UnavailableError(
                f"The local Neo4j server cannot use {error.filename or self.folder}: "
                f"{error.strerror}. Mend that and run the command again, or set REGUGRAPH_HOME to "
                "another folder."
            ) from error

    def _start(self) -> Address:
        from regugraph.server import jars
        from regugraph.server.java import Neo4j
        from regugraph.server.launch import launch

        self.stop()
        neo4j = Neo4j(jars.installed(), self.folder)
        note("Starting the local Neo4j server. It stays up until `regugraph db stop`.")
        status = launch(neo4j, self.password_file, self.status())
        self._record(status)
        return status.address(self.password_file.read_text().strip())

    def _record(self, status: Status) -> None:
        # Overwritten in place and at one length, which needs no new block on a full disk.
        self._status_file.touch()
        with self._status_file.open("r+") as file:
            file.write(json.dumps(asdict(status)).ljust(80))
            file.truncate()
