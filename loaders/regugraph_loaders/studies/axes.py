"""Which way round a matrix is, and which of its rows and columns are data."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from regugraph_loaders.studies.matrix import Matrix, Values, as_values, spread
from regugraph_loaders.studies.names import match_names
from regugraph_loaders.studies.sheets import Sheet
from regugraph_loaders.studies.vocabulary import (
    GENE_NAMING,
    SAMPLE_COLUMNS,
    is_about_samples,
    is_probe,
    is_summary,
)
from regugraph_loaders.tables import fold, to_numbers
from regugraph_loaders.tables.workbooks import as_text
from regugraph_messages import RegugraphError, counted, listing, note, warn

_ROWS_TO_JUDGE = 200
_ENSEMBL = re.compile(r"ENS[A-Z]*G\d{11}")
_EVERYDAY_GENES = {"ACTB", "GAPDH", "TP53", "MYC", "EGFR", "B2M", "STAT1", "JUN", "VIM", "A2M"}


def genes_in_rows(
    matrix: Matrix, sheet: Sheet | None, known: Sequence[Container[str]], group_column: str | None
) -> Matrix:
    """The matrix with a row for each gene and a column for each sample, and nothing else.

    `known` are collections of identifiers, which show on which side the genes are.
    """
    matrix = _with_named_samples(matrix, _named_samples(sheet, matrix.samples))
    if not matrix.samples:
        raise RegugraphError(
            f"{matrix.source} has no column of values, only {listing(matrix.annotations.columns)}. "
            "If one of them is a sample, rename it or list it in --samples. For the results of a "
            "test, use `regugraph load contrast`."
        )
    if _has_samples_in_rows(matrix, sheet, known):
        note(f"{matrix.source} has its samples in rows.")
        matrix = matrix.transposed()
    matrix = _only_genes(matrix, None if sheet else group_column)
    matrix = _only_samples(matrix, _named_samples(sheet, matrix.samples))
    if len(matrix.annotations.columns):
        note(f"{matrix.source}: annotation, not samples: {listing(matrix.annotations.columns)}.")
    _check_names(matrix)
    matrix = _without_empty_samples(_finite(matrix))
    size = f"{counted(len(matrix.identifiers), 'row')} by {counted(len(matrix.samples), 'sample')}"
    note(f"{matrix.source}: {size}.")
    return matrix


def _named_samples(sheet: Sheet | None, samples: list[str]) -> set[str]:
    """The names in the sheet's column of samples, which outrank what a heading looks like."""
    if sheet is None or sheet.positional:
        return set()
    columns = [set(cells) for _, cells in sheet.table.items()]
    best = max(columns, key=lambda cells: len(match_names(spread(samples), cells)), default=set())
    return best if not samples or match_names(samples, best) else set()


def _with_named_samples(matrix: Matrix, named: set[str]) -> Matrix:
    """A sample called `SD` or `Donor` was read as annotation."""
    found = [name for name in matrix.annotations.columns if name in named]
    if not found:
        return matrix
    columns = [to_numbers(matrix.annotations[n], f'{matrix.source}, column "{n}",') for n in found]
    samples = [*matrix.samples, *found]
    return replace(
        matrix,
        samples=samples,
        values=np.column_stack([matrix.values, *map(as_values, columns)]),
        annotations=matrix.annotations.drop(columns=found),
        sheet=matrix.sheet.reset_index(drop=True).reindex(range(len(samples)), fill_value=""),
    )


def _has_samples_in_rows(
    matrix: Matrix, sheet: Sheet | None, known: Sequence[Container[str]]
) -> bool:
    """The first kind of evidence that tells the two sides apart decides."""
    rows, columns = matrix.identifiers, matrix.samples
    if matrix.scale or matrix.platform:
        return False
    if sheet and (cells := sheet.cells):
        in_rows, in_columns = (_share_among(side, cells) for side in (rows, columns))
        if abs(in_rows - in_columns) > 0.5:
            return in_rows > in_columns
    in_rows, in_columns = _share_of_genes(rows, known), _share_of_genes(columns, known)
    if abs(in_rows - in_columns) > 0.3:
        return in_columns > in_rows
    in_rows, in_columns = (len(_EVERYDAY_GENES & set(map(str.upper, s))) for s in (rows, columns))
    if in_rows != in_columns:
        return in_columns > in_rows
    if fold(matrix.corner) in SAMPLE_COLUMNS:
        return len(columns) > len(rows)
    headed_as_genes = fold(matrix.corner) in GENE_NAMING - {"id", "name"}
    return not headed_as_genes and len(columns) > max(1_000, 10 * len(rows))


