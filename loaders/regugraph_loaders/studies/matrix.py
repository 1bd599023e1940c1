"""A matrix as its file has it: what every reader of a study's format returns."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_messages import RegugraphError

Scale = Literal["counts", "linear", "log", "beta"]
Values = NDArray[np.float32]

MAX_VALUES = 1_000_000_000


@dataclass(frozen=True)
class Matrix:
    """`values` is identifiers x samples, NaN where missing.

    `annotations` has a row of text for each identifier and `sheet` one for each sample, or no
    columns. `scale` and `platform` are set where the format states them. `corner` is the
    heading of the identifiers, and `clinical` the sheet that lies beside a cBioPortal matrix.
    """

    source: str
    identifiers: list[str]
    samples: list[str]
    values: Values
    annotations: pd.DataFrame = field(default_factory=pd.DataFrame)
    sheet: pd.DataFrame = field(default_factory=pd.DataFrame)
    scale: Scale | None = None
    platform: str | None = None
    corner: str = ""
    clinical: Path | None = None

    def transposed(self) -> "Matrix":
        return replace(
            self,
            identifiers=self.samples,
            samples=self.identifiers,
            values=self.values.T,
            annotations=self.sheet,
            sheet=self.annotations,
        )


def spread(names: list[str]) -> list[str]:
    """Enough of the names, taken evenly, to tell what kind they are."""
    return names[:: 1 + len(names) // 2_000]


def check_size(source: str, values: int) -> None:
    if values > MAX_VALUES:
        raise RegugraphError(f"{source} is past the limit of {MAX_VALUES:,} values.")


def as_values(numbers: NDArray[np.generic]) -> Values:
    """In single precision. A number too large for that becomes infinite, and so missing."""
    with np.errstate(over="ignore"):
        return numbers.astype(np.float32, copy=False)
