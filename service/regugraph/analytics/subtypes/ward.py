"""Ward's clustering, as both methods use it."""

from collections.abc import Iterable

import numpy as np
from scipy.cluster.hierarchy import linkage

from regugraph.analytics.arrays import Indices, Matrix


def correlation_coordinates(features: Matrix) -> Matrix:
    """A point for each column of `features`, such that squared distances are 2 x (1 - Pearson's r).

    Ward's method on these points is R's `ward.D` on 1 - r. A missing feature adds to no product.
    """
    points = np.zeros(features.shape[::-1])
    for point, column in zip(points, features.T, strict=True):
        present = ~np.isnan(column)
        if present.any() and np.ptp(measured := column[present].astype(np.float64)) > 0:
            point[present] = (measured - measured.mean()) / (
                measured.std() * np.sqrt(present.sum())
            )
    return points


def ward_tree(points: Matrix) -> Matrix:
    """SciPy's linkage of the rows of `points`, or of condensed distances."""
    return np.asarray(linkage(points, "ward"))


def cut_tree(tree: Matrix, k: int) -> Indices:
    """Each leaf's cluster: exactly k of them, even where merges tie in height."""
    leaves = len(tree) + 1
    cluster = np.arange(2 * leaves - 1)
    for merge in reversed(range(leaves - k)):
        cluster[tree[merge, :2].astype(int)] = cluster[leaves + merge]
    return np.unique(cluster[:leaves], return_inverse=True)[1]


def best_silhouette(tree: Matrix, data: Matrix, metric: str, ks: Iterable[int]) -> int:
    """The one of `ks` whose cut of `tree` has the best mean silhouette."""
    from sklearn.metrics import silhouette_score  # slow to import, and the default never needs it

    return max(ks, key=lambda k: silhouette_score(data, cut_tree(tree, k), metric=metric))
