"""A matrix in a text table or a workbook, read block by block."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regugraph_loaders.studies.formats.layout import Head, Layout, find_layout, read_head
from regugraph_loaders.studies.matrix import Matrix, Values, as_values, check_size
from regugraph_loaders.tables import Row, fold, to_numbers
from regugraph_loaders.tables.cells import NotANumberError
from regugraph_loaders.tables.grid import Grid, as_block
from regugraph_loaders.tables.headers import distinct_names, is_comment
from regugraph_loaders.tables.rows import check_shape, tidy, trimmed
from regugraph_messages import RegugraphError

_INSPECTED_CELLS = 2_000
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_FEATURE_COUNTS = ["geneid", "chr", "start", "end", "strand", "length"]
_ALIGNMENT = re.compile(r"([._]?(Aligned|sortedByCoord|sorted|out|markdup))*\.(bam|sam|cram)$")


def read_delimited(source: str, grid: Grid) -> Matrix:
    head = read_head(source, grid.rows)
    layout = find_layout(head.header, head.body, source)
    matrix = read_body(source, layout, _joined(head.body, grid.blocks))
    if [fold(name) for name in head.header[:6]] == _FEATURE_COUNTS:
        return replace(matrix, samples=_without_paths(matrix.samples), scale="counts")
    return replace(matrix, sheet=_remarks(head, layout))


def read_body(source: str, layout: Layout, blocks: Iterable[pa.ListArray]) -> Matrix:
    """The rows under a header whose layout is known."""
    text_columns = [layout.identifier, *layout.annotations]
    texts: list[list[str]] = [[] for _ in text_columns]
    parts: list[Future[Values]] = []
    # Arrow lets go of the interpreter, so one block is turned to numbers while the next is read.
    with ThreadPoolExecutor(1) as worker:
        for block in blocks:
            cells, starts = _cells(source, layout, block)
            for column, position in zip(texts, text_columns, strict=True):
                column.extend(map(tidy, cells.take(starts + position).to_pylist()))
            check_shape(source, len(texts[0]), len(layout.header))
            check_size(source, len(texts[0]) * len(layout.values))
            if parts:
                parts[-1].result()
            parts.append(worker.submit(_values, source, layout, cells, starts))
    by_sample = np.empty((len(texts[0]), len(layout.values)), np.float32, order="F")
    np.concatenate([by_sample[:0], *(part.result() for part in parts)], out=by_sample)
    names = distinct_names([layout.header[n] for n in layout.annotations])
    return Matrix(
        source,
        identifiers=texts[0],
        samples=[layout.header[n] for n in layout.values],
        values=by_sample,
        annotations=pd.DataFrame(dict(zip(names, texts[1:], strict=True)), dtype=str),
        corner=layout.header[layout.identifier],
    )


def _joined(head: list[Row], blocks: Iterator[pa.ListArray]) -> Iterator[pa.ListArray]:
    """The first rows go with the next block, which may be what shows how commas are meant."""
    return chain([pa.concat_arrays([as_block(head), next(blocks, as_block([]))])], blocks)


def _cells(source: str, layout: Layout, block: pa.ListArray) -> tuple[pa.Array, np.ndarray]:
    """All the cells of a block, and where among them each row of data starts."""
    cells, lengths = block.flatten(), block.value_lengths().to_numpy()
    starts = np.cumsum(lengths) - lengths
    width = len(layout.header)
    first = cells.take(starts[lengths > 0])
    ordinary = lengths == width
    ordinary[lengths > 0] &= ~pc.match_substring_regex(first, r"^\s*($|#|```)").to_numpy(False)
    for position in np.flatnonzero(~ordinary):
        ordinary[position] = _is_data(source, layout, block[position].as_py())
    return cells, starts[ordinary]


def _is_data(source: str, layout: Layout, row: Row) -> bool:
    filled = trimmed([tidy(cell) for cell in row])
    if not filled or is_comment(filled) or (len(filled) == 1 and " " in filled[0]):
        return False
    if len(filled) <= len(layout.header) <= len(row):
        return True
    raise RegugraphError(
        f'In {source}, the row of "{row[0][:40]}" has {len(row):,} cells, and the header has '
        f"{len(layout.header):,}. The file may be cut short, or a cell may hold a separator."
    )


def _values(source: str, layout: Layout, cells: pa.Array, starts: np.ndarray) -> Values:
    positions = starts[:, None] + np.array(layout.values, int)
    texts = cells.take(positions.ravel())
    try:
        _refuse_thousands_points(texts[:_INSPECTED_CELLS].to_pylist())
        numbers = to_numbers(texts, source)
    except NotANumberError as error:
        row, column = divmod(error.position, len(layout.values))
        identifier = cells[int(starts[row]) + layout.identifier].as_py()
        where = f'{source}, row "{identifier}", column "{layout.header[layout.values[column]]}",'
        raise NotANumberError(where, error.text, error.position, error.cause) from None
    return np.asfortranarray(as_values(numbers).reshape(positions.shape))


def _refuse_thousands_points(cells: list[str]) -> None:
    """Counts written as 987 and 1.234 would pass for numbers, with the largest the smallest."""
    pointed = [n for n, cell in enumerate(cells) if "." in cell]
    whole = [len(cell) for cell in cells if cell.isdigit()]
    among_counts = len(whole) > len(cells) / 5 and max(whole) == 3
    if among_counts and pointed and all(_THOUSANDS.fullmatch(cells[n]) for n in pointed):
        cause = "may have a decimal or a thousands point: save the numbers without grouping"
        raise NotANumberError("", cells[pointed[0]], pointed[0], cause)


def _remarks(head: Head, layout: Layout) -> pd.DataFrame:
    """A named row of text beside the header, such as `group`, describes the samples."""
    rows = [row for row in head.remarks if len(row) >= len(layout.header) and row[0]]
    return pd.DataFrame({row[0]: [row[n] for n in layout.values] for row in rows}, dtype=str)


def _without_paths(alignments: list[str]) -> list[str]:
    """featureCounts heads each column with the path of an alignment."""
    paths = [PureWindowsPath(alignment) for alignment in alignments]
    for names in ([_ALIGNMENT.sub("", p.name) for p in paths], [p.parent.name for p in paths]):
        if all(names) and len(set(names)) == len(names):
            return names
    return alignments
