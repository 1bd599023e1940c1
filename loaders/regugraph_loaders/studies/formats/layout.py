"""Where the header, the identifiers and the values are in a table, judged from its first rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from regugraph_loaders.studies.vocabulary import NAMING, is_annotation
from regugraph_loaders.tables import MISSING, Row, fold
from regugraph_loaders.tables.headers import HEAD_ROWS, is_comment
from regugraph_loaders.tables.rows import check_shape, tidy, trimmed
from regugraph_messages import RegugraphError

_HEAD_CELLS = 100_000
_NUMBER_LIKE = re.compile(r"[-+(\N{MINUS SIGN}]?([.,]?\d[\d.,'\s]*(e[-+]?\d+)?|inf)[-)]?", re.I)
_WHOLE = re.compile(r"\d+([.,]0+)?")


@dataclass(frozen=True)
class Layout:
    """Positions in `header`: the column of identifiers, those of other text, those of values."""

    header: Row
    identifier: int
    annotations: list[int]
    values: list[int]


@dataclass(frozen=True)
class Head:
    """The top of a table. `remarks` are rows of text beside the header, such as groups or units."""

    header: Row
    remarks: list[Row]
    body: list[Row]


def read_head(source: str, rows: Iterator[Row]) -> Head:
    """Take the first rows off the stream, and tell the header from titles above and data below."""
    head = _first_rows(source, rows)
    if not head:
        raise RegugraphError(f"{source} is empty.")
    width = max(len(trimmed(row)) for row in head[-5:])
    first = next((n for n, row in enumerate(head) if _holds_values(row, width)), None)
    if first is None:
        raise RegugraphError(
            f"{source} has no rows of numbers. A matrix has a row for each gene and a column for "
            "each sample, or the other way round."
        )
    if not head[first][0] or fold(head[first][0]) in NAMING:
        first += not _has_named_header(head[:first], width)  # samples called 1, 2, 3
    body = head[first:]
    above = [row for row in head[:first] if len(trimmed(row)) >= max(width - 1, width / 2)]
    if not above or not body:
        lacking = "header that names every column" if body else "rows of numbers"
        raise RegugraphError(f'{source} has no {lacking}. It starts with "{head[0][0][:40]}".')
    header = max(reversed(above), key=lambda row: (not is_comment(row), len(set(row) - {""})))
    remarks = [row for row in above if row is not header and not is_comment(row)]
    return Head(_aligned(source, trimmed(header), body), remarks, body)


def find_layout(header: Row, body: Sequence[Row], source: str) -> Layout:
    """Columns of text, and those with an annotation's name, hold no values."""
    columns = [[row[n] for row in body if n < len(row) and row[n]] for n in range(len(header))]
    text = [n for n, cells in enumerate(columns) if _is_text(cells)]
    labels = sorted({*text, *(n for n, name in enumerate(header) if is_annotation(name))})
    identifier = _identifier_column(header, columns[0], text)
    if identifier is None:
        raise RegugraphError(
            f'{source} has no column of genes: its first, "{header[0]}", holds values.'
        )
    others = [n for n in labels if n != identifier]
    taken = {identifier, *others}
    # A first column with no name that does not identify the rows is a running number.
    values = [n for n, name in enumerate(header) if n not in taken and (name or (n and columns[n]))]
    if nameless := [n + 1 for n in values if not header[n]]:
        raise RegugraphError(f"Column {nameless[0]} of {source} has values and no name.")
    return Layout(header, identifier, others, values)


def _first_rows(source: str, rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    for row in islice(filter(trimmed, rows), HEAD_ROWS):
        check_shape(source, len(head), len(row))
        head.append([tidy(cell) for cell in row])
        if len(head) >= 20 and len(head) * len(row) > _HEAD_CELLS:
            break
    return head


def _holds_values(row: Row, width: int) -> bool:
    numbers = sum(1 for cell in row[1:] if _NUMBER_LIKE.fullmatch(cell))
    blanks = sum(1 for cell in row[1:width] if cell.casefold() in MISSING)
    if is_comment(row) or len(row) < width - 1 or (fold(row[0]) in NAMING and numbers < width / 2):
        return False
    return numbers > 0 or (blanks == width - 1 and any(cell.isalpha() for cell in row[1:]))


def _has_named_header(rows: list[Row], width: int) -> bool:
    return any(len(set(trimmed(row))) >= width for row in rows)


def _aligned(source: str, header: Row, body: list[Row]) -> Row:
    """R leaves out the name of the first column, so that its header is one cell short."""
    shorter = sum(len(trimmed(row)) == len(header) + 1 for row in body)
    if 2 * shorter <= len(body):
        return header
    if not header[0] or fold(header[0]) in NAMING:
        if all(row[0].isdigit() for row in body) and _is_text([row[1] for row in body if row[1:]]):
            return ["", *header]
        raise RegugraphError(f"The rows of {source} have one more cell than its header has names.")
    return ["", *header]


def _is_text(cells: list[str]) -> bool:
    present = [cell for cell in cells[:40] if cell.casefold() not in MISSING]
    return 2 * sum(1 for cell in present if not _NUMBER_LIKE.fullmatch(cell)) > len(present)


def _identifier_column(header: Row, first: list[str], text: list[int]) -> int | None:
    named = [n for n, name in enumerate(header) if fold(name) in NAMING]
    if 0 in named or (0 in text and not (named and is_annotation(header[0]))):
        return 0
    if named:
        return named[0]
    whole = all(_WHOLE.fullmatch(cell) for cell in first)
    running = whole and first[:3] in (["0", "1", "2"], ["1", "2", "3"])
    if text and (running or not whole or header[0]):
        return text[0]
    # Entrez ids are whole numbers too, but unlike counts they are all different.
    return 0 if whole and len(set(first)) >= 0.95 * len(first) else None
