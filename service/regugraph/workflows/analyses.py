"""What every kind of analysis can do. Each kind is imported only when a run of it is met."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import pandas as pd

from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import Cohort

Table = Callable[..., pd.DataFrame]


@dataclass(frozen=True)
class Kind:
    """Where a kind of analysis lives, among the packages of `workflows`."""

    package: str
    command: str  # the function in `fitting` that a run's settings are the keywords of
    validation: str
    tables: tuple[str, ...]


# Subtypes come first, since a pathway analysis may compare them.
KINDS = {
    "subtypes": Kind("subtypes", "subtype", "evidence", ("subtypes", "evidence")),
    "pathways": Kind("pathways", "pathways", "pathways", ("pathways",)),
}


@dataclass(frozen=True)
class Scoring:
    """Samples scored with a run's frozen model, and not yet stored."""

    run: Run
    scored: Any

    @property
    def table(self) -> pd.DataFrame:
        """A row for each sample."""
        return self.scored.table

    def store(self, change: Change, keys: pd.Series) -> None:
        """`keys` gives each sample's node by the sample's name."""
        scoring = _module(KINDS[self.run.kind].package, "scoring")
        scoring.store_scores(change, self.run, self.scored, keys, fitted=False)


def score(graph: Graph, runs: list[Run], cohort: Cohort) -> list[Scoring]:
    """The cohort under each run that has a model for its assay."""
    scorings = [
        Scoring(run, _module(KINDS[run.kind].package, "scoring").score_samples(graph, run, cohort))
        for run in runs
    ]
    return [scoring for scoring in scorings if scoring.scored is not None]


def repeat(run: Run) -> None:
    """Fit the run's analysis again, with its settings, on the study as it is now."""
    kind = KINDS[run.kind]
    fit = getattr(_module(kind.package, "fitting"), kind.command)
    fit(run.study.name, name=run.analysis, **run.settings)


def validate_run(graph: Graph, run: Run, *, repeats: int | None, seed: int) -> pd.DataFrame:
    validation = _module(KINDS[run.kind].validation, "validation")
    return validation.validate_run(graph, run.study, run, repeats=repeats, seed=seed)


def tables() -> Iterator[tuple[str, Mapping[str, Table]]]:
    """Each kind's tables, by the names that `show` knows them by."""
    for name, kind in KINDS.items():
        for package in kind.tables:
            yield name, _module(package, "tables").TABLES


def _module(package: str, module: str) -> Any:
    return import_module(f"regugraph.workflows.{package}.{module}")
