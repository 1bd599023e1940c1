"""A delimited text file or a workbook as rows of text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from regugraph_loaders.tables.files import MAX_LINE_CHARACTERS, File, is_workbook, read_lines
from regugraph_loaders.tables.workbooks import workbook_rows
from regugraph_messages import RegugraphError

Row = list[str]

MAX_ROWS = 20_000_000
MAX_COLUMNS = 1_000_000
_INSPECTED_LINES = 60
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])')

csv.field_size_limit(MAX_LINE_CHARACTERS)


def read_rows(path: File) -> Iterator[Row]:
    """The rows that hold anything, with cells stripped and empty cells at the end left off."""
    if is_workbook(path):
        return tidy_rows(path, workbook_rows(Path(path)))
    separator, lines = find_separator(read_lines(path))
    return tidy_rows(path, split_lines(path, lines, separator))


def tidy_rows(path: File, rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in enumerate(rows, start=1):
        check_shape(path, number, len(cells))
        if row := trimmed([cell.strip() if cell.isascii() else tidy(cell) for cell in cells]):
            yield row


def trimmed(row: Row) -> Row:
    """Without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def tidy(cell: str) -> str:
    """Without stray spaces, and with accents as one character whichever system saved them."""
    return unicodedata.normalize("NFC", cell.strip())


def check_shape(path: File, rows: int, columns: int) -> None:
    for size, limit, what in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if size > limit:
            raise RegugraphError(f"{Path(path).name} is past the limit of {limit:,} {what}.")


def find_separator(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """What separates the cells, and the lines again."""
    head = list(islice(lines, _INSPECTED_LINES))
    body = [line for line in head if line.strip() and not line.startswith("#")] or head
    return _best_separator(body), chain(head, lines)


def split_lines(path: File, lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    last: Row = []
    try:
        for last in reader:
            yield last
    except csv.Error:
        place = f'after the row of "{last[0][:40]}"' if last else "near the top"
        raise RegugraphError(
            f"{Path(path).name} has a quotation mark that is not closed at the end of its cell, "
            f"{place}. Close it or remove it."
        ) from None


def _best_separator(lines: list[str]) -> str:
    """Tabs if most lines have one; else the mark that gives most lines the same width."""
    lines = _QUOTED.sub("x", "".join(lines)).split("\n")
    lines = [line for line in lines if line.strip()]
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"
    # On a tie the earlier wins: commas between semicolons are decimal commas.
    best = max("\t;,|", key=lambda mark: _agreement(line.count(mark) for line in lines))
    if 2 * sum(best in line for line in lines) >= len(lines):
        return best
    return " " if 2 * _agreement(len(line.split()) - 1 for line in lines) > len(lines) else best


def _agreement(separators: Iterable[int]) -> int:
    """How many lines have the same number of separators, other than none."""
    return max(Counter(filter(None, separators)).values(), default=0)
