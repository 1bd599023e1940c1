"""A network file, in whichever format it is."""

import re
from dataclasses import replace

import pandas as pd

from regugraph_loaders.knowledge.gmt import has_format
from regugraph_loaders.knowledge.networks import rows as bare
from regugraph_loaders.knowledge.networks.edges import Network
from regugraph_loaders.knowledge.networks.famplex import is_famplex, read_famplex
from regugraph_loaders.knowledge.networks.regulons import read_regulons
from regugraph_loaders.knowledge.networks.rnef import is_xml, read_rnef
from regugraph_loaders.knowledge.networks.table import REGULATOR, TARGET, read_edge_table
from regugraph_loaders.knowledge.networks.terms import relation_of
from regugraph_loaders.knowledge.pairs import first_rows, has_header, is_other_table
from regugraph_loaders.tables import File, Row, Source, label, read_table
from regugraph_messages import RegugraphError, listing

__all__ = ["Network", "read_network_source"]

_OF_TRANSCRIPTION_FACTORS = re.compile(r"collectri|dorothea|trrust|chea(?![a-z])", re.IGNORECASE)
_COLLECTRI_COMPLEXES = {"AP1": "Complex", "NFKB": "Complex"}


def read_network_source(
    source: Source, *, relation: str | None = None, confidence: str | None = None
) -> Network:
    """Read a file or a DataFrame. `confidence` keeps those levels of DoRothEA, such as `ABC`."""
    if relation and not relation_of(relation):
        raise RegugraphError(f'A relation is "expression" or "promoter-binding", not "{relation}".')
    network = _read(source, confidence)
    if relation:
        network = replace(network, edges=network.edges.assign(relation=relation_of(relation)))
    if network.edges.empty and not network.members:
        raise RegugraphError(f"{label(source)} has no edge from a regulator to a gene to load.")
    regulators = set(network.edges["regulator"].unique())
    complexes = {name: kind for name, kind in _COLLECTRI_COMPLEXES.items() if name in regulators}
    collectri = len(complexes) == 2 and len(regulators) > 1000
    tf = network.tf or collectri or bool(_OF_TRANSCRIPTION_FACTORS.search(label(source)))
    return replace(network, kinds=complexes | dict(network.kinds), tf=tf)


def _read(source: Source, confidence: str | None) -> Network:
    xml = not isinstance(source, pd.DataFrame) and is_xml(source)
    rows = [] if xml else first_rows(source)
    if has_header(rows, REGULATOR, TARGET):
        table = read_table(source, expect=REGULATOR + TARGET)
        return read_edge_table(table, label(source), confidence)
    if isinstance(source, pd.DataFrame):
        raise _unknown_layout(source, rows)
    if confidence:
        raise RegugraphError(f"{label(source)} has no confidence column. Leave out --confidence.")
    return read_rnef(source) if xml else _read_headerless(source, rows)


def _read_headerless(path: File, rows: list[Row]) -> Network:
    if has_format(path, ".gmt"):
        return read_regulons(path)
    if has_format(path, ".sif") or (rows and bare.is_sif(rows)):
        return bare.read_sif(path)
    if has_format(path, ".adj") or bare.is_adjacency(rows):
        return bare.read_adjacency(path)
    if is_famplex(rows):
        return read_famplex(path)
    if rows and bare.is_bare_table(rows) and not is_other_table(rows):
        return bare.read_bare_table(path)
    raise _unknown_layout(path, rows)


def _unknown_layout(source: Source, rows: list[Row]) -> RegugraphError:
    start = f"starts with {listing((cell[:30] for cell in rows[0]), 5)}" if rows else "has no pairs"
    return RegugraphError(
        f"{label(source)} does not look like a network: it {start}. Name two of its columns "
        '"source" and "target", or give a file that ends in .sif, .gmt, .adj or .rnef.'
    )
