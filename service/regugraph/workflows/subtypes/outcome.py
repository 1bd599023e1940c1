"""All that a fit found, and how it becomes a run in the graph."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Indices, Matrix
from regugraph.analytics.regulators.calls import RegulatorModel
from regugraph.analytics.regulators.profiles import gene_means
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.subtypes.groups import steady_share
from regugraph.analytics.subtypes.model import Fit, SubtypeModel, own_scores, score
from regugraph.workflows.subtypes.scoring import (
    LEADING,
    Scored,
    cluster_key,
    store_scores,
    subtype_key,
    with_calls,
    with_subtypes,
)
from regugraph.workflows.subtypes.settings import Settings
from regugraph.workflows.subtypes.stored import KIND, Analysis
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.keys import entity_key
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run, produce, stage_model, stage_run
from regugraph_cypher.studies import Cohort, Study


@dataclass(frozen=True)
class Outcome:
    """`subtypes` are the Subtype nodes' properties, and `findings` are the run's.

    `outliers` are the patients who would have been unassigned, had they come after the fit.
    """

    analysis: Analysis
    patients: Scored
    controls: Scored
    subtypes: list[dict[str, Any]]
    findings: dict[str, Any]
    outliers: Sequence[str] = ()


def calls_outcome(
    model: RegulatorModel, cohort: Cohort, patients: Indices, controls: Indices, control: str | None
) -> Outcome:
    """The regulators of every patient, and of every control against the other controls."""
    scores = model.scores(model.log_ratios(cohort.values, patients))
    ill = with_calls(model, cohort.samples.iloc[patients], scores, control)
    scores = model.held_out_scores(model.log_ratios(cohort.values, controls))
    healthy = with_calls(model, cohort.samples.iloc[controls], scores, control, held_out=True)
    tested = healthy.table["significant"].dropna()
    findings = {
        "patients": len(patients),
        "controls": len(controls),
        "regulators": len(model.regulons.names),
        "controls_called": int((tested > 0).sum()) if len(tested) else None,
    }
    return Outcome(Analysis(model), ill, healthy, [], findings)


def fit_outcome(
    found: Fit, cohort: Cohort, patients: Indices, controls: Indices, control: str | None
) -> Outcome:
    """The same, with activities and subtypes."""
    model, healthy = found.model, cohort.take(controls).values
    calls = calls_outcome(model.regulators, cohort, patients, controls, control)
    signed = calls.patients.scores
    if model.regulators.method != "robust":
        log_ratios = model.regulators.log_ratios(cohort.values, patients)
        signed = signed_scores(model.regulators.regulons, log_ratios)
    findings = {
        "clusters": len(model.clusters.names),
        "subtypes": model.k,
        "structure_z": model.structure and model.structure.z,
        "steady_genes": steady_share(model, healthy),
    }
    placed = own_scores(found)
    return Outcome(
        Analysis(model),
        with_subtypes(calls.patients, model, replace(placed, unlike=np.zeros_like(placed.unlike))),
        with_subtypes(calls.controls, model, score(model, healthy)),
        [_describe(found, label, signed) for label in range(model.k)],
        calls.findings | findings,
        calls.patients.table["sample"][placed.unlike].tolist(),
    )


def _describe(found: Fit, label: int, signed: Matrix) -> dict[str, Any]:
    """A subtype's name and size, and the regulators most active in it against the others."""
    inside = found.labels == label
    excess = gene_means(signed[:, inside]) - gene_means(signed[:, ~inside])
    regulators = found.model.regulators.regulons.names
    leading = np.argsort(-excess, kind="stable")[:LEADING]
    return {
        "name": found.model.subtypes[label],
        "size": int(inside.sum()),
        "activated": [regulators[row] for row in leading if excess[row] > 0],
    }


def publish(
    graph: Graph,
    study: Study,
    analysis: str,
    settings: Settings,
    inputs: Mapping[str, str],
    outcome: Outcome,
    sample_keys: pd.Series,
) -> Run:
    """Write the outcome as the analysis's current run."""
    with publishing(graph) as change:
        run = stage_run(
            change,
            study,
            analysis=analysis,
            kind=KIND,
            method=settings.method,
            settings=asdict(settings),
            inputs=inputs,
            **outcome.findings,
        )
        stage_model(change, run, outcome.analysis)
        subtypes = [{**node, "key": subtype_key(run, node["name"])} for node in outcome.subtypes]
        produce(change, run, "Subtype", subtypes)
        if isinstance(outcome.analysis.model, SubtypeModel):
            _stage_clusters(change, run, outcome.analysis.model)
        for scored in (outcome.patients, outcome.controls):
            store_scores(change, run, scored, sample_keys, fitted=True)
    return run


def _stage_clusters(change: Change, run: Run, model: SubtypeModel) -> None:
    clusters = model.clusters
    members = np.flatnonzero(clusters.membership >= 0)
    sizes = np.bincount(clusters.membership[members]).tolist()
    nodes = [
        {"key": cluster_key(run, name), "name": name, "size": size}
        for name, size in zip(clusters.names, sizes, strict=True)
    ]
    keys = produce(change, run, "RegulatorCluster", nodes)
    change.edges(
        "IN_CLUSTER",
        [entity_key(model.regulators.regulons.names[member]) for member in members],
        [keys[cluster] for cluster in clusters.membership[members]],
        score=clusters.scores[members],
    )
