"""Networks and gene sets, as an analysis reads them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from regugraph_cypher.graph import Graph
from regugraph_cypher.publishing import consistently
from regugraph_messages import NotFoundError, RegugraphError, choose, listing

PAIR = ["regulator", "target"]
NETWORK, COLLECTION = "Network", "Collection"
NOUNS = {NETWORK: "network", COLLECTION: "collection of gene sets"}
_OPTIONS = {NETWORK: ("network", "collectri"), COLLECTION: ("genesets", "reactome")}


@dataclass(frozen=True)
class Load:
    """A network or a collection. One with `families` has no edges, only genes of families."""

    key: str
    name: str
    checksum: str
    demo: bool
    families: bool


def read_loads(graph: Graph, label: str) -> dict[str, Load]:
    """The networks or the collections in the graph, by name."""
    return {row["name"]: Load(**row) for row in graph.rows("knowledge/loads", label=label)}


def choose_loads(
    graph: Graph, label: str, names: Iterable[str] | None, *, demo: bool = False
) -> list[Load]:
    """Those that are named; else the only one, with any families. The demo's are its own."""
    loads = read_loads(graph, label)
    if names:
        return [loads[name] for name in sorted({choose(n, loads, NOUNS[label]) for n in names})]
    own = [load for load in loads.values() if load.demo == demo]
    candidates = [load.name for load in own if not load.families]
    option, example = _OPTIONS[label]
    if not candidates:
        raise NotFoundError(
            f"No {NOUNS[label]} is loaded. Run `regugraph load {option} {example}`, "
            "or give a file in place of that name."
        )
    if len(candidates) > 1:
        raise RegugraphError(
            f"More than one {NOUNS[label]} is loaded: {listing(candidates, 20)}. "
            f"Choose with --{option}, which may be repeated."
        )
    return own


