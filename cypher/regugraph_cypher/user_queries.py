"""A user's own Cypher, which may only read the graph unless they say otherwise."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import neo4j
import pandas as pd
from neo4j.graph import Node, Path, Relationship

from regugraph_cypher.graph import Graph
from regugraph_messages import RegugraphError

# Neo4j counts these as reads, though they reach files, other hosts or other people's work.
OUTSIDE_OPERATORS = {"LoadCSV": "LOAD CSV", "TerminateTransactions": "TERMINATE TRANSACTIONS"}
READING_PROCEDURES = (
    "db.labels(",
    "db.relationshipTypes(",
    "db.propertyKeys(",
    "db.schema.",
    "db.index.fulltext.query",
    "dbms.components(",
)


def run_query(
    graph: Graph,
    text: str,
    parameters: Mapping[str, Any],
    *,
    write: bool,
    timeout: float | None,
    most_rows: int | None,
) -> pd.DataFrame:
    """The query's rows. Nodes and edges come as dicts of their properties, paths as lists."""
    with graph.session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
        if not write:
            plan = session.run(neo4j.Query(f"EXPLAIN\n{text}", timeout=timeout), dict(parameters))
            _require_reading(plan.consume())
        result = session.run(neo4j.Query(text, timeout=timeout), dict(parameters))
        records = list(result if most_rows is None else islice(result, most_rows + 1))
        if most_rows is not None and len(records) > most_rows:
            raise RegugraphError(f"The query gives more than {most_rows:,} rows. Add a LIMIT.")
        rows = [[_plain(value) for value in record] for record in records]
        return _typed(pd.DataFrame(rows, columns=result.keys(), dtype=object))


def _require_reading(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r":
        raise RegugraphError("This query would change the database. To allow that, pass --write.")
    for operator, details in steps(summary.plan or {}):
        outside = OUTSIDE_OPERATORS.get(operator)
        if operator == "ProcedureCall" and not details.startswith(READING_PROCEDURES):
            outside = f"the procedure {details.partition('(')[0]}"
        if "apoc.cypher." in details:
            outside = "an APOC function that runs Cypher"
        if outside:
            raise RegugraphError(f"A read-only query cannot use {outside}. It needs --write.")


def steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each operator of a query's plan, with its details."""
    yield plan.get("operatorType", "").partition("@")[0], plan.get("args", {}).get("Details", "")
    for child in plan.get("children", []):
        yield from steps(child)


def _plain(value: Any) -> Any:
    match value:
        case Node():
            return dict(value)
        case Relationship():
            return {"type": value.type, **value}
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return _plain([value.start_node, *(part for step in steps for part in step)])
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {name: _plain(item) for name, item in value.items()}
    return value


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """NumPy's types, except that a null does not turn a column's integers into floats."""
    for name, values in table.items():
        whole = pd.api.types.infer_dtype(values) == "integer" and values.hasnans
        table[name] = values.astype("Int64") if whole else values.infer_objects()
    return table
