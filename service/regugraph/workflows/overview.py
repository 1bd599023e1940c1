"""`status`: what the graph holds, and which analyses are due a refit."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from regugraph.workflows.connection import read_graph
from regugraph.workflows.history.drift import reasons_to_refit
from regugraph.workflows.history.runs import chosen_studies
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import current_runs
from regugraph_cypher.studies import Study
from regugraph_messages import counted, note, warn

COLUMNS = ["kind", "name", "study", "size", "about", "refit"]


def status(study: str | None = None) -> pd.DataFrame:
    """A row for the gene table and each network, collection, study and analysis; or one study's.

    `size` counts genes, edges, sets or samples. `refit` says why one is due, if it is.
    """

    def read(graph: Graph) -> list[dict[str, Any]]:
        knowledge = [] if study else list(_knowledge(graph))
        return knowledge + [r for each in chosen_studies(graph, study) for r in _study(graph, each)]

    rows = read_graph(read)
    if not rows:
        note("The graph is empty. Try `regugraph demo`, or `regugraph load --help`.")
    for row in rows:
        if row.get("refit"):
            warn(f'A refit of "{row["name"]}" in "{row["study"]}" is due: {row["refit"]}.')
    return pd.DataFrame(rows, columns=COLUMNS).astype({"size": "Int64"})


def _knowledge(graph: Graph) -> Iterator[dict[str, Any]]:
    for row in graph.rows("explore/knowledge"):
        yield {**row, "about": f"{counted(row['size'], row['unit'])} from {row['source']}"}


def _study(graph: Graph, study: Study) -> Iterator[dict[str, Any]]:
    [size] = graph.rows("history/study_size", study=study.key)
    assays = [
        f"{assay['name']}: {counted(assay['samples'], 'sample')}, {counted(assay['genes'], 'gene')}"
        for assay in graph.rows("explore/assays", study=study.key)
    ]
    about = "; ".join(assays + [f"control: {study.control}"] * bool(study.control))
    named = {"name": study.name, "study": study.name}
    yield {"kind": "study", **named, "size": size["samples"], "about": about}
    for run in current_runs(graph, study):
        yield {
            "kind": "analysis",
            "name": run.analysis,
            "study": study.name,
            "about": f"{run.kind}, {run.method}: run {run.id} of {run.properties['created'][:10]}",
            "refit": "; ".join(reasons_to_refit(graph, run)) or None,
        }
