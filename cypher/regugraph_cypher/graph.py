"""A connection to Neo4j that runs the queries in `queries/` and explains its failures."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import neo4j
import pandas as pd
from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from regugraph_messages import RegugraphError, UnavailableError

QUERIES = Path(__file__).parent / "queries"
_QUERYS_OWN_FAULT = re.compile(
    r"ClientError\.(?!Security|Database)|Memory|StackOverFlow|\.Statement\."
)


class _Unprinted(list[Any]):
    """The driver formats every parameter for its debug log, which costs more than sending it."""

    def __repr__(self) -> str:
        return "[...]"


@cache
def cypher(query: str) -> str:
    """The text of a shipped query, such as `runs/of_study`."""
    return (QUERIES / f"{query}.cypher").read_text(encoding="utf-8")


def send(
    runner: neo4j.Session | neo4j.Transaction, query: str, /, **parameters: Any
) -> neo4j.Result:
    """Start a shipped query."""
    quiet = {k: _Unprinted(v) if isinstance(v, list) else v for k, v in parameters.items()}
    return runner.run(cypher(query), quiet)


@dataclass
class Graph:
    """One database on one server. It may be shared between threads."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    last_revision: int | None = field(default=None, repr=False, compare=False)

    def rows(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """The records of a shipped read query."""
        with self.session(neo4j.READ_ACCESS) as session:
            return [dict(record) for record in send(session, query, **parameters)]

    def table(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """The same as a DataFrame, which has its columns even when it has no rows."""
        with self.session(neo4j.READ_ACCESS) as session:
            result = send(session, query, **parameters)
            return pd.DataFrame([tuple(record) for record in result], columns=result.keys())

    @contextmanager
    def transaction(self) -> Iterator[neo4j.Transaction]:
        """A write transaction, rolled back unless the caller commits it."""
        with self.session(neo4j.WRITE_ACCESS) as session:
            yield session.begin_transaction()

    @contextmanager
    def session(self, access: str) -> Iterator[neo4j.Session]:
        """A session that sees all earlier writes, and whose failures are explained."""
        # Only a cluster needs bookmarks, and a server restored from a backup would never reach one.
        routed = self.uri.startswith("neo4j")
        try:
            with self._driver.session(
                database=self.database,
                default_access_mode=access,
                bookmark_manager=self._driver.execute_query_bookmark_manager if routed else None,
            ) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    # A polite close would wait for the interrupted query to answer.
                    self.close()
                    raise
        except (Neo4jError, DriverError) as error:
            if isinstance(error, Neo4jError) and _QUERYS_OWN_FAULT.search(str(error.code)):
                raise RegugraphError(f"Neo4j answered: {error.message}") from error
            raise UnavailableError(self._explain(error)) from error

    def close(self) -> None:
        """Drop the connections. The next query opens new ones."""
        if driver := self.__dict__.pop("_driver", None):
            driver.close()

    @cached_property
    def _driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.uri,
            auth=(self.username, self.password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=15,
            liveness_check_timeout=1,  # the server may have restarted under an idle connection
        )

    def _explain(self, error: Neo4jError | DriverError) -> str:
        match error:
            case AuthError():
                return (
                    f'Neo4j at {self.uri} refused the password of "{self.username}". For your own '
                    "server, set NEO4J_USERNAME and NEO4J_PASSWORD."
                )
            case ServiceUnavailable() | SessionExpired():
                return (
                    f"Neo4j at {self.uri} does not answer, or the connection dropped. The graph "
                    "keeps its last published state. Check that the server runs "
                    "(`regugraph db status`), and try again."
                )
            case ConfigurationError():
                return f'NEO4J_URI is "{self.uri}". It should look like bolt://host:7687.'
            case Neo4jError() if str(error.code).startswith("Neo.DatabaseError.Transaction."):
                return (
                    "Neo4j could not write, most often because its disk is full. The graph keeps "
                    "its last published state. Free some space, and try again."
                )
            case Neo4jError():
                return f"Neo4j answered: {error.message}"
        return f"The connection to Neo4j at {self.uri} failed: {error}"
