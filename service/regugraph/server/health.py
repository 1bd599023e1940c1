"""What a running server says of itself. A live process is not yet a working database."""

import time
from contextlib import closing, suppress
from typing import Any

import neo4j
from neo4j.exceptions import DatabaseError, DatabaseUnavailable, DriverError

from regugraph.server.address import DATABASE, Address
from regugraph_cypher.graph import Graph
from regugraph_messages import UnavailableError, note


def refuses_password(address: Address) -> bool:
    # Wrong passwords in a row lock the account for a moment, under another code of this family.
    return str(getattr(_failure(address), "code", "")).startswith("Neo.ClientError.Security.")


def breakdown(address: Address) -> str | None:
    """Why the database is out of service, if it is. Being busy does not count.

    After a failed write, as on a full disk, Neo4j refuses every query until it is restarted.
    """
    failure = _failure(address)
    if not isinstance(failure, DatabaseError | DatabaseUnavailable | DriverError):
        return None
    with suppress(UnavailableError):
        for (reason,) in _ask(address, f"SHOW DATABASE {DATABASE} YIELD statusMessage", "system"):
            if reason:
                return str(reason).rstrip(". ")
    return "it does not answer"


def wait_for_writers(address: Address) -> None:
    """Return when no transaction holds a lock, as every command that writes does throughout."""
    writers = "SHOW TRANSACTIONS YIELD activeLockCount WHERE activeLockCount > 0"
    with suppress(UnavailableError):  # A server that cannot be asked has no writer to protect.
        if _ask(address, writers):
            note("Waiting for another command that is writing to the graph.")
            while _ask(address, writers):
                time.sleep(0.2)


def _failure(address: Address) -> BaseException | None:
    try:
        _ask(address, "RETURN 1")
    except UnavailableError as error:
        return error.__cause__
    return None


def _ask(address: Address, query: str, database: str = DATABASE) -> list[list[Any]]:
    with (
        closing(Graph(address.uri, address.username, address.password, database)) as graph,
        graph.session(neo4j.READ_ACCESS) as session,
    ):
        return session.run(query).values()
