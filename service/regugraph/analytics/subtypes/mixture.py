"""A Gaussian mixture with one covariance, shrunk halfway to a sphere.

scikit-learn's has no such shrinkage, and runs its starts one after another. Here they are the
first axis of every array, which is what makes a test against many null cohorts affordable.
"""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Matrix, Vector

STARTS = 30
START_STEPS = 10
EM_STEPS = 15
SHRINKAGE = 0.5
SMALLEST_SHARE = 0.05
FEWEST_MEMBERS = 3


@dataclass(frozen=True)
class Mixture:
    """`centres` is k x components. `fair` says that no group is too small to be a subtype."""

    centres: Matrix
    precision: Matrix
    shares: Vector
    log_likelihood: float
    fair: bool


def unit_rows(rows: Matrix) -> Matrix:
    """Each row scaled to length one; a row of zeros stays."""
    return _over_length(rows, 1)


def damp(components: Matrix) -> Matrix:
    """Each row divided by the square root of its length, so that an extreme sample pulls less."""
    return _over_length(components, 0.5)


def _over_length(rows: Matrix, power: float) -> Matrix:
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1) ** power)


def fit_mixture(points: Matrix, k: int, seed: int) -> Mixture:
    """The likeliest of the starts, on samples x components; a fair one if there is any."""
    memberships = _starts(points, k, seed)
    count = len(points)
    scatter = points.T @ points
    for _ in range(EM_STEPS):
        sizes = memberships.sum(axis=2, keepdims=True) + 1e-6
        centres = memberships @ points / sizes
        covariance = _shrunk((scatter - (centres * sizes).mT @ centres) / count)
        precision = np.linalg.inv(covariance)
        pull = centres @ precision
        offsets = np.log(sizes / count) - (pull * centres).sum(axis=2, keepdims=True) / 2
        memberships, evidence = _softmax(pull @ points.T + offsets)

    spread = (precision * scatter).sum(axis=(1, 2)) + count * np.linalg.slogdet(covariance)[1]
    likelihoods = evidence - spread / 2
    smallest = memberships.sum(axis=2).min(axis=1)
    fair = smallest >= max(FEWEST_MEMBERS, SMALLEST_SHARE * count) - 0.5
    best = np.lexsort((likelihoods, smallest > 0.5, fair))[-1]
    shares = sizes[best, :, 0] / count
    return Mixture(centres[best], precision[best], shares, float(likelihoods[best]), fair[best])


def _starts(points: Matrix, k: int, seed: int) -> Matrix:
    """Starts x k x samples: the groups that k-means finds among the samples' directions."""
    generator = np.random.default_rng(seed)
    directions = unit_rows(points)
    # Drawn by distance from the origin, so that the samples' order does not matter.
    by_length = np.argsort(np.square(points).sum(axis=1))
    chosen = [generator.choice(by_length, k, replace=False) for _ in range(STARTS if k > 1 else 1)]
    centres = directions[np.array(chosen)]
    for _ in range(START_STEPS):
        closeness = centres @ directions.T - np.square(centres).sum(axis=2, keepdims=True) / 2
        memberships = (closeness == closeness.max(axis=1, keepdims=True)).astype(points.dtype)
        centres = memberships @ directions / np.maximum(memberships.sum(axis=2, keepdims=True), 1)
    return np.asarray(memberships / memberships.sum(axis=1, keepdims=True))


def _shrunk(covariance: Matrix) -> Matrix:
    dimensions = covariance.shape[-1]
    variance = np.trace(covariance, axis1=1, axis2=2)[:, None, None] / dimensions
    sphere = (variance + 1e-12) * np.eye(dimensions, dtype=covariance.dtype)
    return np.asarray((1 - SHRINKAGE) * covariance + SHRINKAGE * sphere)


def _softmax(logits: Matrix) -> tuple[Matrix, Vector]:
    """The posterior over groups, and each start's sum of log normalisers."""
    top = logits.max(axis=1, keepdims=True)
    odds = np.exp(logits - top)
    total = odds.sum(axis=1, keepdims=True)
    return odds / total, (np.log(total) + top).sum(axis=(1, 2))
