"""From a gene table to genes in the graph, around those that are there already."""

from collections.abc import Mapping
from typing import Any

from regugraph_cypher.change import Change
from regugraph_cypher.keys import entity_key
from regugraph_cypher.studies import checksum
from regugraph_loaders.identifiers.gene_table import Gene, table_resolver
from regugraph_loaders.identifiers.naming import Naming, name_genes
from regugraph_loaders.identifiers.stored import resolver_properties
from regugraph_loaders.knowledge.loads import read_entities, tidy_knowledge
from regugraph_messages import RegugraphError, counted, listing, note, warn


def stage_gene_table(
    change: Change, genes: list[Gene], origin: Mapping[str, Any], *, replace: bool
) -> bool:
    """Stage the table in place of any earlier one. False if the graph would stay as it is."""
    graph, resolver = change.graph, table_resolver(genes)
    studies = graph.rows("knowledge/assay_genes")
    knowledge = [load for load in graph.rows("knowledge/vocabularies") if not load["demo"]]
    naming = name_genes(
        resolver, *([row["genes"] for row in rows] for rows in (studies, knowledge))
    )
    identity = {
        "checksum": checksum(*resolver.lookup, *resolver.lookup.values()),
        "naming": checksum(str(sorted(naming.kept.items())), str(sorted(naming.synonyms.items()))),
    }
    for old in graph.rows("knowledge/gene_table"):
        same = old["checksum"] == identity["checksum"]
        if same and (not replace or old["naming"] == identity["naming"]):
            note("This gene table is loaded already; nothing changed.")
            return False
        if not replace:
            raise RegugraphError(
                f"Another gene table is loaded already ({old['source']}). Pass --replace to "
                "replace it; the genes in the graph keep their names."
            )
        change.retire([old["key"]])
    if naming.kept:
        resolver = table_resolver(genes, naming.kept)
    node = {"name": "genes", "genes": len(genes), **identity, **origin}
    change.nodes("GeneTable", [node | resolver_properties(resolver)])
    _stage_genes(change, genes, naming)
    _report(naming, studies)
    return True


def _stage_genes(change: Change, genes: list[Gene], naming: Naming) -> None:
    rows = [_properties(gene, naming.kept.get(gene.symbol, gene.symbol)) for gene in genes]
    known_genes, known_others = read_entities(change.graph)
    known = known_genes | known_others
    change.nodes("Entity:Gene", (row for row in rows if row["name"] not in known))
    if known:
        change.finally_run("knowledge/forget_identifiers", keys=list(map(entity_key, known_genes)))
        change.finally_run("knowledge/identify", genes=[r for r in rows if r["name"] in known])
        pairs = [list(map(entity_key, pair)) for pair in sorted(naming.synonyms.items())]
        change.finally_run("knowledge/join_synonyms", pairs=pairs)
        tidy_knowledge(change)


def _properties(gene: Gene, name: str) -> dict[str, Any]:
    identifiers = gene.identifiers
    row: dict[str, Any] = {
        "key": entity_key(name),
        "name": name,
        "symbol": gene.symbol,
        "description": gene.description,
        "aliases": sorted({*identifiers.get("previous", ()), *identifiers.get("aliases", ())}),
        **{kind: min(identifiers.get(kind, [""])) for kind in ("hgnc", "entrez", "ensembl")},
    }
    return {name: value for name, value in row.items() if value}


def _report(naming: Naming, studies: list[dict[str, Any]]) -> None:
    if naming.kept:
        examples = listing(
            (f"{name} for {symbol}" for symbol, name in sorted(naming.kept.items())), 3
        )
        note(f"Kept the names that {counted(len(naming.kept), 'gene')} had here: {examples}.")
    if naming.synonyms:
        examples = listing((f"{a} as {b}" for a, b in sorted(naming.synonyms.items())), 3)
        note(
            f"{counted(len(naming.synonyms), 'name')} in the graph turned out to stand for a gene "
            f"that has another. Analyses read them in networks and sets as that: {examples}."
        )
    for study in studies:
        if stale := sorted(naming.synonyms.keys() & study["genes"]):
            warn(
                f'The study "{study["name"]}" has {counted(len(stale), "gene")} under names that '
                f"match no network or set ({listing(stale, 3)}). Load it again with --replace."
            )
