"""The signed score of a regulator."""

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.profiles import by_block, ratio, split_missing, weight_present
from regugraph.analytics.regulators.regulons import FEWEST_TARGETS, Regulons


def signed_scores(regulons: Regulons, log_ratios: Matrix) -> Matrix:
    """Regulators x samples: sum(w x (log-ratio - m)) / sqrt(sum(w^2)) over a regulator's targets.

    w is the edge's sign, less for a target that many regulators share. m is the sample's mean
    log-ratio over all the edges, weighted by |w|. Missing genes are left out, and a regulator
    left with fewer than five targets gets NaN.
    """
    background = csr_array(regulons.background[None, :])
    summands = background, regulons.weights, regulons.weights.power(2), regulons.members
    everything = np.ones((len(regulons.genes), 1), bool)
    complete = [weight_present(rows, everything) for rows in summands]

    def score_block(block: Matrix) -> Matrix:
        terms, present = split_missing(np.ascontiguousarray(block))
        total, weight, squares, targets = (
            complete if present.all() else [weight_present(rows, present) for rows in summands]
        )
        deviation = regulons.weights @ terms - weight * ratio(background @ terms, total)
        return ratio(deviation, np.sqrt(squares) * (targets >= FEWEST_TARGETS))

    return by_block(score_block, log_ratios)
