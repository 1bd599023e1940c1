"""Scoring samples with a run's stored model, and storing their scores."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regugraph.analytics.pathways.model import AssayModel, Scores, score
from regugraph.analytics.pathways.resemblance import Resemblance
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, produce, read_model
from regugraph_cypher.studies import Cohort
from regugraph_messages import listing, warn

ACTIVITY_TYPE = np.dtype("<f8")
LEAST_MEASURED = 0.8  # of the responsive genes


@dataclass(frozen=True)
class StoredModel:
    """Each assay's model, the names of its rules, and which samples it can speak for."""

    assays: dict[str, AssayModel]
    rule_names: dict[str, tuple[str, ...]]
    resemblance: dict[str, Resemblance]


@dataclass(frozen=True)
class Scored:
    """`table` gives each sample's class, that class's probability, and the rules that fired."""

    assay: str
    scores: Scores
    table: pd.DataFrame


def score_samples(graph: Graph, run: Run, cohort: Cohort) -> Scored | None:
    """Score samples of the study's genes, each by itself. None if the run lacks their assay."""
    model = read_model(graph, run, StoredModel)
    if cohort.assay not in model.assays:
        return None
    if not model.rule_names[cohort.assay]:
        warn(f'"{run.analysis}" found no rule in {cohort.assay}, so it predicts no class.')
    scored = apply_model(run, model, cohort)
    if not (unlike := model.resemblance[cohort.assay].unlike(cohort.values)).any():
        return scored
    warn(f"Too unlike the study to be given a class: {listing(cohort.samples.index[unlike], 5)}.")
    withheld = {name: scored.table[name].mask(unlike) for name in ("class", "probability")}
    return replace(scored, table=scored.table.assign(**withheld))


def apply_model(run: Run, model: StoredModel, cohort: Cohort) -> Scored:
    """`score_samples`, with the model at hand."""
    assay_model = model.assays[cohort.assay]
    _warn_of_missing_genes(assay_model, cohort)
    scores = score(assay_model, cohort.values)
    case, rules = scores.probability, np.array(model.rule_names[cohort.assay], dtype=object)
    called = pd.Series(np.where(case > 0.5, run.settings["case"], run.settings["control"]))
    table = {
        "sample": cohort.samples.index,
        "class": called.where(~np.isnan(case)),
        "probability": np.maximum(case, 1 - case),
        "case_rules": scores.fired[assay_model.sets.for_case].sum(axis=0),
        "control_rules": scores.fired[~assay_model.sets.for_case].sum(axis=0),
        "rules": [rules[fired].tolist() for fired in scores.fired.T],
    }
    return Scored(cohort.assay, scores, pd.DataFrame(table))


def store_scores(
    change: Change,
    run: Run,
    scored: Scored,
    keys: pd.Series,
    fitted: bool = False,
    *,
    is_case: pd.Series | None = None,
) -> None:
    """Stage a result for each sample. `keys` and the fit's `is_case` are indexed by sample."""
    names = scored.table["sample"]
    results = scored.table.drop(columns="sample").assign(
        assay=scored.assay,
        fitted=fitted,
        role=None if is_case is None else names.map(is_case.map({True: "case", False: "control"})),
        activities=[sample.astype(ACTIVITY_TYPE).tobytes() for sample in scored.scores.pathways.T],
    )
    change.edges("OF", produce(change, run, "SampleResult", results), keys[names].tolist())


def _warn_of_missing_genes(model: AssayModel, cohort: Cohort) -> None:
    missing = np.isnan(cohort.values[model.pathways.scaling.rows])
    if (sparse := missing.sum(axis=0) > (1 - LEAST_MEASURED) * len(missing)).any():
        warn(
            f"Over {1 - LEAST_MEASURED:.0%} of the pathways' responsive genes are missing in "
            f"{listing(cohort.samples.index[sparse], 3)}. Their scores rest on the others."
        )
