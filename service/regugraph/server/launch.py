"""Bring up the server of a folder: its password, its ports and its configuration."""

import secrets
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

from regugraph.server.java import Neo4j, Neo4jFailedError
from regugraph.server.settings import HOST, server_settings, write_settings
from regugraph_messages import RegugraphError, warn

PORT_ATTEMPTS = 3


def launch(neo4j: Neo4j, password_file: Path, ports: tuple[int, int]) -> tuple[int, int, int]:
    """Start the server, on `ports` if they are free. Returns its pid, Bolt port and HTTP port."""
    for _ in range(PORT_ATTEMPTS):
        bolt, http = free_ports(ports)
        write_settings(neo4j.folder, server_settings(bolt, http))
        try:
            ensure_password(neo4j, password_file)
            return neo4j.start(), bolt, http
        except Neo4jFailedError as error:
            cause = str(error)
        # Another program can take a port in the seconds before Neo4j binds it.
        if "already in use" not in cause:
            break
    raise RegugraphError(
        f"The local Neo4j server did not start: {cause}. Its logs are in {neo4j.folder}. "
        "Mend that and run the command again, or set NEO4J_URI to use another server."
    )


def free_ports(preferred: tuple[int, ...]) -> list[int]:
    """A free port for each of `preferred`: that one if possible. 0 prefers none."""
    with ExitStack() as listeners:
        return [listeners.enter_context(_listen(port)).getsockname()[1] for port in preferred]


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        return socket.create_server((HOST, 0))


def ensure_password(neo4j: Neo4j, password_file: Path) -> None:
    """Give a new server, or one whose password file is lost, a random password."""
    data = neo4j.folder / "data"
    if password_file.exists() and (data / "dbms" / "auth.ini").exists():
        return
    if (data / "databases" / "neo4j").exists():
        warn(f"The local server's password was lost. A new one is in {password_file}.")
    password_file.unlink(missing_ok=True)
    # The system database holds the accounts and none of the graph. Neo4j makes it anew.
    for accounts in (data / "databases" / "system", data / "transactions" / "system"):
        shutil.rmtree(accounts, ignore_errors=True)
    draft = password_file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(secrets.token_hex(16))
    neo4j.admin("dbms", "set-initial-password", f"@{draft}")  # "@" keeps it out of `ps`.
    draft.replace(password_file)
