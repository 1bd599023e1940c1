"""From a network as read to its edges in the graph."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from regugraph_cypher.change import Change
from regugraph_cypher.keys import entity_key
from regugraph_cypher.knowledge import PAIR, agreed_signs
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.knowledge.loads import content_checksum, read_entities, stage_entities
from regugraph_loaders.knowledge.networks import Network
from regugraph_messages import RegugraphError, counted, note, track

EDGE = [*PAIR, "relation"]
EDGES_A_STEP = 100_000

# A number on its own or after `CollecTRI:`, but not the digits of a DOI or of `SIGNOR-123`.
_PMID = re.compile(r"(?:^|[;,|:\s\[('\"])([1-9]\d{0,8})(?:\.0)?(?=$|[;,|\s\])'\"])")


def network_checksum(network: Network) -> str:
    return content_checksum(
        network.edges, sorted(network.kinds.items()), sorted(network.members.items()), network.tf
    )


def resolve_network(network: Network, resolver: Resolver, source: str) -> Network:
    """The network in the graph's names, with one edge for each regulator, target and relation."""
    edges = network.edges
    regulators = set(edges["regulator"].unique()) - network.kinds.keys()
    written = sorted({*regulators, *edges["target"].unique(), *chain(*network.members.values())})
    resolution = resolver.resolve(written)
    resolution.report(source)
    genes = dict(zip(written, resolution.names, strict=True))
    seeds = genes | {name: name for name in network.kinds}
    named = edges.assign(regulator=edges["regulator"].map(seeds), target=edges["target"].map(genes))
    named = named.dropna(subset=PAIR)
    members = {
        group: sorted({name for gene in listed if (name := genes[gene])})
        for group, listed in network.members.items()
    }
    if named.empty and not any(members.values()):
        raise RegugraphError(f"No row of {source} names both a regulator and a gene.")
    merged = _merged(named)
    if len(merged) < len(edges):
        note(
            f"{source}: {counted(len(edges), 'row')} gave {counted(len(merged), 'edge')}: "
            f"{len(named) - len(merged):,} merged with a row of the same pair; "
            f"{len(edges) - len(named):,} dropped for want of a regulator or a target."
        )
    return replace(network, edges=merged, members=members)


def genes_of(network: Network) -> list[str]:
    regulators = set(network.edges["regulator"].unique()) - network.kinds.keys()
    targets = network.edges["target"].unique()
    return sorted({*regulators, *targets, *chain(*network.members.values())})


def stage_network(change: Change, network: Network, node: Mapping[str, Any]) -> None:
    """Stage a resolved network. `node` has its name, its genes and what else describes it."""
    keys = _stage_entities(change, network, node["genes"])
    [key] = change.nodes("Network", [node])
    seeds = [keys[name] for name in (*network.edges["regulator"].unique(), *network.members)]
    # These go first: they are how the sweep finds the edges of a load that fails half way.
    change.edges("HAS_REGULATOR", [key] * len(seeds), seeds)
    starts = range(0, len(network.edges), EDGES_A_STEP)
    for start in track(starts, "Writing edges", len(starts)):
        step = network.edges.iloc[start : start + EDGES_A_STEP]
        for relation, edges in step.groupby("relation"):
            change.edges(
                relation,
                [keys[name] for name in edges["regulator"].tolist()],
                [entity_key(name) for name in edges["target"].tolist()],
                network=node["name"],
                load=key,
                sign=edges["sign"].astype("Int8"),
                pmids=[_pmids(text) for text in edges["pmids"].tolist()],
            )
    parts = [(gene, group) for group, genes in network.members.items() for gene in genes]
    change.edges(
        "PART_OF",
        [entity_key(gene) for gene, _ in parts],
        [keys[group] for _, group in parts],
        network=[node["name"]] * len(parts),
        load=key,
    )
    change.finally_run("knowledge/mark_factors", network=key)


def _merged(edges: pd.DataFrame) -> pd.DataFrame:
    merged = agreed_signs(edges, EDGE)
    cited = edges[edges["pmids"] != ""]
    pmids = (cited["pmids"] + ";").groupby([cited[column] for column in EDGE]).sum()
    return merged.join(pmids, on=EDGE).fillna({"pmids": ""})


def _pmids(text: str) -> list[str]:
    return sorted(set(_PMID.findall(text)), key=int) if text else []


def _stage_entities(change: Change, network: Network, genes: list[str]) -> dict[str, str]:
    """Stage those that the graph lacks, and return the key of each name as a regulator."""
    known_genes, known_others = read_entities(change.graph)
    stage_entities(change, "Gene", set(genes) - known_genes - known_others)
    taken = known_genes | (set(genes) - known_others)
    keys = {name: entity_key(name) for name in genes}
    new = defaultdict(set)
    for written in {*network.edges["regulator"].unique(), *network.members} & network.kinds.keys():
        kind = network.kinds[written]
        name = f"{written} ({kind.lower()})" if written in taken else written
        keys[written] = entity_key(name)
        new[kind].add(name)
    for kind, names in new.items():
        stage_entities(change, kind, names - known_others - taken)
    return keys
