"""Tables as the sheets of an Excel workbook."""

from collections.abc import Mapping
from datetime import datetime
from io import BytesIO

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from regugraph.views.text import as_records, flattened

MOST_ROWS = 100_000  # Excel holds ten times as many, but takes minutes to open them


def as_workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """Text is stored as text, so that no name becomes a formula, a link or a date."""
    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same tables, the same bytes
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, _write_text)
            sheet.write_row(0, 0, list(map(str, table.columns)), bold)
            for number, row in enumerate(as_records(flattened(table)), start=1):
                sheet.write_row(number, 0, row.values())
            sheet.freeze_panes(1, 0)
            sheet.autofit(320)
    return file.getvalue()


def _write_text(sheet: Worksheet, row: int, column: int, text: str, *style: object) -> int:
    # Past Excel's limit xlsxwriter would give up on the rest of the row.
    fitting = text if len(text) <= sheet.xls_strmax else f"{text[: sheet.xls_strmax - 1]}…"
    return int(sheet.write_string(row, column, fitting, *style))
