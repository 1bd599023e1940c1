"""The robust test of a gene set: do its genes correlate with the class more than by chance?

With r a gene's correlation, the sum of r^2 finds many genes that each move a little, and the sum
of r^8 a few that move a lot, even where one technical factor swamps the first sum. The statistic
is the more extreme of the two, as in the adaptive sum of powered scores (Pan et al. 2014).
"""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.parallel import each
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.pathways.permutations import Exchanges

BATCH = 250
MOST_AT_ONCE = 10_000
SETTLED = 10
TIE = 1e-7


def set_test(
    scores: Matrix,
    members: csr_array,
    exchanges: Exchanges,
    *,
    permutations: int,
    fdr: float,
    rng: np.random.Generator,
) -> Vector:
    """Each set's permutation p-value. `scores` is genes x samples, `members` sets x genes.

    A set is settled once ten permutations have matched it (Besag and Clifford 1991). The others
    get more, until they all pass at `fdr` or the smallest p would survive the correction alone.
    """
    labels = exchanges.draw(permutations, rng)
    pilot = _log_sums(scores, members, np.vstack([exchanges.truth, labels[:BATCH]]))
    centre, spread = pilot.mean(axis=2, keepdims=True), pilot.std(axis=2, keepdims=True) + TIE
    observed = ((pilot - centre) / spread)[:, :, :1].max(axis=0)
    # A labelling matches the true one when either of its sums reaches this bar.
    bars = centre + observed * spread - TIE

    matched, drawn = np.ones((2, members.shape[0]))
    unsettled = np.arange(members.shape[0])
    while True:
        if complete := len(labels) == exchanges.count - 1:
            matched[unsettled] = drawn[unsettled] = 1
        matched[unsettled] += _matches(scores, members[unsettled], bars[:, unsettled], labels)
        drawn[unsettled] += len(labels)
        p: Vector = matched / drawn
        unsettled = np.flatnonzero(matched <= SETTLED)
        all_pass = (benjamini_hochberg(p)[unsettled] < fdr).all()
        if complete or all_pass or drawn.max() >= 2 * len(p) / fdr:
            return p
        labels = exchanges.draw(min(int(drawn.max()), MOST_AT_ONCE), rng)


def _log_sums(scores: Matrix, members: csr_array, labels: Mask) -> Matrix:
    """Two powers x sets x labellings."""
    squares = class_moments(scores, labels).explained.T
    sums = np.stack([members @ squares, members @ np.square(np.square(squares))])
    return np.log(sums + 1e-100)


def _matches(scores: Matrix, members: csr_array, bars: Matrix, labels: Mask) -> Indices:
    genes = np.unique(members.indices)
    count = partial(_count_matches, scores[genes], members[:, genes], bars)
    batches = [labels[at : at + BATCH] for at in range(0, len(labels), BATCH)]
    matches: Indices = np.sum(each(count, batches, "Testing the gene sets"), axis=0)
    return matches


def _count_matches(scores: Matrix, members: csr_array, bars: Matrix, labels: Mask) -> Indices:
    matches: Indices = (_log_sums(scores, members, labels) >= bars).any(axis=0).sum(axis=1)
    return matches
