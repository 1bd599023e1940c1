"""Rows as a table: finding the header among titles and comments, and columns by their names."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from regugraph_loaders.tables.cells import fold
from regugraph_loaders.tables.files import File
from regugraph_loaders.tables.rows import Row, as_text, read_rows
from regugraph_messages import RegugraphError

Source = File | pd.DataFrame

HEAD_ROWS = 200


def label(source: Source) -> str:
    """What a message calls this input."""
    return "The table" if isinstance(source, pd.DataFrame) else Path(source).name


def read_table(
    source: Source, expect: Collection[str] = (), headerless: Sequence[str] = ()
) -> pd.DataFrame:
    """A table of stripped text, in which an empty cell is "" and `NA` is "NA".

    The header is the row that holds the most of the `expect`ed names. If no row holds one,
    the columns are named `headerless`; without that, the header is the first row as wide as the
    table. A column with no name, such as R's row names, is called `column 1` and so on.
    """
    if isinstance(source, pd.DataFrame):
        return _as_text(source)
    rows = list(read_rows(source))
    if not rows:
        raise RegugraphError(f"{label(source)} is empty.")
    named = _named_row(rows[:HEAD_ROWS], expect)
    start = _first_wide_row(rows[:HEAD_ROWS]) if named is None else named
    if named is None and headerless:
        return _frame(list(headerless), rows[start:])
    header, body = rows[start], rows[start + 1 :]
    if body and all(len(row) == len(header) + 1 for row in body[:HEAD_ROWS]):
        header = ["", *header]
    # Files that were joined end to end repeat their header.
    return _frame(header, [row for row in body if row != header])


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The table's own spelling of the first of `names` that it has, in any case and spacing."""
    spellings = {fold(column): column for column in reversed(table.columns)}
    return next((spellings[fold(name)] for name in names if fold(name) in spellings), None)


def is_comment(row: Row) -> bool:
    return row[0].startswith(("# ", "##", "```")) or (len(row) == 1 and row[0].startswith("#"))


def _named_row(rows: list[Row], expect: Collection[str]) -> int | None:
    wanted = {fold(name) for name in expect}
    narrowest = min(2, _usual_width(rows))

    def merit(index: int) -> tuple[bool, bool, int]:
        row = rows[index]
        found = len(wanted.intersection(map(fold, row))) if len(row) >= narrowest else 0
        return found > 0, not row[0].startswith("#"), found

    best = max(range(len(rows)), key=merit)
    return best if merit(best)[0] else None


def _first_wide_row(rows: list[Row]) -> int:
    usual = _usual_width(rows)
    needed = max(min(2, usual), (usual + 1) // 2)
    wide = (n for n, row in enumerate(rows) if len(row) >= needed and not is_comment(row))
    return next(wide, 0)


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for row in rows if not is_comment(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _frame(header: Row, body: list[Row]) -> pd.DataFrame:
    body = [row for row in body if not is_comment(row)]
    width = max(map(len, body), default=0)
    names = _distinct(header + [""] * (width - len(header)))
    padded = [row + [""] * (len(names) - len(row)) for row in body]
    return pd.DataFrame(padded, columns=names, dtype=str)


def _distinct(header: Row) -> Row:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.lstrip("#").split()) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True, names=frame.index.names[0] or "")
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    rows = [[as_text(cell).strip() for cell in row] for row in cells]
    return _frame([str(name) for name in frame.columns], [row for row in rows if any(row)])
