"""How a change becomes visible all at once, and how a reader keeps to one state of the graph.

A staged node has the label `Unpublished` in place of its own, so no query for a sample, a run or
a gene set finds it. One last transaction hands out the labels, and takes them from retired nodes.
Whatever is unpublished when a writer gets the lock is left over, and is swept up.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import neo4j

from regugraph_cypher import schema
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph, send
from regugraph_cypher.locks import lock
from regugraph_messages import RegugraphError, UnavailableError

T = TypeVar("T")

WRITERS = "the graph"
READ_ATTEMPTS = 20


@contextmanager
def publishing(graph: Graph) -> Iterator[Change]:
    """Stage a change in the block, as the only writer. It is published if the block ends well."""
    change = Change(graph)
    try:
        with lock(graph, WRITERS) as transaction:
            _sweep(graph)
            yield change
            # In the lock's own transaction, so a writer that has lost the lock cannot publish.
            _publish(transaction, change)
    except Exception:
        _tidy(graph)
        raise
    _tidy(graph)


def consistently(graph: Graph, read: Callable[[], T]) -> T:
    """The result of `read`, from an attempt during which nothing was published.

    Neo4j lets a reader see commits that land between its queries, or even during one.
    """
    before = graph.last_revision  # any earlier reading will do: a stale one costs an attempt
    for _ in range(READ_ATTEMPTS):
        try:
            result = read()
        except Exception:
            if (after := schema.revision(graph)) == before:
                raise
        else:
            if (after := schema.revision(graph)) == before:
                return result
        before = after
    raise RegugraphError("Other commands kept changing the graph during this read. Try it again.")


def _publish(transaction: neo4j.Transaction, change: Change) -> None:
    steps: list[tuple[str, dict[str, Any]]] = [
        ("publishing/publish", {"change": change.id}),
        ("publishing/retire", {"keys": sorted(set(change.retired))}),
        *change.last_steps,
        ("publishing/revise", {"version": schema.FORMAT_VERSION}),
    ]
    for query, parameters in steps:
        send(transaction, query, **parameters).consume()
    transaction.commit()


def _tidy(graph: Graph) -> None:
    """Sweep now. If the server is gone, the outcome stands and the next writer sweeps."""
    with suppress(UnavailableError), lock(graph, WRITERS) as transaction:
        _sweep(graph)
        # Changed once more, for a reader that started while the last commit was being applied.
        send(transaction, "publishing/settle").consume()
        transaction.commit()


def _sweep(graph: Graph) -> None:
    if not graph.rows("publishing/leftover"):
        return
    change = Change(graph)
    for query in ("publishing/sweep_regulations", "publishing/sweep_nodes"):
        while change.run(query).contains_updates:
            pass
