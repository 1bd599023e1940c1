"""One state of a study: its current analyses, and their tables as `show` gives them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from regugraph.analytics.evidence.associations import ALPHA, NOTABLE
from regugraph.workflows.analyses import KINDS
from regugraph.workflows.connection import read_graph
from regugraph.workflows.history.drift import reasons_to_refit
from regugraph.workflows.results import show
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, current_runs, find_run
from regugraph_cypher.studies import Assay, Study, find_study, read_assays
from regugraph_messages import RegugraphError, quietly

T = TypeVar("T")


@dataclass(frozen=True)
class Analysis:
    """A run, and the reasons to refit it. Each table is read once, when it is first asked for."""

    run: Run
    refit: list[str]
    _tables: dict[Any, pd.DataFrame] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.run.analysis

    @property
    def assays(self) -> list[str]:
        return sorted(self.run.input_checksums("assay"))

    @property
    def classes(self) -> list[str]:
        """A contrast's case and control."""
        return [self.run.settings["case"], self.run.settings["control"]]

    @property
    def descriptive(self) -> bool:
        return bool(self.run.properties.get("descriptive"))

    @property
    def clustered(self) -> bool:
        """Whether it looked for subtypes, and did not only score regulators."""
        return self.run.kind == "subtypes" and not self.run.settings["regulators_only"]

    @property
    def subtypes(self) -> list[str]:
        """In the order of their numbers."""
        names = self.table("groups")["subtype"].dropna().unique()
        return sorted(names, key=lambda name: (len(name), name))

    def associated(self, *, technical: bool) -> pd.DataFrame:
        """The tests of the sheet's batch columns, or of its others, that the subtypes go with."""
        tests = self.table("associations")
        notable = (tests["q"] < ALPHA) & (tests["effect"] >= NOTABLE)
        return tests[notable & (tests["technical"] == technical)]

    def table(self, what: str, assay: str | None = None, **filters: Any) -> pd.DataFrame:
        key = (what, *filters.items())
        if key not in self._tables:
            with quietly():
                self._tables[key] = show(what, self.run.study.name, run=self.run.id, **filters)
        table = self._tables[key]
        return table if assay is None else table[table["assay"] == assay]

    def refusal(self, what: str) -> str | None:
        """Why this run has no such table, if it has none."""
        try:
            self.table(what)
        except RegugraphError as error:
            if type(error) is not RegugraphError:
                raise  # the server's failure, and no fact about this analysis
            return str(error)
        return None


@dataclass(frozen=True)
class Snapshot:
    study: Study
    sheet: pd.DataFrame
    assays: dict[str, Assay]
    analyses: list[Analysis]

    def of_kind(self, kind: str) -> list[Analysis]:
        return [analysis for analysis in self.analyses if analysis.run.kind == kind]


def with_snapshot(study: str, use: Callable[[Snapshot], T], analysis: str | None = None) -> T:
    """What `use` makes of a study, or of one analysis. It starts again if the graph changes."""

    def read(graph: Graph) -> T:
        found = find_study(graph, study)
        chosen = [find_run(graph, found, analysis=analysis)] if analysis else []
        runs = sorted(chosen or current_runs(graph, found), key=_place)
        analyses = [Analysis(run, reasons_to_refit(graph, run)) for run in runs]
        return use(Snapshot(found, show("samples", study), read_assays(graph, found), analyses))

    return read_graph(read)


def with_analysis(study: str, kind: str, analysis: str | None, use: Callable[[Analysis], T]) -> T:
    """What `use` makes of the analysis named, or else of the latest of its kind."""

    def read(graph: Graph) -> T:
        run = find_run(graph, find_study(graph, study), kind, analysis=analysis)
        return use(Analysis(run, reasons_to_refit(graph, run)))

    return read_graph(read)


def _place(run: Run) -> tuple[int, bool, str]:
    """Subtypes before pathways, and the usual analysis first, whenever each was last fitted."""
    return list(KINDS).index(run.kind), run.analysis != run.kind, run.analysis
