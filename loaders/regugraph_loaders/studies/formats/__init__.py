"""The formats of a matrix, one reader to each, told apart by their content."""

from dataclasses import replace
from itertools import chain, dropwhile, islice
from pathlib import Path

import pandas as pd

from regugraph_loaders.studies.formats import cbioportal, frames, gct, geo, h5ad, quantifications
from regugraph_loaders.studies.formats.delimited import read_delimited
from regugraph_loaders.studies.matrix import Matrix
from regugraph_loaders.tables import File, Source, open_bytes, read_lines
from regugraph_loaders.tables.files import is_workbook
from regugraph_loaders.tables.grid import Grid, grid_of_lines, grid_of_workbook
from regugraph_loaders.tables.rows import find_separator, trimmed

_TOP_ROWS = 3  # no more than the rows that every reader takes one by one


def read_matrix(source: Source, platform: str | None = None) -> Matrix:
    """Whatever holds a matrix. Its genes may still be in its columns, and summaries among them."""
    if isinstance(source, pd.DataFrame):
        return frames.read_frame("The matrix", source)
    path = Path(source)
    if path.is_dir():
        if cbioportal.is_cbioportal(path):
            matrix = read_matrix(cbioportal.expression_file(path))
            return replace(matrix, clinical=cbioportal.clinical_file(path, "sample"))
        return quantifications.read_folder(path)
    if is_workbook(path):
        return _read_grid(path, grid_of_workbook(path))
    with open_bytes(path) as content:
        magic = content.read(4)
    if magic == frames.PARQUET:
        return frames.read_parquet(path)
    if magic == h5ad.HDF5:
        return h5ad.read_h5ad(path)
    lines = dropwhile(str.isspace, read_lines(path))
    opening = next(lines, "")
    if geo.SERIES_MATRIX.match(opening):
        return geo.read_series_matrix(path)
    if geo.SOFT.match(opening):
        return geo.read_soft(path, platform)
    separator, rest = find_separator(chain([opening], lines))
    return _read_grid(path, grid_of_lines(path, rest, separator))


def first_line(path: File) -> str:
    """What a text file opens with, which tells most formats apart. A workbook has none."""
    return "" if is_workbook(path) else next(filter(str.strip, read_lines(path)), "")


def _read_grid(path: Path, grid: Grid) -> Matrix:
    top = list(islice(filter(trimmed, grid.rows), _TOP_ROWS))
    grid = Grid(chain(top, grid.rows), grid.blocks)
    if top and gct.GCT.match(top[0][0]):
        return gct.read_gct(path.name, grid)
    if top and quantifications.is_quantification([trimmed(row) for row in top]):
        return quantifications.read_quantifications(path.name, [path])
    return read_delimited(path.name, grid)
