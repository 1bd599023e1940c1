"""`neighbours`: who regulates an entity and what it regulates, to a given depth."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import pandas as pd

from regugraph.workflows.connection import read_graph
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import NETWORK, choose_loads, read_loads
from regugraph_cypher.runs import find_run
from regugraph_cypher.studies import find_study
from regugraph_messages import NotFoundError, RegugraphError, choose, note

Direction = Literal["up", "down", "both"]
Edge = tuple[Any, ...]  # a value for each of the columns

COLUMNS = ["direction", "depth", "regulator", "target", "sign", "relation", "network", "pmids"]
FAR_END = {"down": 1, "up": 0}  # of an edge's regulator and target


def neighbours(
    name: str,
    *,
    direction: Direction = "both",
    depth: int = 1,
    networks: Sequence[str] | None = None,
    study: str | None = None,
    sample: str | None = None,
    analysis: str | None = None,
    most_rows: int | None = None,
) -> pd.DataFrame:
    """A row for each edge within `depth` steps, nearest and then best-supported first.

    `up` goes to regulators, `down` to targets. With a `study`, each regulator has its activity
    there: its signed score in one `sample`, or its mean over the patients and in each subtype.
    """
    if depth < 1:
        raise RegugraphError("The depth must be 1 or more.")
    if study is None and (sample or analysis):
        raise RegugraphError("--sample and --analysis need --study.")
    ways = ["down", "up"] if direction == "both" else [choose(direction, ["up", "down"], "way")]

    def read(graph: Graph) -> pd.DataFrame:
        chosen = {load.key for load in choose_loads(graph, NETWORK, networks)} if networks else None
        walk = partial(_walk, graph, ways=ways, depth=depth, networks=chosen, most_rows=most_rows)
        edges = _as_table(walk(name) or walk(_meant(graph, name)))
        if study is None:
            return edges
        return edges.join(_activities(graph, study, sample, analysis), on="regulator")

    return read_graph(read)


def _walk(
    graph: Graph,
    name: str,
    *,
    ways: list[str],
    depth: int,
    networks: set[str] | None,
    most_rows: int | None,
) -> list[Edge]:
    """Breadth first, so that each edge comes once however many paths lead to it."""
    found: dict[tuple[str, ...], Edge] = {}
    frontiers = {way: [name] * (way in ways) for way in FAR_END}
    seen = {way: {name} for way in FAR_END}
    for step in range(1, depth + 1):
        [near] = graph.rows("explore/edges", **frontiers)
        networks = networks or _default_networks(near)
        for way, far in FAR_END.items():
            edges = [edge for load, *edge in near[way] if load in networks]
            for edge in edges:
                found.setdefault((way, *edge[:2], *edge[3:5]), (way, step, *edge))
            frontiers[way] = list({edge[far] for edge in edges} - seen[way])
            seen[way].update(frontiers[way])
        if most_rows is not None and len(found) > most_rows:
            raise RegugraphError(f"That is over {most_rows:,} edges. Ask for less depth.")
        if not any(frontiers.values()):
            break
    return list(found.values())


def _default_networks(near: dict[str, Any]) -> set[str]:
    """The user's own networks; or the demo's, for a name that no other has."""
    own = {key for key, demo in near["networks"] if not demo}
    known = any(edge[0] in own for way in FAR_END for edge in near[way])
    return own if known else {key for key, _ in near["networks"]}


def _meant(graph: Graph, name: str) -> str:
    """The entity that the user means by a name that has no edges: an alias, or another case."""
    from regugraph_loaders.identifiers import stored_resolver  # seldom needed, and slow to import

    if not read_loads(graph, NETWORK):
        raise NotFoundError("No network is loaded. Run `regugraph load network collectri`.")
    known = set(graph.table("explore/entity_names")["name"])
    if name in known:
        return name
    resolved = stored_resolver(graph).name_of(name)
    meant = resolved if resolved in known else choose(name, known, "gene or regulator")
    note(f'Reading "{name}" as {meant}.')
    return meant


def _as_table(edges: list[Edge]) -> pd.DataFrame:
    edges.sort(key=lambda edge: (edge[1], -len(edge[7]), edge[2], edge[3], edge[0], *edge[5:7]))
    columns = {name: [edge[at] for edge in edges] for at, name in enumerate(COLUMNS)}
    return pd.DataFrame({**columns, "sign": pd.array(columns["sign"], "Int8")}, copy=False)


def _activities(graph: Graph, study: str, sample: str | None, analysis: str | None) -> pd.DataFrame:
    from regugraph.workflows.subtypes import stored  # as above

    run = find_run(graph, find_study(graph, study), stored.KIND, analysis=analysis)
    samples, scores = stored.read_samples(graph, run), stored.read_scores(graph, run)
    against = f'the controls ("{run.study.control}")' if run.study.control else "the cohort's mean"
    note(f'Activity is the regulator\'s score in "{run.analysis}", against {against}.')
    if sample is not None:
        sample = choose(sample, scores.index, "sample", f'The analysis "{run.analysis}"')
        return scores.loc[sample].to_frame("activity")
    patients = stored.fitted_patients(samples)
    scores = scores.loc[patients.index]
    by_subtype = scores.groupby(patients["subtype"]).mean().T.add_prefix("activity_")
    return scores.mean().to_frame("activity").join(by_subtype)
