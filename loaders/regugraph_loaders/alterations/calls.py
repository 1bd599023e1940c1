"""Mutation (MAF) and discrete copy-number files, in the names that they use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_loaders.tables import (
    MISSING,
    Row,
    Source,
    find_column,
    fold,
    label,
    read_rows,
    read_table,
    to_numbers,
)
from regugraph_loaders.tables.headers import is_comment
from regugraph_messages import RegugraphError, counted, listing, note

SYMBOL, ENTREZ = ("hugo symbol", "gene symbol", "gene"), ("entrez gene id", "locus id")
BARCODE, SAMPLE = ("tumor sample barcode",), ("sample id", "sample")
CHANGE = ("hgvsp short", "protein change", "amino acid change")
_MUTATION_FACTS = ("variant classification", "mutation status", "sequence source")
_NOT_SAMPLES = {fold(name) for name in (*SYMBOL, *ENTREZ, "cytoband", "")}

# What cBioPortal leaves out too: changes outside a protein, and calls that are not mutations.
_SILENT = {"silent", "intron", "3utr", "5utr", "3flank", "5flank", "igr", "rna"}
_NOT_CALLED = {"loh", "wildtype", "none", "uncalled"}
EXOME_WIDE = {"wxs", "wes", "wgs", "wxswgs"}

AMPLIFIED, DELETED = "amplification", "deep deletion"
_ABSENT = 9
_CALLS = (-2, -1.5, -1, 0, 1, 2)  # cBioPortal takes -1.5 for a deep deletion


@dataclass(frozen=True)
class Mutations:
    """`events` has sample, gene and change. `seen` has sample and gene for silent ones too."""

    events: pd.DataFrame
    seen: pd.DataFrame
    exome_wide: set[str]


@dataclass(frozen=True)
class CopyNumbers:
    """`levels` is genes x samples, from -2 (deep deletion) to 2 (amplification)."""

    genes: list[str]
    samples: list[str]
    levels: NDArray[np.int8]

    @property
    def measured(self) -> NDArray[np.bool_]:
        return np.asarray(self.levels != _ABSENT)


def read_mutations(source: Source) -> Mutations:
    names = (*SYMBOL, *ENTREZ, *BARCODE, *SAMPLE, *CHANGE, *_MUTATION_FACTS)
    table = read_table(source, expect=names, only_expected=True)
    calls = pd.DataFrame({"sample": _text(table, *BARCODE, *SAMPLE), "gene": _genes(table)})
    if calls.empty or (calls["sample"] == "").any():
        raise RegugraphError(f"{label(source)} needs mutations, each with a Tumor_Sample_Barcode.")
    effect, status, method = (_text(table, name) for name in _MUTATION_FACTS)
    promoter = (_text(table, *SYMBOL) == "TERT") & (effect.map(fold) == "5flank")
    counts = (promoter | ~effect.map(fold).isin(_SILENT)) & ~status.map(fold).isin(_NOT_CALLED)
    if not counts.all():
        rows = counted((~counts).sum(), "row")
        note(f"{label(source)}: left out {rows} with a silent, non-coding or uncalled change.")
    protein = _text(table, *CHANGE)
    change = protein.mask(protein.str.lower().isin(MISSING), effect).replace("", "mutation")
    change = change.mask(status.map(fold) == "germline", change + " (germline)")
    wide = calls["sample"][method.map(fold).isin(EXOME_WIDE)]
    return Mutations(calls.assign(change=change)[counts], calls, set(wide))


def read_long_copy_numbers(source: Source) -> CopyNumbers:
    """A row for each gene and sample."""
    table = read_table(source, expect=(*SYMBOL, *ENTREZ, *SAMPLE, "value"), only_expected=True)
    rows, genes = pd.factorize(_genes(table))
    columns, samples = pd.factorize(_text(table, *SAMPLE))
    values = _levels(_text(table, "value").tolist(), {}, source)
    if not np.any(np.abs(values) < 2):
        raise RegugraphError(
            f"{label(source)} lists no gene as unchanged, so it does not say which were profiled. "
            "Give the full table of calls (data_cna.txt)."
        )
    levels = np.full((len(genes), len(samples)), _ABSENT, np.int8)
    # Of two rows for one gene and sample, the stronger call is written last.
    order = np.lexsort((values, np.abs(values) % _ABSENT, values != _ABSENT))
    levels[rows[order], columns[order]] = values[order]
    return CopyNumbers(genes.tolist(), samples.tolist(), levels)


def read_copy_numbers(source: Source) -> CopyNumbers:
    """A row for each gene and a column for each sample, streamed: there may be 25,000 rows."""
    gene_columns = {fold(name) for name in SYMBOL + ENTREZ}
    rows = dropwhile(
        lambda row: len(row) < 2 or gene_columns.isdisjoint(map(fold, row)), _rows(source)
    )
    header = next(rows)
    columns = [n for n, name in enumerate(header) if fold(name) not in _NOT_SAMPLES]
    named = [n for n, name in enumerate(header) if fold(name) in gene_columns]
    samples = [header[n] for n in columns]
    if repeated := sorted(pd.Index(samples)[pd.Index(samples).duplicated()]):
        raise RegugraphError(f"{label(source)} has two columns for {listing(repeated)}. Keep one.")
    labels, levels, known = [], [], dict[str, int]()
    for row in rows:
        if len(row) > len(header):
            raise RegugraphError(f'{label(source)} has more cells for "{row[0]}" than columns.')
        if row != header and not is_comment(row):
            row += [""] * (len(header) - len(row))
            labels.append([row[n] for n in named])
            levels.append(_levels([row[n] for n in columns], known, source))
    if not (samples and levels):
        raise RegugraphError(f"{label(source)} needs a row for each gene and a column per sample.")
    table = pd.DataFrame(labels, columns=[header[n] for n in named], dtype=str)
    genes = _genes(table.loc[:, ~table.columns.duplicated()])
    return CopyNumbers(genes.tolist(), samples, np.array(levels))


def _rows(source: Source) -> Iterator[Row]:
    if not isinstance(source, pd.DataFrame):
        return read_rows(source)
    table = read_table(source)
    return iter([table.columns.tolist(), *table.to_numpy().tolist()])


def _levels(cells: list[str], known: dict[str, int], source: Source) -> NDArray[np.int8]:
    """`known` remembers the few texts that have been read, so that each is parsed once."""
    for text in set(cells) - known.keys():
        [number] = to_numbers([text], f"{label(source)}, among its copy numbers,")
        if not (np.isnan(number) or number in _CALLS):
            raise RegugraphError(
                f'{label(source)} has "{text}" where a copy-number call from -2 to 2 belongs. '
                "Give the discrete calls (data_cna.txt), not log ratios or expression."
            )
        known[text] = _ABSENT if np.isnan(number) else int(np.floor(number))
    return np.array([known[cell] for cell in cells], np.int8)


def _text(table: pd.DataFrame, *names: str) -> pd.Series:
    column = find_column(table, *names)
    return table[column] if column else pd.Series("", index=table.index, dtype=str)


def _genes(table: pd.DataFrame) -> pd.Series:
    """`TP53|7157` where a row has both, so that a gene table can go by the id."""
    symbols = _text(table, *SYMBOL).replace("Unknown", "")
    ids = _text(table, *ENTREZ).str.extract(r"^([1-9]\d*)(?:\.0)?$", expand=False).fillna("")
    both = symbols.str.fullmatch(r"[^|\s]+") & (ids != "")
    return symbols.mask(symbols == "", ids).mask(both, symbols + "|" + ids)
