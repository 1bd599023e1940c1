"""`neighbours`: who regulates an entity and what it regulates, to a given depth."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import pandas as pd

from regugraph.workflows.connection import connect
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import NETWORK, choose_loads, read_loads
from regugraph_cypher.publishing import consistently
from regugraph_cypher.runs import find_run
from regugraph_cypher.studies import find_study
from regugraph_messages import NotFoundError, RegugraphError, choose, note

Direction = Literal["up", "down", "both"]

COLUMNS = ["direction", "depth", "regulator", "target", "sign", "relation", "network", "pmids"]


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
    graph = connect()

    def read() -> pd.DataFrame:
        start, loads = _find(graph, name), _networks(graph, networks)
        rows = []
        for row in (row for way in ways for row in _walk(graph, start, loads, way, depth)):
            rows.append(row)
            if most_rows is not None and len(rows) > most_rows:
                raise RegugraphError(f"That is over {most_rows:,} edges. Ask for less depth.")
        rows.sort(key=lambda row: (row[1], -len(row[7]), row[2], row[3], row[0], row[6], row[5]))
        edges = pd.DataFrame(rows, columns=COLUMNS).astype({"sign": "Int8"})
        if study is None:
            return edges
        return edges.join(_activities(graph, study, sample, analysis), on="regulator")

    return consistently(graph, read)


def _find(graph: Graph, name: str) -> list[str]:
    """The keys of the entity that the user means, under each name that it was loaded by."""
    if keys := [row["key"] for row in graph.rows("explore/entity", name=name)]:
        return keys
    from regugraph_loaders.identifiers import stored_resolver  # seldom needed, and slow to import

    known = graph.table("explore/entity_names")["name"]
    if known.empty:
        raise NotFoundError("No network is loaded. Run `regugraph load network collectri`.")
    resolved = stored_resolver(graph).name_of(name)
    meant = resolved if known.eq(resolved).any() else choose(name, known, "gene or regulator")
    note(f'Reading "{name}" as {meant}.')
    return _find(graph, meant)


def _networks(graph: Graph, names: Sequence[str] | None) -> list[list[str]]:
    """The keys of the networks to walk. The demo's come second: for names that no other has."""
    if names:
        return [[load.key for load in choose_loads(graph, NETWORK, names)]]
    loads = read_loads(graph, NETWORK).values()
    return [[load.key for load in loads if load.demo == demo] for demo in (False, True)]


def _walk(
    graph: Graph, start: list[str], networks: list[list[str]], way: str, depth: int
) -> Iterator[tuple[Any, ...]]:
    """Breadth first, so that each edge comes once however many paths lead to it."""
    for keys in filter(None, networks):
        frontier, seen = start, set(start)
        for step in range(1, depth + 1):
            [found] = graph.rows(f"explore/edges_{way}", entities=frontier, networks=keys)
            yield from ((way, step, *edge) for edge in found["edges"])
            if not (frontier := sorted(set(found["reached"]) - seen)):
                break
            seen.update(frontier)
        if found["edges"] or step > 1:
            return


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
