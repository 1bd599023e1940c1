"""A table as text: aligned for a terminal, tab-separated, or JSON."""

import json
import math
from types import NoneType
from typing import Any

import numpy as np
import pandas as pd

from regugraph_messages import counted, printable

MOST_ROWS = 60
WIDEST_CELL = 60
PLAIN_TYPES = {str, int, bool, NoneType}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows in JSON's own types, at full precision. A missing or infinite value is None."""
    names = [str(name) for name in table.columns]
    rows = table.to_numpy(object).tolist()
    return [dict(zip(names, map(_plain, row), strict=True)) for row in rows]


def as_json(table: pd.DataFrame) -> str:
    return json.dumps(as_records(table), ensure_ascii=False) + "\n"


def as_tsv(table: pd.DataFrame) -> str:
    """Every row. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    cells = flattened(table, _inert).rename(columns=_inert)
    return str(cells.to_csv(sep="\t", index=False, lineterminator="\n"))


def flattened(table: pd.DataFrame, text: Any = str) -> pd.DataFrame:
    """The table with each list joined by semicolons, and each text passed through `text`."""

    def cell(value: Any) -> Any:
        value = _plain(value)
        return text(_joined(value)) if isinstance(value, str | list | dict) else value

    cells = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]).columns:
        cells[name] = pd.Series(map(cell, table[name]), index=table.index, dtype=object)
    return cells


def as_columns(table: pd.DataFrame) -> str:
    """The first rows, rounded and aligned, and a last line if there are more."""
    if table.empty:
        return "(no rows)\n"
    columns = []
    for name, values in table.head(MOST_ROWS).items():
        cells = [printable(str(name)), *(brief(value) for value in values)]
        align = str.rjust if values.dtype.kind in "iuf" else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    if len(table) > MOST_ROWS:
        lines.append(f"... {counted(len(table), 'row')} in all; --format tsv prints every one.")
    return "\n".join(lines) + "\n"


def brief(value: Any) -> str:
    """One value, rounded or cut to fit a column."""
    value = _plain(value)
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}"
    text = printable(_joined(value))
    return text if len(text) <= WIDEST_CELL else text[: WIDEST_CELL - 3] + "..."


def _plain(value: Any) -> Any:
    if type(value) in PLAIN_TYPES:
        return value
    match value:
        case list() | tuple() | np.ndarray():
            return [item if type(item) in PLAIN_TYPES else _plain(item) for item in value]
        case np.generic():
            return _plain(value.item())
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {str(name): _plain(item) for name, item in value.items()}
        case bytes():
            return value.hex()
    return None if value is pd.NA or value is pd.NaT else str(value)


def _joined(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(map(_joined, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _inert(text: str) -> str:
    # A sign alone is a common group name, and no formula.
    return f"'{text}" if len(text) > 1 and text.startswith(FORMULA_STARTS) else text
