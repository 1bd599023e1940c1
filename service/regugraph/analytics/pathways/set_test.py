"""The robust test of a gene set: do its genes correlate with the class more than by chance?

With r a gene's correlation, the sum of r^2 finds many genes that each move a little, and the sum
of r^8 a few that move a lot, even where one technical factor swamps the first sum. The statistic
is the more extreme of the two, each on a log scale and against its own null mean and spread.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.parallel import each
from regugraph.analytics.pathways.permutations import Exchanges

TASK = "Testing the gene sets"
BATCH = 250
MOST_AT_ONCE = 10_000
SETTLED = 10
TIE = 1e-4  # single precision must not part two labellings that are each other's mirror image


@dataclass(frozen=True)
class _Sets:
    """Sets x genes, and their genes x samples, each of mean 0 and length 1.

    A missing value is a term that adds nothing, and `measured` says which those are, if any.
    """

    members: csr_array
    terms: Matrix
    measured: Mask | None

    @classmethod
    def of(cls, scores: Matrix, members: csr_array) -> "_Sets":
        genes = np.unique(members.indices)
        terms = scores[genes].astype(np.float32, copy=False)
        measured = ~np.isnan(terms)
        terms -= terms.mean(axis=1, keepdims=True, where=measured)
        terms[~measured] = 0
        terms /= np.sqrt(np.einsum("ij,ij->i", terms, terms))[:, None]
        own = members[:, genes].astype(np.float32)
        return cls(own, terms, None if measured.all() else measured)

    def log_sums(self, labels: Mask) -> Matrix:
        """Two powers x sets x labellings."""
        cases = labels.T.astype(np.float32)
        counted = np.ones_like(self.terms[:1]) if self.measured is None else self.measured
        in_case, in_all = counted @ cases, counted.sum(axis=1, keepdims=True, dtype=np.float32)
        scatter = in_case * (in_all - in_case) / in_all  # of the labels, where a gene is measured
        power = self.terms @ cases
        power *= power
        power /= np.where(scatter > 0, scatter, np.inf)
        squares = self.members @ power
        power *= power
        power *= power
        sums: Matrix = np.stack([squares, self.members @ power])
        return np.log(np.maximum(sums, np.finfo(np.float32).tiny))

    def matches(self, bars: Matrix, labels: Mask) -> Indices:
        """For each set, the labellings under which either of its sums reaches its bar."""
        matches: Indices = (self.log_sums(labels) >= bars).any(axis=0).sum(axis=1)
        return matches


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

    A set is settled once ten permutations have matched it (Besag and Clifford 1991), or when it
    would pass at `fdr` even with ten more. The others get further permutations, until the smallest
    p-value would survive the correction alone.
    """
    sets, labels = _Sets.of(scores, members), exchanges.draw(permutations, rng)
    [pilot] = each(sets.log_sums, [np.vstack([exchanges.truth, labels[:BATCH]])], TASK)
    centre, spread = pilot.mean(axis=2, keepdims=True), pilot.std(axis=2, keepdims=True) + TIE
    observed = ((pilot[:, :, :1] - centre) / spread).max(axis=0)
    bars = centre + observed * spread - TIE

    matched, drawn = np.ones((2, members.shape[0]))
    unsettled = np.arange(members.shape[0])
    while True:
        if every_labelling := len(labels) == exchanges.count - 1:
            matched[unsettled] = drawn[unsettled] = 1
        batches = [labels[at : at + BATCH] for at in range(0, len(labels), BATCH)]
        matches = each(partial(sets.matches, bars[:, unsettled]), batches, TASK)
        matched[unsettled] += np.sum(matches, axis=0)
        drawn[unsettled] += len(labels)
        in_doubt = benjamini_hochberg((matched + SETTLED) / drawn) >= fdr
        unsettled = np.flatnonzero(in_doubt & (matched <= SETTLED))
        if every_labelling or not len(unsettled) or drawn.max() >= 2 * len(drawn) / fdr:
            p: Vector = matched / drawn
            return p
        sets = _Sets.of(scores, members[unsettled])
        labels = exchanges.draw(min(int(drawn.max()), MOST_AT_ONCE), rng)
