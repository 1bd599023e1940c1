"""`explain`: what the graph knows of one pathway, rule, regulator or sample of a study."""

import pandas as pd

from regugraph.workflows.connection import read_graph
from regugraph.workflows.walks.pathways import PathwayWalks
from regugraph.workflows.walks.steps import COLUMNS, Network, Start
from regugraph.workflows.walks.subtypes import SubtypeWalks
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, current_runs, find_run
from regugraph_cypher.studies import Study, find_study
from regugraph_loaders.identifiers import stored_resolver
from regugraph_messages import NotFoundError, RegugraphError, choose, listing, note

WALKS: dict[str, type[SubtypeWalks | PathwayWalks]] = {
    "subtypes": SubtypeWalks,
    "pathways": PathwayWalks,
}


def explain(study: str, name: str, *, analysis: str | None = None, top: int = 10) -> pd.DataFrame:
    """Walk the graph from a pathway, a rule, a regulator or a sample, one step to a row.

    It follows the latest analysis of each kind, or `analysis` for its kind. `top` limits a
    sample's regulators and rules, a regulator's samples, and each gene's regulators.
    """
    if top < 1:
        raise RegugraphError(f"--top must be 1 or more, not {top}.")
    return read_graph(lambda graph: _explain(graph, study, name, analysis, top))


def _explain(graph: Graph, study: str, name: str, analysis: str | None, top: int) -> pd.DataFrame:
    found = find_study(graph, study)
    runs = _runs(graph, found, analysis)
    network = Network(graph, runs.get("subtypes"), found.demo)
    walks = [WALKS[kind](graph, runs[kind], network, top) for kind in WALKS if kind in runs]
    starts = [start for walk in walks for start in walk.starts()]
    name = _meant(graph, found, name, starts, list(runs.values()))

    starts = [start for start in starts if name in start.names]
    note(f"{name} is a {' and a '.join(dict.fromkeys(start.kind for start in starts))}.")
    steps = [step for start in starts for step in start.walk(name) if len(step)]
    table = pd.concat(steps or [pd.DataFrame()]).reindex(columns=list(COLUMNS))
    table = table.drop_duplicates(["source", "relation", "target", "assay"], ignore_index=True)
    pmids = [cited if isinstance(cited, list) else [] for cited in table["pmids"]]
    return table.assign(pmids=pmids).astype(COLUMNS)


def _runs(graph: Graph, study: Study, analysis: str | None) -> dict[str, Run]:
    """One run of each kind. Group mode gives patients their diagnosis's subtype: a last resort."""
    asked = find_run(graph, study, analysis=analysis)
    runs = sorted(current_runs(graph, study), key=lambda run: not run.settings.get("by_group"))
    latest = {run.kind: run for run in runs}
    return latest | {asked.kind: asked} if analysis else latest


def _meant(graph: Graph, study: Study, name: str, starts: list[Start], runs: list[Run]) -> str:
    """The name as the study spells it. A regulator may also go by an alias, such as p53."""
    known = {known for start in starts for known in start.names}
    where = f'The study "{study.name}"'
    try:
        return choose(name, known, "analysed pathway, rule, regulator or sample", where)
    except NotFoundError as error:
        if (symbol := stored_resolver(graph).name_of(name)) in known:
            return str(symbol)
        used = {run.analysis for run in runs}
        others = [run.analysis for run in current_runs(graph, study) if run.analysis not in used]
        hint = f" Other analyses may have it; pass --analysis: {listing(others)}." if others else ""
        raise NotFoundError(f"{error}{hint}") from None
