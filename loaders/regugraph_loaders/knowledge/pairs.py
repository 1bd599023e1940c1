"""Tables of pairs, such as regulator and target, which come with a header or without one."""

import re
from collections.abc import Sequence
from itertools import islice

import pandas as pd

from regugraph_loaders.tables import Row, Source, fold, read_rows
from regugraph_loaders.tables.headers import HEAD_ROWS, is_comment

_HEADER_WORD = re.compile(
    r"(?:.*[\W_])?(?:id|name|symbol|gene|node|probe|protein|sample|source|target|column)s?"
    r"(?:[\W_].*|\d)?",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"-?\d*[.,]\d*[1-9]\d*(?:e-?\d+)?|-\d+", re.IGNORECASE)


def first_rows(source: Source) -> list[Row]:
    """Enough rows to tell the layout, without comments and one-cell titles."""
    if isinstance(source, pd.DataFrame):
        return [[str(name) for name in (*source.index.names, *source.columns) if name is not None]]
    rows = islice(read_rows(source), HEAD_ROWS)
    return [row for row in rows if len(row) > 1 and not is_comment(row)]


def has_header(rows: list[Row], first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one row names both columns. One name is not enough: TF and SET are genes, too."""
    firsts, seconds = set(map(fold, first)), set(map(fold, second))
    cells = ({fold(cell) for cell in row} for row in rows)
    return any(
        row & firsts and row & seconds and len(row & (firsts | seconds)) > 1 for row in cells
    )


def is_other_table(rows: list[Row]) -> bool:
    """Whether rows taken for bare pairs have a header of some other kind, or measurements."""
    named = any(_HEADER_WORD.fullmatch(cell) and not cell.isupper() for cell in rows[0][:2])
    alike = len(rows) > 1 and any(_HEADER_WORD.fullmatch(cell) for cell in rows[1][:2])
    # Counts have a row for each gene, where a regulator or a set has many.
    distinct = len({row[0] for row in rows}) == len(rows) > 9
    counts = distinct and all(row[1].isdigit() for row in rows[1:])
    return (named and not alike) or counts or any(_DECIMAL.fullmatch(row[1]) for row in rows)
