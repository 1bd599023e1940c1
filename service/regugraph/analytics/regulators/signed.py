"""The signed score of a regulator."""

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.profiles import by_block, ratio, split_missing, weight_present
from regugraph.analytics.regulators.regulons import FEWEST_TARGETS, Regulons


def signed_scores(regulons: Regulons, log_ratios: Matrix) -> Matrix:
    """Regulators x samples: the sum over targets of sign x (log-ratio - m) / sqrt(targets).

    m is the sample's mean log-ratio, each gene counted once for each of its regulators. Missing
    genes are left out, and a regulator left with fewer than five targets gets NaN.
    """
    background = csr_array(regulons.connectivity[None, :])
    weights = background, regulons.signs, regulons.members
    everything = np.ones((len(regulons.genes), 1), bool)
    complete = [weight_present(rows, everything) for rows in weights]

    def score_block(block: Matrix) -> Matrix:
        terms, present = split_missing(np.ascontiguousarray(block))
        edges, net_sign, targets = (
            complete if present.all() else [weight_present(rows, present) for rows in weights]
        )
        deviation = regulons.signs @ terms - net_sign * ratio(background @ terms, edges)
        return ratio(deviation, np.sqrt(targets) * (targets >= FEWEST_TARGETS))

    return by_block(score_block, log_ratios)
