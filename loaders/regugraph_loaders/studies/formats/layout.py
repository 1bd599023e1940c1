"""Where the header, the identifiers and the values are in a table, judged from its first rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from regugraph_loaders.studies.vocabulary import (
    NAMING,
    SAMPLE_COLUMNS,
    SYMBOL_COLUMNS,
    annotation_columns,
    is_annotation,
)
from regugraph_loaders.tables import MISSING, Row, fold
from regugraph_loaders.tables.headers import HEAD_ROWS, is_comment
from regugraph_loaders.tables.rows import check_shape, tidy, trimmed
from regugraph_messages import RegugraphError

_HEAD_CELLS = 20_000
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
    at = _header_position(source, head, width)
    above = [row for row in head[:at] if len(trimmed(row)) >= width and not is_comment(row)]
    below = list(takewhile(_is_remark, head[at + 1 :]))
    body = head[at + 1 + len(below) :]
    if not body:
        raise RegugraphError(f"{source} has a header and no rows of numbers.")
    return Head(_aligned(source, trimmed(head[at]), body), above + below, body)


def find_layout(header: Row, body: Sequence[Row], source: str) -> Layout:
    """Columns of text, and those with an annotation's name, hold no values."""
    columns = [[row[n] for row in body if n < len(row) and row[n]] for n in range(len(header))]
    text = [n for n, cells in enumerate(columns) if _is_text(cells)]
    labels = sorted({*text, *annotation_columns(header)})
    identifier = _identifier_column(header, columns[0], text)
    if identifier is None:
        raise RegugraphError(
            f'{source} has no column of genes: its first, "{header[0]}", holds values.'
        )
    _refuse_other_tables(source, header, text)
    others = [n for n in labels if n != identifier]
    taken = {identifier, *others}
    # A first column with no name that does not identify the rows is a running number.
    values = [n for n, name in enumerate(header) if n not in taken and (name or (n and columns[n]))]
    if nameless := [n + 1 for n in values if not header[n]]:
        raise RegugraphError(f"Column {nameless[0]} of {source} has values and no name.")
    return Layout(header, identifier, others, values)


def _refuse_other_tables(source: str, header: Row, text: list[int]) -> None:
    names = {fold(header[n]) for n in text}
    if names & {*SAMPLE_COLUMNS, "tumorsamplebarcode"} and names & set(SYMBOL_COLUMNS):
        raise RegugraphError(
            f"{source} has a row for each pair of a gene and a sample, and a matrix has a column "
            "for each sample. Pivot it; or, for mutations and copy numbers, use "
            "`regugraph load alterations`."
        )


def _first_rows(source: str, rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    for row in islice(filter(trimmed, rows), HEAD_ROWS):
        check_shape(source, len(head), len(row))
        head.append([tidy(cell) for cell in row])
        if len(head) >= 20 and len(head) * len(row) > _HEAD_CELLS:
            break
    return head


def _header_position(source: str, head: list[Row], width: int) -> int:
    """Of the wide rows above the numbers, the one with the most different names."""
    wide = [n for n, row in enumerate(head) if 2 * len(trimmed(row)) >= width]
    first = next((n for n in wide if _holds_values(head[n], width)), None)
    if first is None:
        raise RegugraphError(
            f"{source} has no rows of numbers. A matrix has a row for each gene and a column for "
            "each sample, or the other way round."
        )
    above = [n for n in wide if n < first and len(trimmed(head[n])) >= width - 1]
    titled = not head[first][0] or fold(head[first][0]) in NAMING
    if titled or (not above and _has_numbers_for_names(head[first], head[-1])):
        above.append(first)  # some samples are called 1, 2, 3
    if not above:
        raise RegugraphError(
            f'{source} has no header above the row of "{head[first][0]}". If that row is the '
            'header, call the first column "gene".'
        )

    def merit(n: int) -> tuple[bool, bool, int, int]:
        names = {cell for cell in head[n][1:] if cell.casefold() not in MISSING}
        distinct = 2 * len(names) >= width - 1
        return distinct and not is_comment(head[n]), n < first, len(names), n

    return max(above, key=merit)


def _has_numbers(row: Row) -> bool:
    return any(map(_NUMBER_LIKE.fullmatch, row[1:]))


def _has_numbers_for_names(row: Row, data: Row) -> bool:
    """Whether a row's few or whole numbers set it apart from a row of data."""
    own, usual = ([cell for cell in r[1:] if _NUMBER_LIKE.fullmatch(cell)] for r in (row, data))
    words = sum(cell.casefold() not in MISSING for cell in row[1:]) - len(own)
    if not all(map(str.isdigit, own)) or len(set(own)) < len(own):
        return False
    return words > len(data) - 1 - len(usual) or not any(map(str.isdigit, usual))


def _holds_values(row: Row, width: int) -> bool:
    return 2 * len(trimmed(row)) > width and _has_numbers(row) and not is_comment(row)


def _is_remark(row: Row) -> bool:
    """A gene whose values are all missing is none."""
    has_text = any(cell.casefold() not in MISSING for cell in row[1:])
    return not _has_numbers(row) and (has_text or not row[0])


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
