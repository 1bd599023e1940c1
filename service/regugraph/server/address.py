"""Where a server is, and whether it runs."""

from dataclasses import dataclass, field

HOST = "127.0.0.1"
USERNAME = "neo4j"
DATABASE = "neo4j"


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

    def address(self, password: str) -> Address:
        browser_url = f"http://{HOST}:{self.http_port}/browser/"
        return Address(f"bolt://{HOST}:{self.bolt_port}", USERNAME, password, browser_url)
