"""Subtypes as centres in a space of activities, and each sample's place among them."""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Indices, Matrix, Vector
from regugraph.analytics.regulators.profiles import gene_means, split_missing
from regugraph.analytics.subtypes.gene_weights import COMPONENTS
from regugraph.analytics.subtypes.mixture import damp, fit_mixture
from regugraph.analytics.subtypes.ward import correlation_coordinates, cut_tree, ward_tree


@dataclass(frozen=True)
class Components:
    """The default's space: the activities' leading principal components, damped."""

    centre: Vector
    axes: Matrix

    @classmethod
    def of(cls, activities: Matrix, at_least: int = 0) -> "Components":
        centre = gene_means(activities).astype(np.float64)
        deviations, _ = split_missing(activities.T - centre)
        axes = np.linalg.svd(deviations, full_matrices=False)[2]
        return cls(centre, axes[: min(max(COMPONENTS, at_least), max(len(deviations) - 2, 2))])

    def components(self, activities: Matrix) -> Matrix:
        return _products(split_missing(activities.T - self.centre)[0], self.axes)

    def points(self, activities: Matrix) -> Matrix:
        return damp(self.components(activities))


@dataclass(frozen=True)
class Correlation:
    """The paper's space, where distance is 1 - Pearson's r between two samples' activities."""

    def points(self, activities: Matrix) -> Matrix:
        return correlation_coordinates(activities)


Space = Components | Correlation


@dataclass(frozen=True)
class Partition:
    """A sample belongs to the nearest of `centres`, by `precision`, with `shares` as priors."""

    space: Space
    centres: Matrix
    precision: Matrix
    shares: Vector

    def closeness(self, activities: Matrix) -> Matrix:
        """Samples x subtypes: the log-posterior, but for a constant in each sample."""
        pulls = _products(self.centres, self.precision)
        offsets = np.log(self.shares) - (pulls * self.centres).sum(axis=1) / 2
        return np.asarray(_products(self.space.points(activities), pulls) + offsets)

    def nearest(self, activities: Matrix) -> Indices:
        return np.asarray(self.closeness(activities).argmax(axis=1))

    def margins(self, activities: Matrix, labels: Indices) -> Vector:
        """0 on the border with the nearest rival subtype, 1 at the subtype's centre or beyond.

        Negative for a sample that Ward's tree, or its diagnosis, put on the far side of a border.
        """
        closeness = self.closeness(activities)
        lead = np.take_along_axis(closeness, labels[:, None], axis=1) - closeness
        apart = self.centres[:, None] - self.centres
        reach = np.einsum("abi,ij,abj->ab", apart, self.precision, apart)[labels] / 2
        margins = np.divide(lead, reach, out=np.ones_like(lead), where=reach > 0)
        return np.asarray(margins.min(axis=1).clip(-1, 1))


def mixture_partition(activities: Matrix, k: int, seed: int) -> tuple[Partition, Indices]:
    """The default: a Gaussian mixture in the space of components. Also each patient's subtype."""
    space = Components.of(activities, at_least=k)
    mixture = fit_mixture(space.points(activities), k, seed)
    partition = Partition(space, mixture.centres, mixture.precision, mixture.shares)
    return _largest_first(partition, partition.nearest(activities))


def ward_partition(space: Space, activities: Matrix, k: int) -> tuple[Partition, Indices]:
    """Ward's tree, cut into k. A tree has no place for a new sample, so keep its centroids."""
    points = space.points(activities)
    labels = cut_tree(ward_tree(points), k)
    centres = np.array([points[labels == label].mean(axis=0) for label in range(k)])
    partition = Partition(space, centres, np.eye(points.shape[1]), np.ones(k) / k)
    return _largest_first(partition, labels)


def _largest_first(partition: Partition, labels: Indices) -> tuple[Partition, Indices]:
    """Renumbered by size, then by first member, and without any subtype that has no member."""
    present, first, labels, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((first, -sizes))
    kept = present[order]
    centres, shares = partition.centres[kept], partition.shares[kept]
    return Partition(partition.space, centres, partition.precision, shares), order.argsort()[labels]


def _products(rows: Matrix, others: Matrix) -> Matrix:
    """`rows @ others.T`, but each row is summed the same way however many rows there are."""
    return np.asarray(np.multiply(rows[:, None, :], others, order="C").sum(axis=2))
