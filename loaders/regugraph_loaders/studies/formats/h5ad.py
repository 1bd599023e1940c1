"""AnnData's h5ad: `X`, with `obs` as the sheet and `var` as the genes' annotation."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from regugraph_loaders.studies.matrix import Matrix, Values, as_values, check_size
from regugraph_loaders.tables.workbooks import as_text
from regugraph_messages import RegugraphError

HDF5 = b"\x89HDF"
_CELL_BARCODE = re.compile(r"[ACGT]{12}")


def read_h5ad(path: Path) -> Matrix:
    import h5py

    try:
        with h5py.File(path) as file:
            _refuse_other_files(path, file)
            (samples, sheet), (genes, annotations) = _frame(file["obs"]), _frame(file["var"])
            _refuse_cells(path, samples[:100], genes[:100])
            check_size(path.name, len(samples) * len(genes))
            values = _values(file["X"], (len(samples), len(genes)))
    except (OSError, KeyError, ValueError, TypeError, IndexError, RuntimeError) as error:
        raise RegugraphError(
            f"{path.name} cannot be read as AnnData with X, obs and var ({error}). If it is "
            "older than anndata 0.8, write it again."
        ) from None
    return Matrix(path.name, genes, samples, values.T, annotations, sheet)


def _refuse_other_files(path: Path, file: Any) -> None:
    """HDF5 can point into any file on the machine, which an uploaded one must not get to read."""
    import h5py

    def points_elsewhere(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name
        node = file[name]
        return (
            name if isinstance(node, h5py.Dataset) and (node.external or node.is_virtual) else None
        )

    if name := file.visititems_links(points_elsewhere):
        raise RegugraphError(f'{path.name} keeps "{name}" elsewhere. Write it as one plain file.')


def _refuse_cells(path: Path, *axes: list[str]) -> None:
    for names in axes:
        if 2 * sum(1 for name in names if _CELL_BARCODE.search(name)) > len(names):
            raise RegugraphError(
                f"{path.name} holds single cells ({names[0]}), and a study holds bulk samples. "
                "Sum each donor's cells first, for instance with scanpy.get.aggregate."
            )


def _frame(group: Any) -> tuple[list[str], pd.DataFrame]:
    columns = {name: _column(group[name]) for name in group.attrs["column-order"]}
    return _column(group[group.attrs["_index"]]), pd.DataFrame(columns, dtype=str)


def _column(node: Any) -> list[str]:
    encoding = node.attrs["encoding-type"]
    if encoding == "categorical":
        categories = [*_column(node["categories"]), ""]  # a missing value has the code -1
        return [categories[code] for code in node["codes"][()]]
    if encoding.startswith("nullable"):
        pairs = zip(_column(node["values"]), node["mask"][()], strict=True)
        return ["" if missing else text for text, missing in pairs]
    cells = node.asstr()[()] if encoding == "string-array" else node[()]
    return ["" if pd.isna(cell) else as_text(cell).strip() for cell in cells.tolist()]


def _values(node: Any, shape: tuple[int, int]) -> Values:
    kinds = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}
    if kind := kinds.get(node.attrs.get("encoding-type")):
        parts = (as_values(node["data"][()]), node["indices"][()], node["indptr"][()])
        packed = kind(parts, shape=shape)
        packed.check_format()
        return np.asarray(packed.toarray())
    if node.shape != shape:
        raise ValueError("X has another shape than obs and var")
    return np.asarray(node.astype(np.float32)[()])
