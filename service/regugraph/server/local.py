"""The Neo4j server that belongs to one REGUGRAPH_HOME.

Every command passes through `ensure_running`, so whatever only a start needs is imported there.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from regugraph.server.processes import serves, shut_down
from regugraph.server.settings import HOST
from regugraph_messages import RegugraphError, note

USERNAME = "neo4j"


def default_home() -> Path:
    """REGUGRAPH_HOME, or else the user's data folder."""
    if home := os.environ.get("REGUGRAPH_HOME"):
        return Path(home).expanduser()
    from platformdirs import user_data_path

    return user_data_path("regugraph", appauthor=False)


@dataclass(frozen=True)
class Address:
    """How to reach a running server."""

    uri: str
    username: str
    password: str = field(repr=False)
    browser_url: str


@dataclass(frozen=True)
class Status:
    """A server's process, if it runs, and the ports that it has or last had."""

    pid: int | None = None
    bolt_port: int = 0
    http_port: int = 0

    @property
    def running(self) -> bool:
        return self.pid is not None

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser_url(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/"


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
        alive = status.pid is not None and serves(status.pid, self.folder)
        return status if alive else replace(status, pid=None)

    def ensure_running(self) -> Address:
        """The server's address, after starting it if need be."""
        if address := self._address():
            return address
        with self.locked():
            # Another command may have started it while this one waited for the lock.
            return self._address() or self._start()

    def stop(self) -> bool:
        """Stop the server. False if it was not running."""
        with self.locked():
            if (status := self.status()).running:
                self._status_file.write_text(json.dumps(asdict(replace(status, pid=None))))
            return shut_down(self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other command from starting or stopping the server."""
        from filelock import FileLock

        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.folder / "lock", is_singleton=True):
                yield
        except OSError as error:
            raise RegugraphError(
                f"Cannot write {error.filename or self.folder}: {error.strerror}. Mend that and "
                "run the command again, or set REGUGRAPH_HOME to another folder."
            ) from error

    def _address(self) -> Address | None:
        status = self.status()
        if not (status.running and self.password_file.exists()):
            return None
        password = self.password_file.read_text().strip()
        return Address(status.uri, USERNAME, password, status.browser_url)

    def _start(self) -> Address:
        from regugraph.server import jars
        from regugraph.server.java import Neo4j
        from regugraph.server.launch import launch

        self.stop()
        last = self.status()
        neo4j = Neo4j(jars.installed(), self.folder)
        note("Starting the local Neo4j server. It stays up until `regugraph db stop`.")
        status = Status(*launch(neo4j, self.password_file, (last.bolt_port, last.http_port)))
        self._status_file.write_text(json.dumps(asdict(status)))
        password = self.password_file.read_text().strip()
        return Address(status.uri, USERNAME, password, status.browser_url)
