"""`remove`: a run, study, network, collection of gene sets or sample, and what goes with it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import pandas as pd

from regugraph.workflows.connection import connect
from regugraph.workflows.history.runs import chosen_studies, reinstate
from regugraph_cypher import runs, studies
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import COLLECTION, NETWORK, choose_loads
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import Study
from regugraph_loaders.knowledge.loads import retire_load, tidy_knowledge
from regugraph_messages import NotFoundError, RegugraphError, choose, counted, listing, note

Consequence = tuple[str, str, str]  # what, its name, and what happens to it
REMOVED = "removed"


@dataclass(frozen=True)
class Removal:
    """What a removal would do, and the function that stages it."""

    study: Study | None
    consequences: list[Consequence]
    stage: Callable[[Change], None]


def remove(
    what: str, name: str, *, study: str | None = None, dry_run: bool = False
) -> pd.DataFrame:
    """Remove a `run`, `study`, `network`, `genesets` or `sample`, and list what that touches.

    `study` says where a sample is, if several have its name. `dry_run` only gives the list.
    """
    graph = connect()
    plan = partial(_PLANS[choose(what, _PLANS, "kind of thing", "`remove`")], graph, name, study)
    removal = plan()
    if not dry_run:
        with (
            study_lock(graph, removal.study.name) if removal.study else nullcontext(),
            publishing(graph) as change,
        ):
            removal = plan()  # another writer may have come first
            removal.stage(change)
        note(f'Removed the {what} "{removal.consequences[0][1]}".')
    return pd.DataFrame(removal.consequences, columns=["what", "name", "effect"])


def retire_results(change: Change, samples: Iterable[str], assay: str | None = None) -> None:
    """Retire samples' results in every run, and mark the runs that were fitted on them."""
    results = change.graph.table("history/results", samples=list(samples), assay=assay)
    change.retire(results["key"])
    for run, fitted in results[results["fitted"].astype(bool)].groupby("run")["sample"]:
        change.finally_run("history/mark_withdrawn", run=run, samples=fitted.nunique())


def _study(graph: Graph, name: str, _: str | None) -> Removal:
    study = studies.find_study(graph, name)
    samples = counted(len(studies.read_samples(graph, study)), "sample")

    def stage(change: Change) -> None:
        studies.retire_study(change, study)
        tidy_knowledge(change)

    dependants = [_about(run, REMOVED) for run in runs.read_runs(graph, study)]
    return Removal(study, [("study", study.name, f"{REMOVED}, with {samples}"), *dependants], stage)


def _run(graph: Graph, name: str, study: str | None) -> Removal:
    history = {run.id: run for run in _all_runs(graph, study)}
    run = history.pop(choose(name, history, "run"))
    own = [r for r in history.values() if (r.study, r.analysis) == (run.study, run.analysis)]
    heirs = own[-1:] if run.current else []

    def stage(change: Change) -> None:
        runs.retire_run(change, run)
        for heir in heirs:
            reinstate(change, heir)
        tidy_knowledge(change)

    consequences = [_about(run, REMOVED), *(_about(heir, "becomes current") for heir in heirs)]
    return Removal(run.study, consequences, stage)


def _sample(graph: Graph, name: str, study: str | None) -> Removal:
    home = _study_of(graph, name, study)
    samples = studies.read_samples(graph, home)
    name = choose(name, samples.index, "sample", f'The study "{home.name}"')
    if len(samples) == 1:
        raise RegugraphError(f'That is the last sample of "{home.name}". Remove the study.')
    key = samples.loc[name, "key"]
    results = graph.table("history/results", samples=[key], assay=None)
    fitted = results.groupby("run")["fitted"].any()
    effects = {False: "loses its results", True: "loses its results; marked as fitted on it"}
    touched = [run for run in runs.read_runs(graph, home) if run.key in fitted]

    def stage(change: Change) -> None:
        retire_results(change, [key])
        change.retire([key, *graph.table("history/sample_parts", sample=key)["key"]])

    consequences = [("sample", name, f'{REMOVED} from "{home.name}", with its values')]
    return Removal(home, consequences + [_about(r, effects[fitted[r.key]]) for r in touched], stage)


def _knowledge(kind: str, label: str, graph: Graph, name: str, _: str | None) -> Removal:
    [load] = choose_loads(graph, label, [name])
    effect = "keeps its results; a refit needs it loaded again"
    users = [run for run in _all_runs(graph, None) if load.name in run.input_checksums(kind)]
    consequences = [(kind, load.name, REMOVED), *(_about(run, effect) for run in users)]
    return Removal(None, consequences, lambda change: retire_load(change, label, load))


def _study_of(graph: Graph, sample: str, study: str | None) -> Study:
    homes = chosen_studies(graph, study)
    if len(homes) > 1:
        homes = [home for home in homes if len(studies.read_samples(graph, home, [sample]))]
    if not homes:
        raise NotFoundError(f'No study has a sample "{sample}". With --study, names are suggested.')
    if len(homes) > 1:
        names = listing(home.name for home in homes)
        raise RegugraphError(f'The studies {names} each have a sample "{sample}". Pass --study.')
    return homes[0]


def _all_runs(graph: Graph, study: str | None) -> Iterator[Run]:
    return (run for each in chosen_studies(graph, study) for run in runs.read_runs(graph, each))


def _about(run: Run, effect: str) -> Consequence:
    return "run", f"{run.id} ({run.study.name}, {run.analysis})", effect


_PLANS: dict[str, Callable[[Graph, str, str | None], Removal]] = {
    "run": _run,
    "study": _study,
    "sample": _sample,
    "network": partial(_knowledge, "network", NETWORK),
    "genesets": partial(_knowledge, "genesets", COLLECTION),
}