def read_network(
    graph: Graph, names: Iterable[str] | None = None, *, demo: bool = False
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Regulator, target and sign (+1, -1 or NaN), a row for each pair; and each checksum."""
    return consistently(
        graph, lambda: _network(graph, choose_loads(graph, NETWORK, names, demo=demo))
    )


def _network(graph: Graph, loads: list[Load]) -> tuple[pd.DataFrame, dict[str, str]]:
    if all(load.families for load in loads):
        raise RegugraphError(
            f"{listing(load.name for load in loads)} holds families and complexes, but no "
            "targets. Name a network of edges too, with another --network."
        )
    rows = graph.rows("knowledge/regulons", networks=[load.key for load in loads])
    edges = _renamed(_unpacked(rows, "sign"), read_synonyms(graph))
    edges["sign"] = edges["sign"].astype(float)
    edges = _with_families(edges, _families(graph, loads, set(edges["regulator"].unique())))
    return agreed_signs(edges, PAIR), {load.name: load.checksum for load in loads}


def agreed_signs(edges: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """A row for each value of `by`, sorted, with the sign that its signed rows agree on."""
    extremes = edges.groupby(by, sort=True)["sign"].agg(["min", "max"])
    sign = extremes["min"].where(extremes["min"] == extremes["max"])
    return sign.rename("sign").reset_index()


def read_pmids(graph: Graph, networks: Iterable[str], pairs: pd.DataFrame) -> pd.Series:
    """The PMIDs of each row's regulator and target, in those of `networks` that are still there."""
    known = read_loads(graph, NETWORK)
    loads = [known[name] for name in networks if name in known]
    keys, synonyms = [load.key for load in loads], read_synonyms(graph)
    targets = set(pairs["target"].unique())
    targets.update([written for written, meant in synonyms.items() if meant in targets])
    rows = graph.rows("knowledge/citations", networks=keys, targets=sorted(targets))
    edges = _renamed(_unpacked(rows, "pmids"), synonyms)
    if any(load.families for load in loads):
        seeds = graph.table("knowledge/regulators", networks=keys)["name"]
        edges = _with_families(edges, _families(graph, loads, {synonyms.get(s, s) for s in seeds}))
    cited = defaultdict(set)
    for regulator, target, pmids in edges.itertuples(index=False):
        cited[regulator, target].update(pmids)
    found = [sorted(cited[pair], key=int) for pair in pairs[PAIR].itertuples(index=False)]
    return pd.Series(found, index=pairs.index, dtype=object, name="pmids")


def read_tf(graph: Graph, names: Iterable[str]) -> dict[str, bool | None]:
    """True for each name that is known to be a transcription factor, else None."""
    wanted = list(names)
    factors = {row["name"] for row in graph.rows("knowledge/transcription_factors", names=wanted)}
    return {name: name in factors or None for name in wanted}


def read_genesets(
    graph: Graph, names: Iterable[str] | None = None, *, demo: bool = False
) -> tuple[dict[str, list[str]], dict[str, str], dict[str, str]]:
    """Each set's genes, each set's key, and each collection's checksum.

    Where collections have different sets of one name, the collection is added to it.
    """
    return consistently(
        graph, lambda: _sets(graph, choose_loads(graph, COLLECTION, names, demo=demo))
    )


def _sets(
    graph: Graph, loads: list[Load]
) -> tuple[dict[str, list[str]], dict[str, str], dict[str, str]]:
    synonyms = read_synonyms(graph)
    distinct: dict[tuple[str, tuple[str, ...]], dict[str, Any]] = {}
    for row in graph.rows("knowledge/gene_sets", collections=[load.key for load in loads]):
        members = {synonyms.get(gene, gene) for gene in row["genes"]} if synonyms else row["genes"]
        distinct.setdefault((row["name"], tuple(sorted(members))), row)
    uses = Counter(name for name, _ in distinct)
    genes, keys = {}, {}
    for (name, members), row in distinct.items():
        unique = name if uses[name] == 1 else f"{name} ({row['collection']})"
        genes[unique], keys[unique] = list(members), row["key"]
    return genes, keys, {load.name: load.checksum for load in loads}


def read_synonyms(graph: Graph) -> dict[str, str]:
    """Names that were loaded before the gene table showed them to be another name's gene."""
    return {row["written"]: row["meant"] for row in graph.rows("knowledge/synonyms")}


def _unpacked(rows: list[dict[str, Any]], value: str) -> pd.DataFrame:
    """Rows of a regulator with lists of its targets and their values, as a row for each edge."""
    regulators = pd.Index([row["regulator"] for row in rows], dtype=str)
    return pd.DataFrame(
        {
            "regulator": regulators.repeat(np.array([len(row["targets"]) for row in rows], int)),
            "target": pd.Index(list(chain.from_iterable(r["targets"] for r in rows)), dtype=str),
            value: pd.Series(list(chain.from_iterable(r[value] for r in rows)), dtype=object),
        }
    )


def _renamed(edges: pd.DataFrame, synonyms: dict[str, str]) -> pd.DataFrame:
    if not synonyms:
        return edges
    return edges.assign(**{end: edges[end].map(synonyms).fillna(edges[end]) for end in PAIR})


def _families(graph: Graph, loads: Sequence[Load], seeds: set[str]) -> pd.DataFrame:
    """The families and complexes that would be new seeds, with their members that are seeds.

    It takes two members to differ from a gene, and groups with the same members count once.
    """
    keys = [load.key for load in loads if load.families]
    distinct: dict[frozenset[str], str] = {}
    for row in graph.rows("knowledge/families", networks=keys) if keys else ():
        members = frozenset(row["genes"]) & seeds
        if len(members) > 1 and row["family"] not in seeds:
            distinct.setdefault(members, row["family"])
    pairs = [(family, gene) for members, family in distinct.items() for gene in members]
    return pd.DataFrame(pairs, columns=["family", "regulator"], dtype=str)


def _with_families(edges: pd.DataFrame, families: pd.DataFrame) -> pd.DataFrame:
    """A family regulates whatever its members do."""
    if families.empty:
        return edges
    pooled = families.merge(edges).drop(columns="regulator").rename(columns={"family": "regulator"})
    return pd.concat([edges, pooled], ignore_index=True)
