"""Gene sets from GMT, GMX or a table of set and gene."""

import re
from collections import Counter

import pandas as pd

from regugraph_loaders.identifiers.spelling import is_accession, one_line, species_of
from regugraph_loaders.knowledge.gmt import GeneList, has_format, read_gmt, read_gmx
from regugraph_loaders.knowledge.pairs import first_rows, has_header, is_other_table
from regugraph_loaders.tables import File, Row, Source, find_column, label, read_table
from regugraph_messages import RegugraphError, listing, note

SET = (
    "set", "gene set", "gs name", "set name", "pathway", "pathway name", "term", "term name",
    "signature", "module", "source",
)  # fmt: skip
GENE = (
    "gene", "genes", "gene symbol", "symbol", "gene name", "target", "member", "members",
    "gene id", "entrez", "entrez id", "entrez gene", "ensembl gene",
)  # fmt: skip


def read_gene_lists(source: Source) -> list[GeneList]:
    """The sets of a file or DataFrame, each under a name of its own."""
    lists = _from_table(source) if isinstance(source, pd.DataFrame) else _from_file(source)
    if not lists:
        raise RegugraphError(f"{label(source)} holds no gene set with a gene in it.")
    return _named_apart(lists, label(source))


def _from_file(path: File) -> list[GeneList]:
    if has_format(path, ".gmx"):
        return read_gmx(path)
    if has_format(path, ".gmt"):
        return read_gmt(path)
    rows = first_rows(path)
    if not rows or has_header(rows, SET, GENE):
        return _from_table(path)
    if _is_ragged_text(rows):
        return read_gmt(path)
    if is_other_table(rows) or any(len(row) > 2 for row in rows):
        raise _unknown_layout(path)
    table = read_table(path, headerless=("first", "second"))
    first, second = table["first"], table["second"]
    swapped = _are_genes(first) and not _are_genes(second) and first.nunique() > second.nunique()
    return _grouped(second, first) if swapped else _grouped(first, second)


def _is_ragged_text(rows: list[Row]) -> bool:
    """GMT that was saved under another name, as a spreadsheet does."""
    widths = Counter(len(row) for row in rows)
    numbers = any(re.fullmatch(r"-?\d*[.,]\d+", cell) for row in rows for cell in row)
    return min(widths) > 2 and 2 * max(widths.values()) <= len(rows) and not numbers


def _from_table(source: Source) -> list[GeneList]:
    table = read_table(source, expect=SET + GENE)
    sets, genes = find_column(table, *SET), find_column(table, *GENE)
    if not (sets and genes):
        raise _unknown_layout(source)
    return _grouped(table[sets], table[genes])


def _unknown_layout(source: Source) -> RegugraphError:
    return RegugraphError(
        f"{label(source)} does not look like gene sets. Give a file that ends in .gmt or .gmx, "
        'or a table with the columns "set" and "gene".'
    )


def _are_genes(cells: pd.Series) -> bool:
    return species_of(cells) == "human" or all(map(is_accession, cells))


def _grouped(sets: pd.Series, genes: pd.Series) -> list[GeneList]:
    """A cell holds one gene, or a list of them."""
    if (nameless := genes[(sets == "") & (genes != "")]).size:
        raise RegugraphError(
            f"Some genes have no set beside them ({listing(nameless, 3)}). Name it on every row."
        )
    members: dict[str, list[str]] = {}
    for name, cell in zip(sets.tolist(), genes.tolist(), strict=True):
        members.setdefault(one_line(name), []).extend(filter(None, re.split(r"\s*[,;]\s*", cell)))
    return [GeneList(name, "", genes) for name, genes in members.items() if genes]


def _named_apart(lists: list[GeneList], source: str) -> list[GeneList]:
    """Reactome gives two pathways one name. Their descriptions, being ids, tell them apart."""
    distinct = {(each.name, frozenset(each.genes)): each for each in lists}.values()
    uses = Counter(each.name for each in distinct)
    named = [
        GeneList(
            f"{each.name} ({each.description})" if uses[each.name] > 1 else each.name,
            each.description,
            each.genes,
        )
        for each in distinct
    ]
    repeated = [name for name, count in uses.items() if count > 1]
    if len({each.name for each in named}) < len(named):
        raise RegugraphError(
            f"{source} has different sets under one name: {listing(repeated)}. Rename them."
        )
    if repeated:
        note(f"{source}: added the description to names used twice: {listing(repeated, 3)}.")
    return named
