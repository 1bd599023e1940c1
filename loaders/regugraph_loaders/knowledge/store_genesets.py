"""From gene sets as read to a collection in the graph."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from regugraph_cypher.change import Change
from regugraph_cypher.keys import entity_key
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.knowledge.gmt import GeneList
from regugraph_loaders.knowledge.loads import content_checksum, read_entities, stage_entities
from regugraph_messages import RegugraphError, counted, listing, note, track

SETS_A_STEP = 1_000


def genesets_checksum(sets: list[GeneList]) -> str:
    rows = [(each.name, "\n".join(sorted(set(each.genes)))) for each in sets]
    return content_checksum(pd.DataFrame(rows))


def resolve_genesets(sets: list[GeneList], resolver: Resolver, source: str) -> list[GeneList]:
    """The sets in the graph's names, each gene once."""
    written = sorted({gene for each in sets for gene in each.genes})
    resolution = resolver.resolve(written)
    resolution.report(source)
    names = dict(zip(written, resolution.names, strict=True))
    resolved = [
        replace(each, genes=sorted({name for gene in each.genes if (name := names[gene])}))
        for each in sorted(sets, key=lambda each: each.name)
    ]
    empty = [each.name for each in resolved if not each.genes]
    if len(empty) == len(resolved):
        raise RegugraphError(f"No set of {source} names a gene.")
    if empty:
        note(f"{source}: left out {counted(len(empty), 'set')} with no gene: {listing(empty, 3)}.")
    return [each for each in resolved if each.genes]


def stage_genesets(change: Change, sets: list[GeneList], node: Mapping[str, Any]) -> None:
    """Stage resolved sets. `node` has the collection's name, its genes and its other facts."""
    known_genes, known_others = read_entities(change.graph)
    stage_entities(change, "Gene", set(node["genes"]) - known_genes - known_others)
    [collection] = change.nodes("Collection", [node])
    starts = range(0, len(sets), SETS_A_STEP)
    for start in track(starts, "Writing gene sets", len(starts)):
        step = sets[start : start + SETS_A_STEP]
        rows = (
            {"name": each.name, "collection": node["name"], "description": each.description or None}
            for each in step
        )
        keys = change.nodes("GeneSet", rows)
        change.edges("HAS_SET", [collection] * len(keys), keys)
        change.edges(
            "IN_SET",
            [entity_key(gene) for each in step for gene in each.genes],
            [key for key, each in zip(keys, step, strict=True) for _ in each.genes],
        )
