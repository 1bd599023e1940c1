"""`runs` and `refit`: a study's history, and which run of an analysis is the current one."""

from typing import Any

import pandas as pd

from regugraph.workflows import analyses
from regugraph.workflows.connection import connect, read_graph
from regugraph.workflows.history.drift import later_samples
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run, chosen_runs, current_runs, find_run, read_runs
from regugraph_cypher.studies import Study, find_study, read_cohort
from regugraph_messages import note

COLUMNS = "study run analysis kind method current created seed version withdrawn settings inputs"


def runs(study: str | None = None) -> pd.DataFrame:
    """Every run of a study, or of all studies, oldest first.

    `withdrawn` counts the samples that it was fitted on and that were later removed or replaced.
    """

    def read(graph: Graph) -> list[Run]:
        return [run for each in chosen_studies(graph, study) for run in read_runs(graph, each)]

    return _history(read_graph(read))


def refit(study: str, *, analysis: str | None = None) -> pd.DataFrame:
    """Fit each analysis again, or one, with its stored settings. Returns the new runs."""
    graph = connect()
    with study_lock(graph, study):
        found = find_study(graph, study)
        earlier = chosen_runs(graph, found, analysis)
        refit_runs(earlier)
        names = {run.analysis for run in earlier}
        return _history([run for run in current_runs(graph, found) if run.analysis in names])


def make_current(study: str, run: str) -> pd.DataFrame:
    """Make an earlier run the current one of its analysis. It scores the samples added since."""
    graph = connect()
    with study_lock(graph, study):
        found = find_run(graph, find_study(graph, study), run=run)
        with publishing(graph) as change:
            reinstate(change, found)
    note(f'{found.id} is the current run of "{found.analysis}".')
    return runs(study)


def refit_runs(earlier: list[Run]) -> None:
    kinds = list(analyses.KINDS)
    for run in sorted(earlier, key=lambda run: kinds.index(run.kind)):
        note(f'Refitting "{run.analysis}".')
        analyses.repeat(run)
    if earlier:
        note(f"`regugraph diff {earlier[0].study.name}` tells what moved.")


def reinstate(change: Change, run: Run) -> None:
    """Stage the run as current, with results for the samples that were added while it was not."""
    later = later_samples(change.graph, run)
    for assay, missed in later[~later["scored"].astype(bool)].groupby("assay"):
        cohort = read_cohort(change.graph, run.study, assay, missed["sample"].tolist())
        for scoring in analyses.score(change.graph, [run], cohort):
            scoring.store(change, cohort.samples["key"])
    change.finally_run("runs/make_current", run=run.key)


def chosen_studies(graph: Graph, study: str | None) -> list[Study]:
    """The one that is named, or else all."""
    names = graph.table("studies/names")["name"] if study is None else [study]
    return [find_study(graph, name) for name in names]


def _history(listed: list[Run]) -> pd.DataFrame:
    def row(run: Run) -> dict[str, Any]:
        return {
            "withdrawn": 0,
            **run.properties,
            "study": run.study.name,
            "run": run.id,
            "current": run.current,
            "created": f"{run.properties['created'][:19]}Z",
            "settings": run.settings,
            "inputs": run.inputs,
        }

    return pd.DataFrame(map(row, listed), columns=COLUMNS.split())
