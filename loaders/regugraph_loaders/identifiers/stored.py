"""The resolver of the gene table in the graph, and the check that a file's genes are of use."""

from collections.abc import Collection

from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import read_synonyms
from regugraph_loaders.identifiers.resolver import Resolver
from regugraph_loaders.identifiers.spelling import is_accession, species_of
from regugraph_messages import RegugraphError, listing

# Mouse and human share a few symbols by accident (C3, F2), far fewer than this.
LEAST_OVERLAP = 0.05


def resolver_properties(resolver: Resolver) -> dict[str, bytes | str | None]:
    """The resolver as properties of the GeneTable node. Two texts read faster than two lists."""
    return {
        "identifiers": "\n".join(resolver.lookup).encode(),
        "names": "\n".join(resolver.lookup.values()).encode(),
        "species": resolver.species,
    }


def stored_resolver(graph: Graph) -> Resolver:
    """The resolver of the gene table that was loaded, or the empty one."""
    for row in graph.rows("knowledge/resolver"):
        identifiers, names = (row[text].decode().split("\n") for text in ("identifiers", "names"))
        return Resolver(dict(zip(identifiers, names, strict=True)), row["species"])
    return Resolver()


def require_known_genes(graph: Graph, genes: Collection[str], source: str) -> None:
    """Refuse resolved `genes` that none of the networks and collections in the graph speaks of."""
    loads = graph.rows("knowledge/vocabularies")
    own = set(genes)
    spellings = own | {written for written, meant in read_synonyms(graph).items() if meant in own}
    shares = (
        len(spellings.intersection(load["genes"])) / max(1, min(len(own), len(load["genes"])))
        for load in loads
    )
    real = [load for load in loads if not load["demo"]]
    if not real or any(share >= LEAST_OVERLAP for share in shares):
        return
    raise RegugraphError(
        f"The genes of {source} ({listing(genes, 3)}) match next to none in "
        f"{listing(load['name'] for load in real)} ({listing(real[0]['genes'], 3)}). "
        + _way_out(own, real[0]["genes"])
    )


def _way_out(genes: Collection[str], known: Collection[str]) -> str:
    species, theirs = species_of(genes), species_of(known)
    if species and theirs and species != theirs:
        return (
            f"They look like {species} symbols, and changing their letter case would not make "
            f"them {theirs} genes. Load a {species} network first, or map them to orthologues."
        )
    if any(2 * sum(map(is_accession, names)) > len(names) for names in (genes, known)):
        return (
            "Entrez and Ensembl ids need the gene table of their species: for human genes, "
            "run `regugraph load genes hgnc` first."
        )
    return "If they are probes, pass their annotation with --probes."
