"""The activity of a set from its condition-responsive members (CORG, Lee et al. 2008).

The same two functions make pathways from genes, and pathway-sets from pathways.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix
from regugraph.analytics.pathways.moments import BLOCK_VALUES, Moments, class_moments
from regugraph.analytics.regulators.profiles import ratio

Statistic = Callable[[Moments], Matrix]


def activity(scores: Matrix, responsive: csr_array) -> Matrix:
    """Sets x samples: sum(z) / sqrt(k) over each set's k responsive rows of `scores`.

    Where some are missing, the mean of the others stands for the mean of all; where all are, the
    activity is missing too. Each sample's sums are its own, whatever is scored beside it.
    """
    used = np.unique(responsive.indices)
    block, responsive = scores[used].astype(np.float64), responsive[:, used]
    sums = responsive @ np.nan_to_num(block), responsive @ np.isfinite(block)
    return _scaled(*sums, np.diff(responsive.indptr)[:, None])


def responsive_members(
    scores: Matrix, members: csr_array, is_case: Mask, statistic: Statistic
) -> csr_array:
    """The subset of `members` (sets x rows) that tells the classes apart best, found greedily.

    A set's rows are ordered by `statistic`, in the direction of their mean. They join one by
    one, until the first that does not raise the activity's absolute statistic.
    """
    t = statistic(class_moments(scores, is_case))
    sizes = np.diff(members.indptr)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    directions = np.where(members @ t < 0, -1, 1)
    ordered = members.indices[np.lexsort((-directions[owners] * t[members.indices], owners))]

    taken = np.zeros(len(sizes), dtype=int)
    step = max(1, BLOCK_VALUES // len(is_case))
    for at in range(0, len(sizes), step):
        starts, limits = members.indptr[:-1][at : at + step], sizes[at : at + step]
        taken[at : at + step] = _grow(scores, ordered, starts, limits, is_case, statistic)
    kept = np.arange(len(ordered)) - members.indptr[owners] < taken[owners]
    return csr_array((np.ones(kept.sum()), (owners[kept], ordered[kept])), shape=members.shape)


def _grow(
    scores: Matrix,
    ordered: Indices,
    starts: Indices,
    sizes: Indices,
    is_case: Mask,
    statistic: Statistic,
) -> Indices:
    """How many members each set takes. All the sets that still grow take their step together."""
    taken = np.zeros(len(sizes), dtype=int)
    growing = np.arange(len(sizes))
    best = np.full(len(sizes), -1.0)
    totals, counts = np.zeros((2, len(sizes), len(is_case)))
    for size in range(1, sizes.max() + 1):
        joining = scores[ordered[starts[growing] + size - 1]]
        totals += np.nan_to_num(joining)
        counts += np.isfinite(joining)
        t = np.abs(statistic(class_moments(_scaled(totals, counts, size), is_case)))
        taken[growing[t > best]] = size
        more = (t > best) & (sizes[growing] > size)
        if not more.any():
            break
        growing, best, totals, counts = growing[more], t[more], totals[more], counts[more]
    return taken


def _scaled(totals: Matrix, counts: Matrix, size: Indices | int) -> Matrix:
    return ratio(totals * np.sqrt(size), counts)
