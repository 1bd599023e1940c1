"""What a worker process does for the API's queries."""

import io
import json
import zipfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Literal

import pandas as pd

import regugraph
from regugraph.views.text import as_json, as_tsv
from regugraph.web.notes import Note, collected
from regugraph_messages import RegugraphError

Format = Literal["json", "tsv"]


def table(call: Callable[[ModuleType], pd.DataFrame], format: Format, most_rows: int) -> bytes:
    """The answer to a call of the Python API: whole, or refused."""
    with collected() as notes:
        rows = call(regugraph)
    if len(rows) > most_rows:
        raise RegugraphError(
            f"That is {len(rows):,} rows, and the service sends at most {most_rows:,}. Narrow it "
            "with a filter, or take the study's export."
        )
    return encoded(rows, notes, format)


def encoded(rows: pd.DataFrame, notes: list[Note], format: Format) -> bytes:
    if format == "tsv":
        return as_tsv(rows).encode()
    said = json.dumps([vars(note) for note in notes])
    return f'{{"notes": {said}, "rows": {as_json(rows)}}}'.encode()


def require_database() -> None:
    regugraph.revision()


def report(study: str, links: tuple[tuple[str, str], ...] = ()) -> str:
    return _report(study, links, regugraph.revision())


def export(study: str) -> bytes:
    """The study's tables, networks and figures, as a zip archive."""
    archive = io.BytesIO()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "export"
        regugraph.export(study, folder)
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(folder.rglob("*")):
                zipped.write(path, path.relative_to(folder))
    return archive.getvalue()


@lru_cache(maxsize=4)
def _report(study: str, links: tuple[tuple[str, str], ...], revision: int | None) -> str:
    """It takes seconds to draw, and cannot change until something is published."""
    from regugraph.views.report import render_report  # matplotlib is slow to import

    return render_report(study, links=links)
