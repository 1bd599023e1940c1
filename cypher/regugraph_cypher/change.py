"""What one command writes, staged where no query sees it. `publishing` makes it appear."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from uuid import uuid4

import neo4j
import pandas as pd

from regugraph_cypher.graph import Graph, send
from regugraph_messages import RegugraphError

Rows: TypeAlias = pd.DataFrame | Iterable[Mapping[str, Any]]

# A batch is a transaction, which the server holds in memory.
BATCH_NODES = 10_000
BATCH_BYTES = 32 * 2**20
BATCH_EDGES = 50_000


class Change:
    """Nodes and edges to add, and nodes to update or retire."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.id = uuid4().hex[:12]
        self.last_steps: list[tuple[str, dict[str, Any]]] = []
        self.retired: list[str] = []
        self._staged = 0

    def nodes(self, labels: str, rows: Rows) -> list[str]:
        """Stage a node for each row, and return their keys. `labels` is such as `Entity:Gene`.

        A row may bring its own `key`. None and NaN leave a property out.
        """
        keys = []
        for batch in _batches(_records(rows)):
            for row in batch:
                self._staged += 1
                keys.append(row.setdefault("key", f"{self.id}/{self._staged}"))
            self.run("publishing/stage_nodes", rows=batch, labels=labels.split(":"), change=self.id)
        return keys

    def edges(
        self, relation: str, sources: Sequence[str], targets: Sequence[str], **properties: Any
    ) -> None:
        """Join each source key to the target key beside it. Each property is a parallel column.

        One end must be a node of this change, or the edge is seen before publication.
        """
        ends = pd.DataFrame({"source": pd.Index(sources), "target": pd.Index(targets)})
        values = pd.DataFrame(properties)
        for start in range(0, len(ends), BATCH_EDGES):
            window = slice(start, start + BATCH_EDGES)
            self._edge_batch(relation, ends[window], values[window])

    def retire(self, keys: Iterable[str]) -> None:
        """Take nodes out of the graph at publication. They are deleted after it."""
        self.retired.extend(keys)

    def update(self, key: str, /, **properties: Any) -> None:
        """Set properties of a node at publication. None removes one."""
        self.finally_run("publishing/update", key=key, properties=properties)

    def finally_run(self, query: str, /, **parameters: Any) -> None:
        """Run a shipped query at publication: new nodes have their labels, retired ones not."""
        self.last_steps.append((query, parameters))

    def run(self, query: str, /, **parameters: Any) -> neo4j.SummaryCounters:
        """Run a shipped query now. It must write only what stays unseen until publication."""
        with self.graph.transaction() as transaction:
            written = send(transaction, query, **parameters).consume().counters
            transaction.commit()
        return written

    def _edge_batch(self, relation: str, ends: pd.DataFrame, values: pd.DataFrame) -> None:
        # Each end is looked up once, and then found by its position.
        source, sources = pd.factorize(ends["source"])
        target, targets = pd.factorize(ends["target"])
        written = self.run(
            "publishing/stage_edges",
            relation=relation,
            sources=sources.tolist(),
            targets=targets.tolist(),
            source=source.tolist(),
            target=target.tolist(),
            names=list(values.columns),
            columns=_columns(values),
        )
        if written.relationships_created != len(ends):
            raise RegugraphError(
                f"Some nodes that {relation} edges should join were removed while this command "
                "ran. Nothing was changed; run it again."
            )


def _records(rows: Rows) -> Iterator[dict[str, Any]]:
    """Rows as new dicts, without their missing values."""
    if isinstance(rows, pd.DataFrame):
        names = list(rows.columns)
        return (dict(zip(names, row, strict=True)) for row in zip(*_columns(rows), strict=True))
    return ({name: value for name, value in row.items() if not _missing(value)} for row in rows)


def _columns(table: pd.DataFrame) -> list[list[Any]]:
    return [column.to_numpy(dtype=object, na_value=None).tolist() for _, column in table.items()]


def _missing(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def _batches(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row.values() if isinstance(value, bytes | str | list))
        if len(batch) == BATCH_NODES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
