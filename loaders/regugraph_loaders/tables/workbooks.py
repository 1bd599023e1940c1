"""Excel and OpenDocument workbooks as rows of text."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from regugraph_loaders.tables.files import DAMAGE
from regugraph_messages import RegugraphError, listing, note

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_CELLS = 50_000_000
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def workbook_rows(path: Path) -> Iterator[list[str]]:
    """The cells of the largest visible sheet: the others tend to be covers and notes."""
    sheets = sorted(_filled_sheets(path), key=lambda sheet: -sheet.height * sheet.width)
    if len(sheets) > 1:
        others = listing(sheet.name for sheet in sheets[1:])
        note(f'{path.name}: read its largest sheet, "{sheets[0].name}", and not {others}.')
    for sheet in sheets[:1]:
        rows = sheet.to_python(skip_empty_area=False)
        # A group that is merged over several rows is the group of each.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
        margin = sheet.start[1] if sheet.start else 0
        yield from ([as_text(cell) for cell in row[margin:]] for row in rows)


def as_text(cell: object) -> str:
    """A typed cell as a spreadsheet shows it: 7157 and not 7157.0, a date as 2021-03-01."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)


def _filled_sheets(path: Path) -> list["CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_extent(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except (CalamineError, RuntimeError, *DAMAGE) as error:
        raise RegugraphError(f"{path.name} cannot be read as a workbook: {error}.") from None
    return [sheet for sheet in sheets if sheet.start]


def _check_extent(path: Path) -> None:
    """A sheet is read whole, so one stray cell in its far corner would fill the memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > MAX_CELLS:
                raise RegugraphError(
                    f"A sheet of {path.name} reaches to {(last[1] + last[2]).decode()}, past the "
                    f"limit of {MAX_CELLS:,} cells. Save the table as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**n) for n, letter in enumerate(reversed(letters)))
