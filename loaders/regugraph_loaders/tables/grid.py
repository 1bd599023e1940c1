"""A large table as a stream: its first rows one by one, and the rest in blocks for Arrow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from regugraph_loaders.tables.files import File
from regugraph_loaders.tables.rows import Row, split_lines
from regugraph_loaders.tables.workbooks import workbook_rows

_BLOCK_CHARACTERS = 2 << 20
_BLOCK_ROWS = 500
_ROWS = pa.list_(pa.string())


@dataclass(frozen=True)
class Grid:
    """Cells as the file has them, neither stripped nor padded. `blocks` goes on from `rows`."""

    rows: Iterator[Row]
    blocks: Iterator[pa.ListArray]


def grid_of_workbook(path: Path) -> Grid:
    rows = workbook_rows(path)
    return Grid(rows, map(as_block, iter(lambda: list(islice(rows, _BLOCK_ROWS)), [])))


def grid_of_lines(path: File, lines: Iterator[str], separator: str) -> Grid:
    return Grid(split_lines(path, lines, separator), _blocks(path, lines, separator))


def as_block(rows: list[Row]) -> pa.ListArray:
    return pa.array(rows, _ROWS)


def _blocks(path: File, lines: Iterator[str], separator: str) -> Iterator[pa.ListArray]:
    # R quotes the row names and nothing else. Without those quotes, Arrow can split the line.
    quoted_name = re.compile(f'"([^"{separator}]*)"(?=[{separator}])')
    while block := _next_lines(lines):
        plain = [quoted_name.sub(r"\1", line, 1) if line[0] == '"' else line for line in block]
        if separator == " " or any('"' in line for line in plain):
            # No more rows than lines, so a cell that spans lines is never cut at a block's end.
            rows = split_lines(path, chain(block, lines), separator)
            yield as_block(list(islice(rows, len(block))))
        else:
            yield pc.split_pattern(pc.ascii_rtrim(pa.array(plain, pa.string()), "\n"), separator)


def _next_lines(lines: Iterator[str]) -> list[str]:
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= _BLOCK_CHARACTERS:
            break
    return block
