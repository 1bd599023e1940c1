"""Resampling of a subtypes run's whole fit, stored under it."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Indices
from regugraph.analytics.evidence import stability
from regugraph.analytics.evidence.refitting import Recipe, refit_groups, refit_patients
from regugraph.analytics.evidence.resampling import subsamples
from regugraph.analytics.evidence.sheet import origins
from regugraph.analytics.evidence.stability import Refit
from regugraph.analytics.parallel import each
from regugraph.analytics.subtypes.model import FEWEST_TO_CHOOSE
from regugraph.workflows.evidence import tables
from regugraph.workflows.subtypes.settings import AUTO
from regugraph.workflows.subtypes.stored import PATIENT, read_model, read_samples
from regugraph.workflows.subtypes.tables import solutions
from regugraph_cypher.graph import Graph
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run, produce
from regugraph_cypher.studies import Study, read_cohort
from regugraph_messages import RegugraphError, listing, note, warn

REPEATS = 30
SUMMARY = ["measure", "of", "k", "value", "low", "high"]


def validate_run(
    graph: Graph, study: Study, run: Run, *, repeats: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Refit on subsamples of the fitted patients, and store what that shows.

    Returns the stability of each subtype, and each method's agreement with the known groups.
    """
    recipe, patients, k = _recipe(graph, study, run)
    rivals_k = _rivals_k(run, patients["group"], k)
    draws = subsamples(len(patients), repeats or REPEATS, seed)
    if not run.settings["by_group"] and len(draws[0]) < FEWEST_TO_CHOOSE:
        raise RegugraphError(
            "Its fit cannot be repeated on 90% of its patients: that takes "
            f"{FEWEST_TO_CHOOSE + 1} of them, and it has {len(patients)}."
        )
    refit = _refit(run, recipe, patients["group"], rivals_k)
    try:
        refits = each(refit, draws, f"Resampling {run.analysis}", memory=recipe.memory)
    except RegugraphError as error:
        raise RegugraphError(
            f"Its fit cannot be repeated on 90% of its patients. {error}"
        ) from error

    results = {label: pd.DataFrame() for label in tables.STORED}
    results["Stability"] = _stability(run, patients, k, refits)
    if k:
        results["SampleStability"] = stability.sample_stability(patients[k], k, refits)
    if rivals_k:
        table = stability.agreement(patients["group"], run.method, refits)
        ks = [recipe.k if method == run.method else rivals_k for method in table["method"]]
        results["Agreement"] = table.assign(k=pd.array(ks, "Int64"))
    _store(graph, run, results, patients["key"], repeats=len(draws), seed=seed)
    _warn_of_doubts(run, results["Stability"])
    return _summary(graph, run)


def _recipe(graph: Graph, study: Study, run: Run) -> tuple[Recipe, pd.DataFrame, int]:
    """How the run was fitted; its patients, with a column of subtypes for each k; and its k."""
    model, samples = read_model(graph, run), read_samples(graph, run)
    cohort = read_cohort(graph, study, names=samples.index[samples["fitted"]].tolist())
    patient = (samples["role"][cohort.samples.index] == PATIENT).to_numpy()
    subtypes = solutions(graph, run).pivot(index="sample", columns="k", values="subtype")
    recipe = Recipe(
        values=cohort.values,
        regulons=model.regulators.regulons,
        patients=np.flatnonzero(patient),
        controls=np.flatnonzero(~patient),
        origins=origins(cohort.samples[patient]),
        method=run.method,
        k=None if run.settings["k"] == AUTO else run.settings["k"],
        seed=model.seed,
        solutions=tuple(subtypes.columns),
    )
    return recipe, cohort.samples.loc[patient, ["key", "group"]].join(subtypes), model.k


def _rivals_k(run: Run, groups: pd.Series, k: int) -> int | None:
    """The run's number of subtypes, else that of the groups; None with no groups to judge by."""
    if run.settings["by_group"]:
        return None  # its subtypes are made of the groups
    if not 2 <= groups.nunique() <= groups.count() / 2:
        note(f'The patients of "{run.analysis}" have no known groups to compare its subtypes with.')
        return None
    return k or int(groups.nunique())


def _refit(
    run: Run, recipe: Recipe, groups: pd.Series, rivals_k: int | None
) -> Callable[[Indices], Refit]:
    if run.settings["by_group"]:
        return partial(refit_groups, recipe, pd.factorize(groups, sort=True)[0])
    return partial(refit_patients, recipe, rivals_k)


def _stability(run: Run, patients: pd.DataFrame, k: int, refits: list[Refit]) -> pd.DataFrame:
    rows = [stability.subtype_stability(patients[n], n, refits) for n in refits[0].cuts]
    if run.method == "robust" and not run.settings["by_group"]:  # only it can find no subtypes
        rows.insert(0, pd.DataFrame({"k": [1], "samples": len(patients)}))
    table = pd.concat(rows, ignore_index=True)
    chosen = pd.Series([refit.chosen for refit in refits]).value_counts(normalize=True)
    return table.assign(chosen=table["k"].map(chosen).fillna(0), current=table["k"] == max(k, 1))


def _store(
    graph: Graph, run: Run, results: dict[str, pd.DataFrame], samples: pd.Series, **settings: int
) -> None:
    with publishing(graph) as change:
        for label, table in results.items():
            change.retire(node["key"] for node in tables.nodes(graph, run, label))
            keys = produce(change, run, label, table.assign(row=range(len(table)), **settings))
            if label == "SampleStability":
                change.edges("OF", keys, samples.loc[table.index])


def _warn_of_doubts(run: Run, table: pd.DataFrame) -> None:
    own, undivided = table[table["current"] & (table["k"] > 1)], table[table["k"] == 1]
    if len(own) and (share := undivided["chosen"].sum()) > 0.5:
        warn(
            f'{share:.0%} of the refits of "{run.analysis}" found no clear subtypes. These may be '
            "cuts through a continuum, however stable they are."
        )
    if shaky := own["subtype"][own["stability"] < tables.STABLE].tolist():
        warn(
            f'In "{run.analysis}", {listing(shaky)} came back poorly when a tenth of the patients '
            "were left out. The `stability` table has the other numbers of subtypes."
        )


def _summary(graph: Graph, run: Run) -> pd.DataFrame:
    own, rivals = tables.stability(graph, run).query("current"), tables.agreement(graph, run)
    parts = {
        "stability": own.rename(columns={"subtype": "of", "stability": "value"}),
        "chosen": own[["k"]].assign(of="this k", value=own["chosen"]).head(1),
        "ari": rivals.rename(columns={"method": "of", "ari": "value"}),
    }
    table = pd.concat(parts, names=["measure"]).reset_index("measure")[SUMMARY]
    return table.dropna(subset="value", ignore_index=True)
