"""Samples against a run's frozen model. The fit stores its own samples the same way."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Mask, Matrix
from regugraph.analytics.regulators.calls import RegulatorModel, call_regulators
from regugraph.analytics.subtypes.model import Scores, SubtypeModel, score
from regugraph.workflows.subtypes.stored import (
    ARRAY_TYPE,
    CONTROL,
    PATIENT,
    UNASSIGNED,
    read_analysis,
)
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.keys import entity_key
from regugraph_cypher.runs import Run, produce
from regugraph_cypher.studies import EXPRESSION, Cohort

LEADING = 3


@dataclass(frozen=True)
class Scored:
    """`table` has a row for each sample, and `scores` and `activities` a column.

    `calls` are the samples' best regulators, each with the number of its sample's column.
    """

    table: pd.DataFrame
    scores: Matrix
    calls: pd.DataFrame
    activities: pd.DataFrame


def score_samples(graph: Graph, run: Run, cohort: Cohort) -> Scored | None:
    """Regulators, cluster activities and subtype of new samples. Nothing is written."""
    if cohort.assay != EXPRESSION:
        return None
    analysis = read_analysis(graph, run)
    scores = analysis.regulators.scores(analysis.regulators.log_ratios(cohort.values))
    scored = with_calls(analysis.regulators, cohort.samples, scores, run.study.control)
    if isinstance(analysis.model, SubtypeModel):
        return with_subtypes(scored, analysis.model, score(analysis.model, cohort.values))
    return scored


def with_calls(
    model: RegulatorModel,
    samples: pd.DataFrame,
    scores: Matrix,
    control: str | None,
    held_out: bool = False,
) -> Scored:
    """Samples with their regulators, and as yet no subtype."""
    calls = call_regulators(model, scores, np.full(len(samples), held_out))
    activated: list[list[str]] = [[] for _ in range(len(samples))]
    leading = calls.best[calls.best["score"] > 0].groupby("column").head(LEADING)
    for column, regulator in zip(leading["column"], leading["regulator"], strict=True):
        activated[column].append(regulator)
    table = pd.DataFrame(
        {
            "sample": samples.index,
            "group": samples["group"].to_numpy(),
            "role": np.where(is_control(samples, control), CONTROL, PATIENT),
            "subtype": None,
            "margin": np.nan,
            "activated": pd.Series(activated, dtype=object),
            "significant": pd.array(calls.significant, "Int64"),
        }
    )
    return Scored(table, scores, calls.best, pd.DataFrame(columns=table.index, dtype=float))


def with_subtypes(scored: Scored, model: SubtypeModel, placed: Scores) -> Scored:
    """The same with activities, and each patient's subtype."""
    patient = (scored.table["role"] == PATIENT).to_numpy()
    subtypes = np.array([*model.subtypes, None])[placed.labels]  # the label -1 is no subtype
    subtypes[placed.unlike] = UNASSIGNED
    subtypes[~patient] = None
    table = scored.table.assign(
        subtype=subtypes,
        margin=np.where(patient & ~placed.unlike, placed.margins, np.nan),
    )
    activities = pd.DataFrame(placed.activities, list(model.clusters.names), dtype=float)
    return replace(scored, table=table, activities=activities)


def is_control(samples: pd.DataFrame, control: str | None) -> Mask:
    return np.asarray(samples["group"].notna() & samples["group"].isin([control]))


def store_scores(
    change: Change, run: Run, scored: Scored, keys: pd.Series, fitted: bool = False
) -> None:
    """Stage a result for each sample. `keys` gives the key of each sample's node by its name."""
    table = scored.table
    nodes = (
        {
            "role": role,
            "fitted": fitted,
            "unassigned": subtype == UNASSIGNED,
            "scores": scores.astype(ARRAY_TYPE).tobytes(),
            "activities": activities.astype(ARRAY_TYPE).tobytes(),
        }
        for role, subtype, scores, activities in zip(
            table["role"],
            table["subtype"],
            scored.scores.T,
            scored.activities.to_numpy().T,
            strict=True,
        )
    )
    results = pd.Series(produce(change, run, "SampleResult", nodes), dtype=str)
    change.edges("OF", results, keys[table["sample"]])

    calls = scored.calls
    regulators = calls["regulator"].cat.rename_categories(entity_key)
    numbers = {name: calls[name] for name in ("rank", "score", "p", "q")}
    change.edges("ENRICHED", results[calls["column"]], regulators, **numbers)

    placed = table[table["margin"].notna()]
    subtypes = [subtype_key(run, name) for name in placed["subtype"]]
    change.edges("IN_SUBTYPE", results[placed.index], subtypes, margin=placed["margin"].to_numpy())

    clusters = [cluster_key(run, name) for name in scored.activities.index]
    values = scored.activities.to_numpy().T.ravel()
    change.edges("HAS_ACTIVITY", results.repeat(len(clusters)), clusters * len(table), value=values)


def subtype_key(run: Run, name: str) -> str:
    """Worked out from the name, so that adding a sample never searches the run's results."""
    return f"{run.key}/subtype/{name}"


def cluster_key(run: Run, name: str) -> str:
    return f"{run.key}/cluster/{name}"
