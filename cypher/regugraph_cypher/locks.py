"""Locks between writers, held by the server so that a killed command cannot leave one behind.

A lock is an open transaction that has merged a key. Whoever merges the same key waits for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Timer

import neo4j

from regugraph_cypher import schema
from regugraph_cypher.graph import Graph, send
from regugraph_messages import note

_held_studies: ContextVar[frozenset[str]] = ContextVar("held_studies", default=frozenset())


@contextmanager
def lock(graph: Graph, name: str) -> Iterator[neo4j.Transaction]:
    """Wait for the lock, and hold it until the block ends or its transaction is committed."""
    schema.install(graph)
    with graph.transaction() as transaction:
        reminder = Timer(3, note, [f"Waiting for another command that is writing to {name}."])
        reminder.start()
        try:
            send(transaction, "publishing/lock", key=f"lock/{name}").consume()
        finally:
            reminder.cancel()
        yield transaction


@contextmanager
def study_lock(graph: Graph, study: str) -> Iterator[None]:
    """Keep other writers off a study from a workflow's first read to its last write.

    It may be nested, and is always taken before the graph's own lock.
    """
    name, held = study.strip().casefold(), _held_studies.get()
    if name in held:
        yield
        return
    with lock(graph, f'the study "{name}"'):
        token = _held_studies.set(held | {name})
        try:
            yield
        finally:
            _held_studies.reset(token)
