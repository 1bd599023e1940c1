"""The tables that `show` prints for a run of pathways."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.pathways.pan import centralities
from regugraph.workflows.pathways.scoring import ACTIVITY_TYPE, StoredModel
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, read_model
from regugraph_messages import choose, note


def pathways(
    graph: Graph, run: Run, *, assay: str | None = None, top: int | None = None
) -> pd.DataFrame:
    """The pathways that were kept, with their responsive genes."""
    table = _table(graph, run, "pathways", assay).astype({"rank": "Int64"})
    return _first(table, top, "assay")


def enrichment(
    graph: Graph, run: Run, *, assay: str | None = None, top: int | None = None
) -> pd.DataFrame:
    """Every gene set that was tested, with both GSEAs and its leading edge."""
    return _first(_table(graph, run, "enrichment", assay), top, "assay")


def leading_edges(graph: Graph, run: Run, *, assay: str | None = None) -> pd.DataFrame:
    """The kept pathways' leading edges, a gene to a row."""
    return _table(graph, run, "leading_edges", assay)


def rules(
    graph: Graph, run: Run, *, assay: str | None = None, top: int | None = None
) -> pd.DataFrame:
    """Each class's association rules, best first."""
    return _first(_table(graph, run, "rules", assay), top, "assay", "class")


def pan(
    graph: Graph, run: Run, *, assay: str | None = None, top: int | None = None
) -> pd.DataFrame:
    """The edges of each class's pathway activity network, heaviest first."""
    return _first(_table(graph, run, "pan", assay), top, "assay", "class")


def hubs(
    graph: Graph, run: Run, *, assay: str | None = None, top: int | None = None
) -> pd.DataFrame:
    """The nodes of each PAN, with their centrality and community, hubs first."""
    measures = [
        centralities(edges).reset_index(names="pathway").assign(**{"class": name, "assay": of})
        for (name, of), edges in pan(graph, run, assay=assay).groupby(["class", "assay"])
    ]
    table = _table(graph, run, "pan_nodes", assay)
    if measures:
        table = table.merge(pd.concat(measures), how="left")
    unconnected = {"degree": 0, "strength": 0.0, "betweenness": 0.0}
    table = table.reindex(columns=table.columns.union([*unconnected, "community"], sort=False))
    table = table.fillna(unconnected).astype({"degree": int, "community": "Int64"})
    table = table.sort_values(
        ["assay", "class", "strength"], ascending=[True, True, False], ignore_index=True
    )
    return _first(table, top, "assay", "class")


def opposite(graph: Graph, run: Run) -> pd.DataFrame:
    """For each class, the pathways whose expression and methylation move in opposite ways."""
    return _table(graph, run, "opposite")


def predictions(
    graph: Graph, run: Run, *, assay: str | None = None, sample: str | None = None
) -> pd.DataFrame:
    """Each sample's class by the stored model, and the rules that it fires."""
    return _samples(graph, run, "predictions", assay, sample)


def pathway_activities(
    graph: Graph, run: Run, *, assay: str | None = None, sample: str | None = None
) -> pd.DataFrame:
    """Each pathway's activity in each sample."""
    model = read_model(graph, run, StoredModel)
    tidy = [
        _tidy(samples, "pathway", model.assays[name].pathways.names, _activities(samples))
        for name, samples in _samples(graph, run, "activities", assay, sample).groupby("assay")
    ]
    return _stacked(tidy, "pathway")


def set_activities(
    graph: Graph,
    run: Run,
    *,
    assay: str | None = None,
    sample: str | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """Each pathway-set's activity in each sample: positive where it leans as the rule requires."""
    model, tidy = read_model(graph, run, StoredModel), []
    for name, samples in _samples(graph, run, "activities", assay, sample).groupby("assay"):
        sets = model.assays[name].sets
        names = pd.Series(model.rule_names[name], dtype=str).groupby(sets.for_case)
        shown = names.head(top or len(sets.for_case))
        activities = sets.activities(_activities(samples))[shown.index]
        tidy.append(_tidy(samples, "rule", tuple(shown), activities))
    return _stacked(tidy, "rule")


def accuracy(graph: Graph, run: Run, *, assay: str | None = None) -> pd.DataFrame:
    """The nested accuracy of each kind of marker and classifier."""
    columns = "markers classifier accuracy sensitivity specificity assay features folds empty_folds"
    return _validated(graph, run, "Accuracy", columns, assay)


def comparisons(graph: Graph, run: Run, *, assay: str | None = None) -> pd.DataFrame:
    """Paired tests between the kinds of marker, corrected for overlapping folds."""
    return _validated(
        graph, run, "Comparison", "markers against classifier difference p assay", assay
    )


def held_out(graph: Graph, run: Run, *, assay: str | None = None) -> pd.DataFrame:
    """For each class, its rules' confidence and the stored model's recall on held-out samples."""
    return _validated(graph, run, "HeldOut", "class assay confidence recall", assay)


TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    table.__name__.replace("_", "-"): table
    for table in (
        pathways,
        enrichment,
        leading_edges,
        rules,
        pan,
        hubs,
        opposite,
        predictions,
        pathway_activities,
        set_activities,
        accuracy,
        comparisons,
        held_out,
    )
}


def nodes(graph: Graph, run: Run, label: str) -> list[dict[str, Any]]:
    """The properties of the nodes of one label that validation left under the run."""
    return [row["node"] for row in graph.rows("pathways/validation", run=run.key, label=label)]


def _table(graph: Graph, run: Run, query: str, assay: str | None = None) -> pd.DataFrame:
    return _of_assay(graph.table(f"pathways/{query}", run=run.key), run, assay)


def _of_assay(table: pd.DataFrame, run: Run, assay: str | None) -> pd.DataFrame:
    if assay is None:
        return table
    chosen = choose(assay, run.input_checksums("assay"), "assay", f'The analysis "{run.analysis}"')
    return table[table["assay"] == chosen].reset_index(drop=True)


def _first(table: pd.DataFrame, top: int | None, *by: str) -> pd.DataFrame:
    return table if top is None else table.groupby(list(by)).head(top).reset_index(drop=True)


def _samples(
    graph: Graph, run: Run, query: str, assay: str | None, sample: str | None
) -> pd.DataFrame:
    table = _table(graph, run, query, assay)
    if sample is None:
        return table
    chosen = choose(sample, table["sample"], "sample", f'The analysis "{run.analysis}"')
    return table[table["sample"] == chosen].reset_index(drop=True)


def _activities(samples: pd.DataFrame) -> Matrix:
    return np.stack([np.frombuffer(row, ACTIVITY_TYPE) for row in samples["activities"]], axis=1)


def _tidy(
    samples: pd.DataFrame, what: str, names: tuple[str, ...], activities: Matrix
) -> pd.DataFrame:
    rows = samples.drop(columns="activities").loc[samples.index.repeat(len(names))]
    return rows.assign(**{what: list(names) * len(samples)}, activity=activities.T.ravel())


def _stacked(tables: list[pd.DataFrame], what: str) -> pd.DataFrame:
    columns = ["sample", "group", "compared_as", "assay", what, "activity"]
    return pd.concat(tables or [pd.DataFrame(columns=columns)], ignore_index=True)


def _validated(graph: Graph, run: Run, label: str, columns: str, assay: str | None) -> pd.DataFrame:
    table = pd.DataFrame(nodes(graph, run, label), columns=columns.split())
    if table.empty and not run.properties["descriptive"]:
        note(f'"{run.analysis}" has no cross-validation. `regugraph validate` makes one.')
    return _of_assay(table, run, assay)
