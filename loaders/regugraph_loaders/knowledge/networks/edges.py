"""A network as a file gives it, before its names are resolved."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

EXPRESSION, PROMOTER_BINDING = "EXPRESSION", "PROMOTER_BINDING"


@dataclass(frozen=True)
class Network:
    """`edges` has regulator, target, relation, sign (+1, -1 or NaN) and pmids (text, `1;2`).

    `kinds` labels the names that are not genes: Complex, Family or Chemical. `members` gives the
    genes of complexes and families, and `tf` says that the regulators are transcription factors.
    """

    edges: pd.DataFrame
    kinds: Mapping[str, str] = field(default_factory=dict)
    members: Mapping[str, list[str]] = field(default_factory=dict)
    tf: bool = False


def edge_table(
    pairs: pd.DataFrame | Iterable[tuple[str, str]],
    *,
    relation: object = EXPRESSION,
    sign: object = np.nan,
    pmids: object = "",
) -> pd.DataFrame:
    """Edges from (regulator, target) pairs. Each other column is one value, or one for each."""
    if isinstance(pairs, pd.DataFrame):
        table = pairs.set_axis(["regulator", "target"], axis="columns")
    else:
        table = pd.DataFrame(list(pairs), columns=["regulator", "target"], dtype=str)
    return table.assign(relation=relation, sign=sign, pmids=pmids).astype({"sign": float})
