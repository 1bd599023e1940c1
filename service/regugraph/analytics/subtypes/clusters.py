"""Regulator clusters, whichever method found them: their direction and their names."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Matrix, Vector
from regugraph.analytics.regulators.profiles import (
    blocks,
    by_block,
    gene_means,
    gene_variances,
    ratio,
    split_missing,
    weight_present,
)
from regugraph.analytics.regulators.regulons import Regulons

MOST_CLUSTERS = 50
NAMED_REGULATORS = 3
NAME_SEPARATOR = "/"


@dataclass(frozen=True)
class GeneMap:
    """Activities as weighted sums of log-ratios: `weights` is clusters x genes.

    `centre` is the average patient. A sample's missing genes are taken to depart from it as its
    other genes do, so the sum over those is scaled up by the weight that is missing.
    """

    weights: csr_array
    centre: Vector

    def activities(self, regulons: Regulons, log_ratios: Matrix) -> Matrix:
        sizes = abs(self.weights)
        centre, known = split_missing(self.centre[:, None])
        average, whole = self.weights @ centre, weight_present(sizes, known)

        def block_activities(block: Matrix) -> Matrix:
            terms, present = split_missing(np.subtract(block, centre, order="C"))
            scale = ratio(whole, weight_present(sizes, present))
            return np.asarray(average + scale * (self.weights @ terms))

        return by_block(block_activities, log_ratios)


@dataclass(frozen=True)
class MedianSums:
    """The paper's activities: the sum over a cluster's `members` of median log-ratio x targets."""

    members: csr_array

    def activities(self, regulons: Regulons, log_ratios: Matrix) -> Matrix:
        def block_activities(block: Matrix) -> Matrix:
            k_values = np.zeros((len(regulons.names), block.shape[1]), np.float32)
            for regulator in self.members.indices:
                targets = regulons.targets(regulator)
                k_values[regulator] = _medians(block.T.take(targets, axis=1)) * len(targets)
            terms, present = split_missing(k_values)
            return np.where(weight_present(self.members, present) > 0, self.members @ terms, np.nan)

        return by_block(block_activities, log_ratios)


@dataclass(frozen=True)
class Clusters:
    """`membership` gives each regulator's cluster, or -1. `tree` joins those that have one.

    `scores` is how much each regulator's signed score rises with one SD of its cluster's activity.
    """

    names: tuple[str, ...]
    membership: Indices
    scores: Vector
    tree: Matrix
    measure: GeneMap | MedianSums


def member_matrix(membership: Indices, weights: Vector) -> csr_array:
    """Clusters x regulators, with each regulator's weight in the row of its cluster."""
    members = np.flatnonzero(membership >= 0)
    shape = membership.max() + 1, len(membership)
    return csr_array((weights[members], (membership[members], members)), shape=shape)


def slopes(features: Matrix, activities: Matrix) -> Matrix:
    """Features x clusters: each feature's change for one SD of each cluster's activity."""
    deviations = activities - gene_means(activities)[:, None]
    standard, _ = split_missing(ratio(deviations, np.sqrt(gene_variances(activities))[:, None]))
    means = gene_means(features)[:, None]
    products, squares = np.zeros((2, len(features), len(activities)))
    for block, predictors in zip(blocks(features), blocks(standard), strict=True):
        terms, present = split_missing(block - means)
        products += terms @ predictors.T
        squares += present @ np.square(predictors.T)
    return ratio(products, squares)


def member_scores(membership: Indices, signed: Matrix, activities: Matrix) -> Vector:
    """Each regulator's slope of signed score on its own cluster's activity; NaN outside all."""
    own = slopes(signed, activities)[np.arange(len(membership)), membership]
    return np.where(membership >= 0, own, np.nan)


def cluster_names(regulons: Regulons, membership: Indices, scores: Vector) -> tuple[str, ...]:
    """Each cluster's leading regulators: those whose signed score rises most with its activity."""
    order = np.argsort(-scores, kind="stable")
    names = []
    for cluster in range(membership.max() + 1):
        first, *others = order[membership[order] == cluster][:NAMED_REGULATORS]
        leaders = [first, *(other for other in others if scores[other] > 0)]
        names.append(NAME_SEPARATOR.join(regulons.names[leader] for leader in leaders))
    return tuple(names)


def _medians(rows: Matrix) -> Vector:
    """As `np.nanmedian` of each row, many times faster."""
    ordered = np.sort(rows, axis=1)  # missing values go last
    count, row = (~np.isnan(rows)).sum(axis=1), np.arange(len(rows))
    return np.asarray((ordered[row, (count - 1) // 2] + ordered[row, count // 2]) / 2)
