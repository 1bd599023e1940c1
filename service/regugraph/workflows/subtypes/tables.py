"""The tables that `show` prints for a subtypes run."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from regugraph.analytics.subtypes.model import split
from regugraph.analytics.subtypes.number import candidates
from regugraph.workflows.subtypes.regulators import described, drivers, find_cluster, regulators
from regugraph.workflows.subtypes.stored import (
    PATIENT,
    fitted_patients,
    read_activities,
    read_model,
    read_samples,
)
from regugraph.workflows.subtypes.trees import dendrograms
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_messages import choose, note

FINDINGS = {
    "patients": "Int64",
    "controls": "Int64",
    "regulators": "Int64",
    "clusters": "Int64",
    "subtypes": "Int64",
    "structure_z": float,
    "controls_called": "Int64",
    "steady_genes": float,
}


def subtypes(
    graph: Graph,
    run: Run,
    *,
    sample: str | None = None,
    group: str | None = None,
    subtype: str | None = None,
) -> pd.DataFrame:
    """Each patient's subtype, and the margin by which it is that one."""
    if run.settings["regulators_only"]:
        note(f'The analysis "{run.analysis}" only called regulators, and drew no subtypes.')
    samples = read_samples(graph, run).reset_index()
    patients = samples[samples.pop("role") == PATIENT]
    return _only(patients, sample=sample, group=group, subtype=subtype)


def clusters(graph: Graph, run: Run, *, cluster: str | None = None) -> pd.DataFrame:
    """The regulators of each cluster, those that rise most with its activity first."""
    model = read_model(graph, run)
    found = model.clusters
    table = pd.DataFrame(
        {
            "cluster": np.array(found.names)[found.membership],
            "regulator": model.regulators.regulons.names,
            "score": found.scores,
        }
    )[found.membership >= 0]
    table = described(graph, table.sort_values(["cluster", "score"], ascending=[True, False]))
    return _only(table, cluster=cluster and find_cluster(run, model, cluster))


def activities(
    graph: Graph, run: Run, *, sample: str | None = None, cluster: str | None = None
) -> pd.DataFrame:
    """Each regulator cluster's activity in each sample."""
    matrix = read_activities(graph, run).sort_index(axis=1).rename_axis(columns="cluster")
    table = matrix.stack(future_stack=True).rename("activity").reset_index("cluster")
    table = read_samples(graph, run)[["group", "subtype"]].join(table).reset_index()
    cluster = cluster and find_cluster(run, read_model(graph, run), cluster)
    return _only(table, sample=sample, cluster=cluster)


def solutions(graph: Graph, run: Run) -> pd.DataFrame:
    """Each fitted patient's subtype for every number of subtypes from two to eight."""
    model, patients = read_model(graph, run), fitted_patients(read_samples(graph, run))
    matrix = read_activities(graph, run).loc[patients.index].to_numpy().T
    found = {model.k: patients["subtype"].to_numpy()} if model.k else {}
    for k in () if run.settings["by_group"] else candidates(len(patients)):
        if k not in found:
            found[k] = [f"k{k}-{label + 1}" for label in split(model, matrix, k)[1]]
    rows = [
        (k, sample, group, subtype, k == model.k)
        for k in sorted(found)
        for sample, group, subtype in zip(patients.index, patients["group"], found[k], strict=True)
    ]
    return pd.DataFrame(rows, columns=["k", "sample", "group", "subtype", "chosen"])


def groups(graph: Graph, run: Run) -> pd.DataFrame:
    """How many of each group's fitted patients are in each subtype."""
    patients = fitted_patients(read_samples(graph, run))
    return patients.groupby(["group", "subtype"], dropna=False).size().reset_index(name="patients")


def summary(graph: Graph, run: Run) -> pd.DataFrame:
    """The fit in one row: its sizes, the test for subtypes, and the checks on the controls."""
    return pd.DataFrame([{name: run.properties.get(name) for name in FINDINGS}]).astype(FINDINGS)


def _only(table: pd.DataFrame, **wanted: str | None) -> pd.DataFrame:
    """The rows that have each wanted value. A value that no row has is an error."""
    kept = pd.Series(True, table.index)
    for column, value in wanted.items():
        if value is not None:
            kept &= table[column] == choose(value, table[column].dropna(), column, "This table")
    return table[kept].reset_index(drop=True)


TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    table.__name__: table
    for table in (
        subtypes,
        regulators,
        drivers,
        clusters,
        activities,
        solutions,
        groups,
        dendrograms,
        summary,
    )
}
