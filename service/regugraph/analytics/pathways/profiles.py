"""From a study's values to z-scores: each sample is standardised alone, then each gene scaled."""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.regulators.profiles import (
    BLOCK,
    allow_for_missing,
    blocks,
    gene_means,
    standardise,
)

LEAST_MEASURED = 0.5  # of the samples
LEAST_VARIANCE = 0.1  # of the median gene's
CONSTANT = 1e-10  # a variance that is only rounding
WINSOR = 1.5  # standard deviations


@dataclass(frozen=True)
class Scaling:
    """How some genes' values become z-scores, as learned from the training samples.

    `usual` is every gene's mean in the standardised samples. It is None for betas, which are not
    standardised, because a shift of them all is biology. The other fields are of the `rows`.
    """

    usual: Vector | None
    rows: Indices
    lowest: Vector
    highest: Vector
    centre: Vector
    spread: Vector

    def scores(self, values: Matrix) -> Matrix:
        """Rows x samples, from all the genes x samples. Each column depends on its own alone."""
        if self.usual is not None:
            values = allow_for_missing(standardise(values), self.usual)
        return self.scale(values)

    def scale(self, profiles: Matrix) -> Matrix:
        """The same for samples that are standardised already."""
        scores = np.empty((len(self.rows), profiles.shape[1]), np.float32)
        for number, block in enumerate(blocks(profiles)):
            limited = block[self.rows].T.clip(self.lowest, self.highest)
            samples = slice(number * BLOCK, (number + 1) * BLOCK)
            scores[:, samples] = ((limited - self.centre) / self.spread).T
        return scores

    def subset(self, chosen: Indices) -> "Scaling":
        parts = self.lowest, self.highest, self.centre, self.spread
        return Scaling(self.usual, self.rows[chosen], *(part[chosen] for part in parts))


def fit_scaling(
    values: Matrix, columns: Indices, is_case: Mask, *, robust: bool, betas: bool
) -> tuple[Scaling, Matrix]:
    """Keep the genes that are measured, detected and vary; return the `columns`' z-scores too.

    The `robust` scores are winsorised, so that no gene is chosen for a few wild values. Their zero
    lies midway between the classes, so that "up" and "down" part them even if one is much larger.
    """
    profiles = values.T[columns].T if betas else standardise(values, columns)
    detected = _detections(profiles) >= min(is_case.sum(), (~is_case).sum()) / 2
    usual = None if betas else gene_means(profiles)
    if usual is not None:
        allow_for_missing(profiles, usual)

    plain = class_moments(profiles, is_case)
    reach = WINSOR * np.sqrt(plain.both.variance) if robust else np.inf
    lowest, highest = ((plain.both.mean + way).astype(np.float32) for way in (-reach, reach))
    np.clip(profiles, lowest[:, None], highest[:, None], out=profiles)
    limited = class_moments(profiles, is_case)
    centre = (limited.case.mean + limited.control.mean) / 2 if robust else limited.both.mean

    measured = plain.both.count >= LEAST_MEASURED * len(is_case)
    usable = detected & measured & (np.minimum(plain.case.count, plain.control.count) > 1)
    if usable.any():
        least = LEAST_VARIANCE * np.median(plain.both.variance[usable])
        usable &= plain.both.variance > max(least, CONSTANT)
    spread = np.sqrt(limited.both.variance)
    scaling = Scaling(usual, np.arange(len(values)), lowest, highest, centre, spread)
    scaling = scaling.subset(np.flatnonzero(usable))
    return scaling, scaling.scale(profiles)


def _detections(profiles: Matrix) -> Indices:
    """In how many samples each gene is above the sample's floor.

    A gene that is always at the floor still varies once samples are standardised, with their depth.
    """
    counts: Indices = np.sum(
        [(block > np.fmin.reduce(block, axis=0)).sum(axis=1) for block in blocks(profiles)], axis=0
    )
    return counts
