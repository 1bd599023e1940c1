"""The tables that `show` prints to judge a subtypes run.

Resampling's results are stored by `validate`. The rest is worked out when asked for, from the
fitted patients. SciPy's statistics are slow to import, so only the tables that need them do.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd

from regugraph.analytics.evidence.associations import associations as test_columns
from regugraph.workflows.subtypes.stored import fitted_patients, read_activities, read_samples
from regugraph_cypher import studies
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_messages import choose, note

_INTERVAL = {"low": float, "high": float}
STORED: dict[str, dict[str, Any]] = {
    "Stability": {
        "k": int,
        "subtype": object,
        "samples": int,
        "stability": float,
        **_INTERVAL,
        "chosen": float,
        "current": bool,
    },
    "SampleStability": {
        "sample": object,
        "group": object,
        "subtype": object,
        "stability": float,
        "draws": int,
    },
    "Agreement": {
        "method": object,
        "k": "Int64",
        "ari": float,
        **_INTERVAL,
        "wins": float,
        "repeats": int,
    },
}
STABLE = 0.75  # the usual rule of thumb for a mean Jaccard index


def stability(graph: Graph, run: Run) -> pd.DataFrame:
    """How well each subtype survives resampling, for every number of subtypes."""
    return _validated(graph, run, "Stability")


def sample_stability(graph: Graph, run: Run) -> pd.DataFrame:
    """How often each patient stays in their subtype under resampling."""
    return _validated(graph, run, "SampleStability")


def agreement(graph: Graph, run: Run) -> pd.DataFrame:
    """The adjusted Rand index with the known groups, beside PAM and GSVA on the same draws."""
    return _validated(graph, run, "Agreement")


def discriminating(
    graph: Graph,
    run: Run,
    *,
    group: str | None = None,
    subtype: str | None = None,
    top: int | None = None,
) -> pd.DataFrame:
    """The regulator clusters that tell each pair of groups, and of subtypes, apart."""
    from regugraph.analytics.evidence.discrimination import discriminating_clusters

    patients = fitted_patients(read_samples(graph, run))
    activities = read_activities(graph, run).loc[patients.index].sort_index(axis=1)
    # The published group mode picks its regulators from the groups' own averages.
    independent = {"group": not (run.settings["by_group"] and run.method == "published")}
    asked = {"group": group, "subtype": subtype}
    tables = []
    for kind in [kind for kind in asked if asked[kind]] or asked:
        classes, name = patients[kind], asked[kind]
        table = discriminating_clusters(activities, classes, test=independent.get(kind, False))
        if name:
            name = choose(name, classes.dropna(), kind, f'The analysis "{run.analysis}"')
            table = table[(table["first"] == name) | (table["second"] == name)]
        table.insert(0, "between", f"{kind}s")
        tables.append(table if top is None else table.groupby(["first", "second"]).head(top))
    return pd.concat(tables, ignore_index=True)


def associations(graph: Graph, run: Run) -> pd.DataFrame:
    """The subtypes against each column of the sample sheet, the strongest association first."""
    subtypes, sheet = _subtypes_and_sheet(graph, run)
    return test_columns(subtypes, sheet.drop(columns=["group"] * run.settings["by_group"]))


def survival(graph: Graph, run: Run) -> pd.DataFrame:
    """Each subtype's events and median survival, and the log-rank test between them."""
    from regugraph.analytics.evidence.survival import follow_up, survival_summary

    return survival_summary(follow_up(*_subtypes_and_sheet(graph, run)))


def survival_curves(graph: Graph, run: Run) -> pd.DataFrame:
    """Each subtype's Kaplan-Meier curve, a step to a row."""
    from regugraph.analytics.evidence.survival import follow_up, kaplan_meier

    return kaplan_meier(follow_up(*_subtypes_and_sheet(graph, run)))


TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    table.__name__.replace("_", "-"): table
    for table in (
        stability,
        sample_stability,
        agreement,
        discriminating,
        associations,
        survival,
        survival_curves,
    )
}


def nodes(graph: Graph, run: Run, label: str) -> list[dict[str, Any]]:
    """The properties of the nodes of one label that validation left under the run."""
    return [row["node"] for row in graph.rows("evidence/validation", run=run.key, label=label)]


def _validated(graph: Graph, run: Run, label: str) -> pd.DataFrame:
    rows = nodes(graph, run, label)
    if not rows and not nodes(graph, run, "Stability"):
        note(f'"{run.analysis}" has not been resampled. Run `regugraph validate {run.study.name}`.')
    return pd.DataFrame(rows, columns=list(STORED[label])).astype(STORED[label])


def _subtypes_and_sheet(graph: Graph, run: Run) -> tuple[pd.Series, pd.DataFrame]:
    subtypes = fitted_patients(read_samples(graph, run))["subtype"].dropna()
    if subtypes.empty:
        note(f'"{run.analysis}" has no subtypes to test.')
    return subtypes, studies.read_samples(graph, run.study).drop(columns="key")
