"""The network as a matrix over the genes that a study measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Vector
from regugraph_messages import RegugraphError, counted, listing

FEWEST_TARGETS = 5
SHARING = 0.2  # a target of 32 regulators says half as much of each as one with no other


@dataclass(frozen=True)
class Regulons:
    """Each regulator's measured targets: `signs` is regulators x genes, +1 or -1 at a target."""

    names: tuple[str, ...]
    genes: tuple[str, ...]
    signs: csr_array

    @cached_property
    def members(self) -> csr_array:
        """Regulators x genes, 1 at a target."""
        return abs(self.signs)

    @cached_property
    def connectivity(self) -> Vector:
        """The number of regulators that target each gene."""
        return np.bincount(self.signs.indices, minlength=len(self.genes)).astype(np.float32)

    @cached_property
    def weights(self) -> csr_array:
        """Regulators x genes, sign / connectivity^0.2 at a target."""
        weights = self.signs.copy()
        weights.data *= self.connectivity[weights.indices] ** -SHARING
        return weights

    @cached_property
    def background(self) -> Vector:
        """Each gene's size of weight, summed over its regulators."""
        return self.connectivity ** (1 - SHARING)

    def targets(self, regulator: int) -> Indices:
        """The rows of one regulator's targets."""
        start, stop = self.signs.indptr[regulator : regulator + 2]
        return np.asarray(self.signs.indices[start:stop])


def build_regulons(edges: pd.DataFrame, genes: pd.Index) -> Regulons:
    """The regulators with at least five targets among `genes`, in order of name.

    `edges` has one row a pair, with `regulator`, `target` and `sign`. An unknown sign counts as +1.
    """
    measured = edges.assign(column=genes.get_indexer(edges["target"])).query("column >= 0")
    sizes = measured.groupby("regulator", observed=True)["column"].transform("size")
    kept = measured[sizes >= FEWEST_TARGETS]
    if kept.empty:
        raise RegugraphError(
            f"No regulator has {FEWEST_TARGETS} measured targets: the network has "
            f"{counted(measured['target'].nunique(), 'target')} among the study's "
            f"{counted(len(genes), 'gene')} ({listing(genes, 3)}). Choose a network of the same "
            "species and identifiers, or a larger one, with --network."
        )
    rows, names = pd.factorize(kept["regulator"].astype(str), sort=True)
    signs = np.where(kept["sign"] < 0, -1, 1).astype(np.float32)
    cells = rows.astype(np.int32), kept["column"].to_numpy(np.int32)
    matrix = csr_array((signs, cells), shape=(len(names), len(genes)))
    return Regulons(tuple(names), tuple(genes), matrix)
