"""How well a partition of the samples comes back when some of them are left out.

Labels are integers from 0, and -1 stands for no subtype.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from regugraph.analytics.arrays import Indices, Mask, Vector

KEPT = 0.9


def subsample(samples: int, rng: np.random.Generator) -> Indices:
    """90% of the samples, without replacement, in their own order."""
    return np.sort(rng.permutation(samples)[: round(KEPT * samples)])


def subsamples(samples: int, repeats: int, seed: int) -> list[Indices]:
    """Draws that more repeats extend and never change."""
    rng = np.random.default_rng(seed)
    return [subsample(samples, rng) for _ in range(repeats)]


def recovery(original: Indices, refitted: Indices, k: int) -> tuple[Vector, Mask]:
    """How much of each of `k` subtypes a refit found again, and which samples stayed in theirs.

    Subtypes are paired one to one with the refit's, and score their pair's Jaccard index (after
    Hennig 2007). One that has no sample in the draw scores NaN.
    """
    shared = np.zeros((k, max(k, refitted.max() + 1)))
    placed = (original >= 0) & (refitted >= 0)
    np.add.at(shared, (original[placed], refitted[placed]), 1)
    sizes = np.bincount(original[original >= 0], minlength=k)
    jaccard = shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)
    subtypes, partners = linear_sum_assignment(jaccard, maximize=True)
    found = np.where(sizes > 0, jaccard[subtypes, partners], np.nan)
    return found, placed & (partners[original] == refitted)
