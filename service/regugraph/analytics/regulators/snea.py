"""Sub-Network Enrichment Analysis: the first paper's test of a regulator."""

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Matrix, Vector
from regugraph.analytics.regulators.profiles import by_block, ratio, weight_present
from regugraph.analytics.regulators.regulons import FEWEST_TARGETS, Regulons


def snea(regulons: Regulons, log_ratios: Matrix) -> Matrix:
    """Regulators x samples: the standard normal z of each regulator's test.

    The test is Mann-Whitney's, corrected for ties and continuity: a regulator's targets, each
    once, against a background that holds each gene once for each of its regulators. z is positive
    where the targets are higher. Missing genes are left out of both sides.
    """
    targeted = np.flatnonzero(regulons.connectivity)
    copies = regulons.connectivity[targeted].astype(np.float64)
    members = regulons.members[:, targeted].astype(np.float64)
    regulators_of = members.T.tocsr()
    # Each target ties with its own copies in the background.
    own_ties = (members * _joining(copies, 1)).tocsr()

    def test_block(block: Matrix) -> Matrix:
        samples = block.T.take(targeted, axis=1)
        present = ~np.isnan(samples)
        ranks, ties = np.empty(samples.shape), np.empty((len(samples), len(regulons.names)))
        for row, sample in enumerate(samples):
            ranks[row], ties[row] = _rank(sample, copies, regulators_of)
        return _standard_score(
            u=members @ ranks.T,
            targets=weight_present(members, present.T),
            background=np.where(present, copies, 0).sum(axis=1),
            ties=ties.T + weight_present(own_ties, present.T),
        )

    return by_block(test_block, log_ratios)


def _rank(sample: Vector, copies: Vector, regulators_of: csr_array) -> tuple[Vector, Vector]:
    """Each gene's share of U, and each regulator's tie term but for its targets' own copies.

    A gene's share is the background below it, and half of the background that equals it.
    """
    order = np.flatnonzero(~np.isnan(sample))
    order = order[np.argsort(sample[order])]
    bounds = np.flatnonzero(np.diff(sample[order], prepend=-np.inf, append=np.inf))
    below = np.concatenate([[0], np.cumsum(copies[order])])[bounds]
    genes, sizes = np.diff(bounds), np.diff(below)
    ranks = np.zeros(len(sample))
    ranks[order] = np.repeat(below[:-1] + sizes / 2, genes)
    shared = np.flatnonzero(genes > 1)
    tied = order[np.repeat(genes > 1, genes)]
    among_genes = _ties_among_genes(regulators_of[tied], copies[tied], genes[shared], sizes[shared])
    return ranks, _tie_term(sizes).sum() + among_genes


def _ties_among_genes(
    regulators_of: csr_array, copies: Vector, genes: Indices, sizes: Vector
) -> Vector:
    """What each regulator's targets add to the tie term because they equal other genes.

    The rows of `regulators_of` and `copies` are the tied genes: `genes[i]` of them in the i-th
    tie, which holds `sizes[i]` values of the background.
    """
    count = regulators_of.shape[1]
    row = np.repeat(np.arange(len(copies)), np.diff(regulators_of.indptr))
    tie = np.repeat(np.arange(len(genes)), genes)[row]
    pairs, targets = np.unique(tie * count + regulators_of.indices, return_counts=True)
    together = np.bincount(pairs % count, _joining(sizes[pairs // count], targets), count)
    alone = np.bincount(regulators_of.indices, _joining(copies, 1)[row], count)
    return np.asarray(together - alone, np.float64)


def _tie_term(size: Vector) -> Vector:
    return size * (size * size - 1)


def _joining(size: Vector, targets: Indices | int) -> Vector:
    """How much the tie term grows when `targets` values join a tie of `size`."""
    return _tie_term(size + targets) - _tie_term(size)


def _standard_score(u: Matrix, targets: Matrix, background: Vector, ties: Matrix) -> Matrix:
    total = targets + background
    variance = targets * background / 12 * (total + 1 - ratio(ties, total * (total - 1)))
    excess = u - targets * background / 2
    corrected = np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    return ratio(corrected, np.sqrt(np.maximum(variance, 0)) * (targets >= FEWEST_TARGETS))
