"""A server's files. Each change to them can be cut short at any moment, and is then finished or
undone at the next start."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regugraph.server.address import DATABASE
from regugraph.server.java import Neo4j
from regugraph_messages import warn

RESTORED = "restored"  # A backup that has proved whole, and is due to replace the graph.
CREATING = "creating"  # The mark of a store that has never yet served a query.


def parts(data: Path, database: str = DATABASE) -> list[Path]:
    """The folders that make up one database."""
    return [data / "databases" / database, data / "transactions" / database]


def holds_graph(folder: Path) -> bool:
    stored = parts(folder / "data")[0].exists() and not (folder / CREATING).exists()
    return stored or (folder / RESTORED).exists()


def settle(folder: Path) -> None:
    """Finish or undo whatever was cut short. The server must be stopped."""
    data, restored = folder / "data", folder / RESTORED
    if (folder / CREATING).exists():
        remove(data)
        (folder / CREATING).unlink()
    for new, old in zip(parts(restored), parts(data), strict=True):
        if new.exists():
            remove(old)
            old.parent.mkdir(parents=True, exist_ok=True)
            new.rename(old)
    remove(restored)


@contextmanager
def starting(folder: Path) -> Iterator[None]:
    """Goes round a start. If a new store's first one fails, the half-made store is thrown away."""
    settle(folder)
    if not any(part.exists() for part in parts(folder / "data")):
        (folder / CREATING).touch()
    yield
    (folder / CREATING).unlink(missing_ok=True)


def ensure_password(neo4j: Neo4j, password_file: Path) -> None:
    """Give a new server, or one whose password file is lost, a random password."""
    data = neo4j.folder / "data"
    known = password_file.exists() and password_file.stat().st_size > 0
    if known and (data / "dbms" / "auth.ini").exists():
        return
    # The system database holds the accounts and none of the graph. Neo4j makes it anew.
    accounts = parts(data, "system")
    if accounts[0].exists():
        warn(f"The local server's password was lost. It gets a new one, in {password_file}.")
    password_file.unlink(missing_ok=True)
    for part in accounts:
        remove(part)
    draft = password_file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(secrets.token_hex(16))
    neo4j.admin("dbms", "set-initial-password", f"@{draft}")  # "@" keeps it out of `ps`.
    draft.replace(password_file)


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
