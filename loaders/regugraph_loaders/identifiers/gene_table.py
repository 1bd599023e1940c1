"""A table of genes and their identifiers: HGNC, NCBI's gene_info, MGI, BioMart or a user's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from regugraph_loaders.identifiers.dates import symbols_of_date
from regugraph_loaders.identifiers.resolver import AMBIGUOUS, Resolver
from regugraph_loaders.identifiers.spelling import BLANKS, plain, species_of
from regugraph_loaders.tables import Source, find_column, label, read_table
from regugraph_messages import RegugraphError, counted, listing, note, warn

SYMBOL = (
    "symbol", "approved symbol", "gene symbol", "hgnc symbol", "marker symbol", "mgi symbol",
    "external gene name", "gene name", "gene",
)  # fmt: skip
DESCRIPTION = ("name", "approved name", "description", "gene description", "marker name")
IDENTIFIERS = {
    "hgnc": ("hgnc id", "mgi accession id", "mgi id"),
    "entrez": (
        "entrez id", "entrez", "entrez gene id", "entrezgene id", "ncbi gene id", "gene id",
        "ncbi gene (formerly entrezgene) id", "ncbi gene id (supplied by ncbi)",
    ),
    "ensembl": (
        "ensembl gene id", "ensembl", "ensembl id", "gene stable id", "dbxrefs",
        "ensembl id (supplied by ensembl)",
    ),
    "previous": ("prev symbol", "previous symbols", "previous symbol"),
    "aliases": (
        "alias symbol", "alias symbols", "alias", "aliases", "synonyms", "gene synonym",
        "marker synonyms (pipe-separated)",
    ),
}  # fmt: skip

_SEPARATOR = re.compile(r"\s*[|;]\s*|,(?!0$)\s*")


@dataclass(frozen=True)
class Gene:
    symbol: str
    description: str
    identifiers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def read_gene_table(source: Source) -> list[Gene]:
    """The genes, sorted by symbol. Rows of one symbol, as BioMart writes them, are one gene."""
    table = read_table(source, expect=[*SYMBOL, *(n for ns in IDENTIFIERS.values() for n in ns)])
    symbol = find_column(table, *SYMBOL)
    columns = {kind: c for kind, names in IDENTIFIERS.items() if (c := find_column(table, *names))}
    if not (symbol and columns):
        raise RegugraphError(
            f"{label(source)} does not look like a gene table: its columns are "
            f'{listing(table.columns, 5)}. It needs "symbol" and at least one of "entrez_id", '
            '"ensembl_gene_id", "prev_symbol" and "alias_symbol".'
        )
    table = _current(table, symbol, label(source))
    symbols = table[symbol].tolist()
    description = find_column(table, *DESCRIPTION)
    descriptions = table[description].tolist() if description else [""] * len(table)
    genes = {name: Gene(name, text) for name, text in zip(symbols, descriptions, strict=True)}
    for kind, column in columns.items():
        for name, cell in zip(symbols, table[column].tolist(), strict=True):
            if cell:
                _add(genes[name], kind, cell)
    if not any(gene.identifiers for gene in genes.values()):
        raise RegugraphError(f"{label(source)} has no gene with an identifier beside its symbol.")
    return [genes[name] for name in sorted(genes)]


def table_resolver(genes: list[Gene], names: Mapping[str, str] | None = None) -> Resolver:
    """A symbol outranks an id, an id an old symbol, and an old symbol an alias.

    Each leads to the gene's symbol, or to what `names` has for that symbol.
    """
    lookup: dict[str, str] = {}
    for kinds in (["aliases"], ["previous"], ["hgnc", "entrez", "ensembl"]):
        lookup |= _unambiguous(
            (text, gene.symbol)
            for gene in genes
            for kind in kinds
            for text in gene.identifiers.get(kind, ())
        )
    lookup |= _unambiguous((gene.symbol, gene.symbol) for gene in genes)
    if names:
        lookup = {text: names.get(symbol, symbol) for text, symbol in lookup.items()}
    return Resolver(dict(sorted(lookup.items())), species_of(gene.symbol for gene in genes))


def _current(table: pd.DataFrame, symbol: str, source: str) -> pd.DataFrame:
    """The rows that have a symbol in use."""
    symbols = table[symbol]
    gone = symbols.str.upper().isin(BLANKS) | symbols.str.contains("~withdrawn|///|\n")
    if symbols.eq("NA").sum() > 1:
        gone |= symbols.eq("NA")
    if status := find_column(table, "status"):
        gone |= table[status].str.contains("withdrawn|^w$", case=False)
    if gone.any():
        note(f"{source}: left out {counted(gone.sum(), 'row')} with no symbol, or a withdrawn one.")
    dated = symbols.map(lambda text: bool(symbols_of_date(text))).astype(bool)
    if dated.any():
        warn(f"{source}: left out symbols that are now dates: {listing(symbols[dated])}.")
    return table[~gone & ~dated]


def _add(gene: Gene, kind: str, cell: str) -> None:
    for part in _SEPARATOR.split(cell):
        # NA is an old symbol of XK, but in a user's file it is far more often a missing value.
        if part.upper() in BLANKS or part == "NA" or "\n" in part:
            continue
        if kind in ("previous", "aliases"):
            # A number would be taken for an Entrez id, and N or 8b for a viral protein.
            if not part.isdigit() and (kind == "previous" or len(part) > 2):
                gene.identifiers[kind].add(part)
            continue
        text = plain(part.removeprefix("Ensembl:"))
        if kind == "hgnc":
            gene.identifiers[kind].add(f"HGNC:{text}" if text.isdigit() else text)
        elif text.startswith("ENS") or (text.isdigit() and text != "0"):
            gene.identifiers["entrez" if text.isdigit() else "ensembl"].add(text)


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    lookup: dict[str, str] = {}
    for text, symbol in pairs:
        if lookup.setdefault(text.upper(), symbol) != symbol:
            lookup[text.upper()] = AMBIGUOUS
    return lookup
