"""Bring up the server of a folder, as far as its first answered query."""

import socket
from contextlib import ExitStack
from pathlib import Path

from regugraph.server import health, store
from regugraph.server.address import HOST, Status
from regugraph.server.java import Neo4j, Neo4jFailedError
from regugraph.server.processes import shut_down
from regugraph.server.settings import server_settings, write_settings
from regugraph_messages import UnavailableError

PORT_ATTEMPTS = 3


def launch(neo4j: Neo4j, password_file: Path, last: Status) -> Status:
    """Start the server. It keeps its last ports if they are free, so that bookmarks still work."""
    for _ in range(PORT_ATTEMPTS):
        bolt, http = free_ports(last.bolt_port, last.http_port)
        try:
            with store.starting(neo4j.folder):
                return _start(neo4j, password_file, bolt, http)
        except Neo4jFailedError as error:
            cause = str(error)
        # Another program can take a port in the seconds before Neo4j binds it.
        if free_ports(bolt, http) == [bolt, http]:
            break
    raise UnavailableError(
        f"The local Neo4j server did not start: {cause}. Its files and logs are in {neo4j.folder}. "
        "Mend the cause and run the command again; if the files are damaged, `regugraph db "
        "restore` replaces them from a backup."
    )


def free_ports(*preferred: int) -> list[int]:
    """A free port for each of `preferred`: that one if possible. 0 prefers none."""
    with ExitStack() as listeners:
        return [listeners.enter_context(_listen(port)).getsockname()[1] for port in preferred]


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        return socket.create_server((HOST, 0))


def _start(neo4j: Neo4j, password_file: Path, bolt: int, http: int) -> Status:
    write_settings(neo4j.folder, server_settings(bolt, http))
    try:
        store.ensure_password(neo4j, password_file)
        status = Status(neo4j.start(bolt, http), bolt, http)
        if cause := health.breakdown(status.address(password_file.read_text().strip())):
            raise Neo4jFailedError(cause)
    except BaseException:
        shut_down(neo4j.folder, patience=0)  # It has served nobody, so has nothing to save.
        raise
    return status