def _share_among(names: list[str], cells: set[str]) -> float:
    return len(match_names(spread(names), cells)) / max(1, len(spread(names)))


def _share_of_genes(names: list[str], known: Sequence[Container[str]]) -> float:
    def is_gene(name: str) -> bool:
        listed = any(name in some or name.upper() in some for some in known)
        return listed or is_probe(name) or bool(_ENSEMBL.match(name))

    # Samples called 1, 2, 3 are Entrez ids too, so a short side of numbers is no evidence.
    counts_numbers = len(names) > 500
    genes = [is_gene(name) and (counts_numbers or not name.isdigit()) for name in spread(names)]
    return sum(genes) / max(1, len(genes))


def _only_genes(matrix: Matrix, group_column: str | None) -> Matrix:
    names = matrix.identifiers
    asked = group_column and fold(group_column)
    about_samples = [
        n
        for n, name in enumerate(names)
        if is_about_samples(name) or (asked and fold(name) == asked)
    ]
    dropped = [n for n, name in enumerate(names) if is_summary(name)] + about_samples
    if dropped:
        note(f"{matrix.source}: not genes: {listing(names[n] for n in dropped)}.")
        sheet = {
            names[n]: ["" if np.isnan(v) else as_text(float(str(v))) for v in matrix.values[n]]
            for n in about_samples
        }
        matrix = replace(matrix, sheet=matrix.sheet.assign(**sheet))
        matrix = _take_rows(matrix, np.setdiff1d(np.arange(len(names)), dropped))
    return matrix


def _only_samples(matrix: Matrix, named: set[str]) -> Matrix:
    listed = match_names(matrix.samples, named)
    others = [
        n
        for n, name in enumerate(matrix.samples)
        if name not in listed and (is_summary(name) or _counts_rows(matrix.values[:, n]))
    ]
    if not others:
        return matrix
    note(f"{matrix.source}: not samples: {listing(matrix.samples[n] for n in others)}.")
    return _take_samples(matrix, np.setdiff1d(np.arange(len(matrix.samples)), others))


def _counts_rows(column: Values) -> bool:
    """Row numbers, which R and pandas leave in a table that was read and saved again."""

    # Rows may have been sorted or filtered since, but counts always have ties.
    def distinct_and_whole(part: Values) -> bool:
        return bool((part == np.floor(part)).all()) and len(np.unique(part)) == len(part)

    if len(column) < _ROWS_TO_JUDGE or not distinct_and_whole(column[:_ROWS_TO_JUDGE]):
        return False
    return distinct_and_whole(column) and bool(column.max() < 20 * len(column))


def _check_names(matrix: Matrix) -> None:
    if "" in matrix.samples:
        position = matrix.samples.index("") + 1
        raise RegugraphError(f"Sample number {position} of {matrix.source} has no name.")
    if repeated := [name for name, times in Counter(matrix.samples).items() if times > 1]:
        raise RegugraphError(
            f"{matrix.source} has several samples of the same name: {listing(repeated)}. "
            "Give each a name of its own."
        )


def _finite(matrix: Matrix) -> Matrix:
    infinite = np.isinf(matrix.values)
    if not infinite.any():
        return matrix
    warn(f"{matrix.source}: {counted(int(infinite.sum()), 'infinite value')} taken as missing.")
    return replace(matrix, values=np.where(infinite, np.float32("nan"), matrix.values))


def _without_empty_samples(matrix: Matrix) -> Matrix:
    values = matrix.values
    filled = (np.fmax.reduce(values, initial=0) > 0) | (np.fmin.reduce(values, initial=0) < 0)
    if not filled.any():
        raise RegugraphError(f"{matrix.source} has no values, or only zeros.")
    if filled.all():
        return matrix
    empty = [name for name, any_value in zip(matrix.samples, filled, strict=True) if not any_value]
    warn(f"{matrix.source}: left out for having no values, or only zeros: {listing(empty)}.")
    return _take_samples(matrix, np.flatnonzero(filled))


def _take_rows(matrix: Matrix, rows: np.ndarray) -> Matrix:
    annotations = matrix.annotations
    return replace(
        matrix,
        identifiers=[matrix.identifiers[n] for n in rows],
        values=matrix.values[rows],
        annotations=pd.DataFrame() if annotations.empty else annotations.iloc[rows],
    )


def _take_samples(matrix: Matrix, columns: np.ndarray) -> Matrix:
    return _take_rows(matrix.transposed(), columns).transposed()
