"""Loading what is known before any study: genes, networks and gene sets."""

import dataclasses

import pandas as pd

from regugraph.workflows.connection import connect
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import COLLECTION, NETWORK
from regugraph_cypher.publishing import publishing
from regugraph_loaders.downloads import Kind, find_resource, locate
from regugraph_loaders.identifiers import Resolver, stored_resolver
from regugraph_loaders.identifiers.gene_table import read_gene_table
from regugraph_loaders.knowledge import store_genesets, store_network
from regugraph_loaders.knowledge.genesets import read_gene_lists
from regugraph_loaders.knowledge.loads import make_way
from regugraph_loaders.knowledge.networks import read_network_source
from regugraph_loaders.knowledge.store_genes import stage_gene_table
from regugraph_loaders.tables import Source, checksum, label, stem
from regugraph_messages import RegugraphError


def load_genes(source: Source, *, replace: bool = False) -> pd.DataFrame:
    """Load the gene table through which every later load resolves its identifiers.

    `source` is a file, a DataFrame, or `hgnc` to download that.
    """
    source, origin = _obtain(source, "genes")
    genes = read_gene_table(source)
    with publishing(connect()) as change:
        changed = stage_gene_table(change, genes, origin, replace=replace)
    counts = {
        kind: sum(len(gene.identifiers.get(kind, ())) for gene in genes)
        for kind in ("entrez", "ensembl", "previous", "aliases")
    }
    return pd.DataFrame([{"genes": len(genes), **counts, "changed": changed}])


def load_network(
    source: Source,
    *,
    name: str | None = None,
    relation: str | None = None,
    confidence: str | None = None,
    tf: bool | None = None,
    replace: bool = False,
    demo: bool = False,
) -> pd.DataFrame:
    """Load a network from a file, a DataFrame with `source` and `target`, or a download's name.

    `relation` (`expression` or `promoter-binding`) overrides the file's own. `confidence` keeps
    those levels of DoRothEA, and `tf` says whether the regulators are transcription factors.
    """
    name = _name(source, name, "network")
    source, origin = _obtain(source, "network")
    network = read_network_source(source, relation=relation, confidence=confidence)
    network = dataclasses.replace(network, tf=network.tf if tf is None else tf)
    node = {"name": name, "demo": demo, "checksum": store_network.network_checksum(network)}
    with publishing(connect()) as change:
        resolver = _resolver(change.graph, demo)
        network = store_network.resolve_network(network, resolver, label(source))
        counts = {
            "edges": len(network.edges),
            "regulators": network.edges["regulator"].nunique(),
            "targets": network.edges["target"].nunique(),
            "signed": int(network.edges["sign"].count()),
            "families": len(network.members),
            "tf": network.tf,
        }
        node |= {**counts, **origin, "genes": store_network.genes_of(network)}
        if changed := make_way(change, NETWORK, node, replace=replace):
            store_network.stage_network(change, network, node)
    return pd.DataFrame([{"network": name, **counts, "changed": changed}])


def load_genesets(
    source: Source, *, name: str | None = None, replace: bool = False, demo: bool = False
) -> pd.DataFrame:
    """Load gene sets from a file, a DataFrame with `set` and `gene`, or a download's name."""
    name = _name(source, name, "genesets")
    source, origin = _obtain(source, "genesets")
    sets = read_gene_lists(source)
    node = {"name": name, "demo": demo, "checksum": store_genesets.genesets_checksum(sets)}
    with publishing(connect()) as change:
        sets = store_genesets.resolve_genesets(sets, _resolver(change.graph, demo), label(source))
        genes = sorted({gene for each in sets for gene in each.genes})
        node |= {"sets": len(sets), "genes": genes, **origin}
        if changed := make_way(change, COLLECTION, node, replace=replace):
            store_genesets.stage_genesets(change, sets, node)
    summary = {"collection": name, "sets": len(sets), "genes": len(genes), "changed": changed}
    return pd.DataFrame([summary])


def _name(source: Source, name: str | None, kind: Kind) -> str:
    if name is None and isinstance(source, pd.DataFrame):
        raise RegugraphError("A table has no file name to go by. Pass name= with it.")
    if name is None:
        return str(source).lower() if find_resource(source, kind) else stem(source)
    if not name.strip():
        raise RegugraphError("The name is empty. Pass one with --name, or leave that out.")
    return name.strip()


def _obtain(source: Source, kind: Kind) -> tuple[Source, dict[str, str]]:
    """The file or DataFrame itself, and the record of where it came from."""
    if isinstance(source, pd.DataFrame):
        return source, {"source": "a DataFrame"}
    resource, path = find_resource(source, kind), locate(source, kind)
    origin = {"source": resource.address, "terms": resource.terms} if resource else {}
    return path, {"source": path.name, "sha256": checksum(path), **origin}


def _resolver(graph: Graph, demo: bool) -> Resolver:
    """The demo's genes are in no gene table."""
    return Resolver() if demo else stored_resolver(graph)
