"""A matrix whose columns have types: a DataFrame, or a Parquet file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from regugraph_loaders.studies.formats.layout import find_layout
from regugraph_loaders.studies.matrix import Matrix, as_values, check_size
from regugraph_loaders.studies.vocabulary import NAMING
from regugraph_loaders.tables import fold, to_numbers
from regugraph_loaders.tables.headers import distinct_names
from regugraph_loaders.tables.rows import tidy
from regugraph_loaders.tables.workbooks import as_text
from regugraph_messages import RegugraphError

PARQUET = b"PAR1"
_INSPECTED_ROWS = 20


def read_parquet(path: Path) -> Matrix:
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            check_size(path.name, file.metadata.num_rows * file.metadata.num_columns)
            frame = file.read().to_pandas()
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise RegugraphError(f"{path.name} cannot be read as Parquet: {error}") from None
    return read_frame(path.name, frame)


def read_frame(source: str, frame: pd.DataFrame) -> Matrix:
    """The identifiers are the index, or a column where the index only counts the rows."""
    if frame.empty:
        raise RegugraphError(f"{source} is empty.")
    header = _texts(frame.columns)
    head = [_texts(row) for row in frame.head(_INSPECTED_ROWS).to_numpy(object)]
    indexed = not _counts_rows(frame, header)
    if indexed:
        name = as_text(frame.index.names[0] or "")
        labels = _texts(frame.index.get_level_values(0))
        header = [name if fold(name) in NAMING else "id", *header]
        head = [[label, *row] for label, row in zip(labels, head, strict=False)]
    layout = find_layout(header, head, source)

    def column(position: int) -> list[str]:
        return labels if indexed and not position else _texts(frame.iloc[:, position - indexed])

    names = distinct_names([header[n] for n in layout.annotations])
    return Matrix(
        source,
        identifiers=column(layout.identifier),
        samples=[header[n] for n in layout.values],
        values=_numbers(source, frame.iloc[:, [n - indexed for n in layout.values]]),
        annotations=pd.DataFrame(
            {name: column(n) for name, n in zip(names, layout.annotations, strict=True)}, dtype=str
        ),
        corner=header[layout.identifier],
    )


def _counts_rows(frame: pd.DataFrame, header: list[str]) -> bool:
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        return False
    return (
        frame.index.equals(pd.RangeIndex(len(frame)))
        or not NAMING.isdisjoint(map(fold, header))
        or not pd.api.types.is_numeric_dtype(frame.dtypes.iloc[0])
    )


def _texts(cells: pd.Index | pd.Series | np.ndarray) -> list[str]:
    missing = np.asarray(pd.isna(cells))
    return ["" if gap else tidy(as_text(cell)) for cell, gap in zip(cells, missing, strict=True)]


def _numbers(source: str, frame: pd.DataFrame) -> np.ndarray:
    if all(map(pd.api.types.is_numeric_dtype, set(frame.dtypes))):
        with np.errstate(over="ignore"):
            return np.asarray(frame.to_numpy(np.float32, na_value=np.nan))
    cells = _texts(frame.to_numpy(object).ravel())
    return as_values(to_numbers(cells, source)).reshape(frame.shape)
