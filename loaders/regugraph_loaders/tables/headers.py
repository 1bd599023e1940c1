"""Rows as a table: finding the header among titles and comments, and columns by their names."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from regugraph_loaders.tables.cells import fold
from regugraph_loaders.tables.files import File
from regugraph_loaders.tables.rows import Row, read_rows
from regugraph_loaders.tables.workbooks import as_text
from regugraph_messages import RegugraphError

Source: TypeAlias = File | pd.DataFrame

HEAD_ROWS = 200
MAX_CELLS = 100_000_000


def label(source: Source) -> str:
    """What a message calls this input."""
    return "The table" if isinstance(source, pd.DataFrame) else Path(source).name


def read_table(
    source: Source,
    expect: Collection[str] = (),
    headerless: Sequence[str] = (),
    *,
    only_expected: bool = False,
) -> pd.DataFrame:
    """A table of stripped text, in which an empty cell is "" and `NA` is "NA".

    The header is the row that holds the most of the `expect`ed names. If no row holds one,
    the columns are named `headerless`; without that, the header is the first row as wide as the
    table. A column with no name, such as R's row names, is called `column 1` and so on.
    `only_expected` saves memory by keeping just the first two columns and the expected ones.
    """
    if isinstance(source, pd.DataFrame):
        return _as_text(source)
    rows = read_rows(source)
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise RegugraphError(f"{label(source)} is empty.")
    first = _first_wide_row(head)
    start, found = _named_row(head, expect)
    # One name further down is no header of a file that may have none: TF and T are genes too.
    if headerless and found < (1 if start == first else 2):
        return as_table(list(headerless), chain(head[first:], rows))
    start = start if found else first
    written, head = head[start], head[start + 1 :]
    short = bool(head) and all(len(row) == len(written) + 1 for row in head if not is_comment(row))
    header = ["", *written] if short else written
    # Files that were joined end to end repeat their header.
    body = (row for row in chain(head, rows) if row != written)
    if only_expected:
        wanted = set(map(fold, expect))
        kept = [n for n, name in enumerate(header) if n < 2 or fold(name) in wanted]
        header, body = [header[n] for n in kept], ([r[n] for n in kept if n < len(r)] for r in body)
    return as_table(header, body)


def as_table(header: Row, body: Iterable[Row]) -> pd.DataFrame:
    """Rows of any length under a header, as a table of text whose columns have distinct names."""
    # Tuples of text escape the garbage collector, which halves the time for a large table.
    rows = [tuple(row) for row in body if not is_comment(row)]
    width = max(len(header), max(map(len, rows), default=0))
    if width * len(rows) > MAX_CELLS:
        raise RegugraphError(f"A table is past the limit of {MAX_CELLS:,} cells.")
    names = distinct_names(header + [""] * (width - len(header)))
    columns = {
        name: [row[n] if n < len(row) else "" for row in rows] for n, name in enumerate(names)
    }
    return pd.DataFrame(columns, dtype=str)


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The table's own spelling of the first of `names` that it has, in any case and spacing."""
    spellings = {fold(column): column for column in reversed(table.columns)}
    return next((spellings[fold(name)] for name in names if fold(name) in spellings), None)


def is_comment(row: Row) -> bool:
    return row[0].startswith(("# ", "##", "```")) or (len(row) == 1 and row[0].startswith("#"))


def _named_row(rows: list[Row], expect: Collection[str]) -> tuple[int, int]:
    """The row with the most of the expected names, and their number."""
    wanted = {fold(name) for name in expect}
    narrowest = min(2, _usual_width(rows))

    def merit(index: int) -> tuple[bool, bool, int]:
        row = rows[index]
        found = len(wanted.intersection(map(fold, row))) if len(row) >= narrowest else 0
        return found > 0, not row[0].startswith("#"), found

    best = max(range(len(rows)), key=merit)
    return best, merit(best)[2]


def _first_wide_row(rows: list[Row]) -> int:
    usual = _usual_width(rows)
    needed = max(min(2, usual), (usual + 1) // 2)
    wide = (n for n, row in enumerate(rows) if len(row) >= needed and not is_comment(row))
    return next(wide, 0)


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for row in rows if not is_comment(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def distinct_names(header: Row) -> Row:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.lstrip("#").split()) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(
            allow_duplicates=True, names=[name or "" for name in frame.index.names]
        )
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    rows = [[as_text(cell).strip() for cell in row] for row in cells]
    return as_table([str(name) for name in frame.columns], [row for row in rows if any(row)])
