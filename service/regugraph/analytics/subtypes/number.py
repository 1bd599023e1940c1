"""Whether a cohort has subtypes at all, and how many."""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.subtypes.mixture import FEWEST_MEMBERS, damp, fit_mixture

MOST_SUBTYPES = 8
MOST_PATIENTS = 1000
# With more, the test would find every slight departure from a Gaussian.
MOST_TESTED = 150
NULL_COHORTS = 40
# Fitted gene weights favour chance splits, which the null cohorts lack; hence a high bar.
CLEAR = 2.75


@dataclass(frozen=True)
class Structure:
    """`z` is how far the cohort's structure exceeds that of Gaussian cohorts, in their SDs."""

    z: float
    k: int

    @property
    def clear(self) -> bool:
        return self.z >= CLEAR


def candidates(patients: int) -> range:
    """The numbers of subtypes that are worth trying on so many patients."""
    return range(2, min(MOST_SUBTYPES, patients // FEWEST_MEMBERS) + 1)


def find_structure(components: Matrix, seed: int) -> Structure:
    """Test patients x principal components for subtypes, and choose their number."""
    points = damp(_thinned(components, MOST_PATIENTS))
    ks = np.array(candidates(len(points)))
    mixtures = [fit_mixture(points, k, seed) for k in ks]
    one = fit_mixture(points, 1, seed).log_likelihood
    gains = np.array([mixture.log_likelihood - one for mixture in mixtures])
    fair = np.array([mixture.fair for mixture in mixtures])
    # The elbow: where the gain stands highest above a straight line from one group to the most.
    best = np.lexsort((gains - gains[-1] * (ks - 1) / (ks[-1] - 1), fair))[-1]
    z = _against_gaussians(_thinned(components, MOST_TESTED), ks[fair].max(initial=2), seed)
    return Structure(z, int(ks[best]))


def _against_gaussians(components: Matrix, k: int, seed: int) -> float:
    """The gain of k groups over one, as a z among Gaussian cohorts of exactly this covariance."""

    def gain(cohort: Matrix) -> float:
        points = damp(cohort).astype(np.float32)
        many, one = (fit_mixture(points, groups, seed) for groups in (k, 1))
        return many.log_likelihood - one.log_likelihood

    centred = components - components.mean(axis=0)
    spreads = np.linalg.svd(centred, compute_uv=False)
    noise = np.random.default_rng(seed).normal(size=(NULL_COHORTS, *centred.shape))
    white = np.linalg.qr(noise - noise.mean(axis=1, keepdims=True))[0]
    null = [gain(cohort * spreads) for cohort in white]
    return float((gain(centred) - np.mean(null)) / np.std(null, ddof=1))


def _thinned(components: Matrix, most: int) -> Matrix:
    """At most so many patients, spread evenly from the most typical to the most extreme."""
    order = np.argsort(np.square(components).sum(axis=1))
    steps = np.linspace(0, len(order) - 1, min(most, len(order))).astype(int)
    return np.asarray(components[order[steps]])
