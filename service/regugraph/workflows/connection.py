"""Which graph the workflows use: the one at NEO4J_URI, else the local server's."""

import atexit
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import TypeVar

from regugraph.server.local import LocalServer, default_home
from regugraph_cypher import schema
from regugraph_cypher.graph import Graph
from regugraph_cypher.publishing import consistently
from regugraph_messages import UnavailableError

T = TypeVar("T")


def connect() -> Graph:
    """The graph, once it has answered and proved to be of a format that this release reads."""
    graph = open_graph()
    try:
        schema.revision(graph)
    except UnavailableError:
        if os.environ.get("NEO4J_URI"):
            raise
        LocalServer(default_home()).recover()  # a full disk stops Neo4j until it is restarted
        schema.revision(graph := open_graph())
    return graph


def read_graph(read: Callable[[Graph], T]) -> T:
    """`read` of one state of the graph. A graph that has answered before is not greeted again."""
    if (graph := open_graph()).last_revision is not None:
        with suppress(UnavailableError):
            return consistently(graph, partial(read, graph))
    graph = connect()
    return consistently(graph, partial(read, graph))


def revision() -> int | None:
    """A number that changes whenever the graph does, to key a cache on. None if it is empty."""
    return connect().last_revision


def open_graph() -> Graph:
    """The graph that the environment selects. The local server is started if it is not running."""
    if uri := os.environ.get("NEO4J_URI"):
        return _graph(
            uri,
            os.environ.get("NEO4J_USERNAME", "neo4j"),
            os.environ.get("NEO4J_PASSWORD", ""),
            os.environ.get("NEO4J_DATABASE") or None,
        )
    address = LocalServer(default_home()).ensure_running()
    return _graph(address.uri, address.username, address.password, "neo4j")


@cache
def _graph(uri: str, username: str, password: str, database: str | None) -> Graph:
    """One pool of connections for each server, for as long as the process lives."""
    graph = Graph(uri, username, password, database)
    atexit.register(graph.close)
    return graph
