"""From a study's values to z-scores: each sample is normalised alone, then each gene is scaled."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.special import ndtri

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.regulators.profiles import BLOCK, blocks, gene_means, standardise

LEAST_MEASURED = 0.5  # of the samples
LEAST_VARIANCE = 0.1  # of the median gene's


@dataclass(frozen=True)
class NormalScores:
    """Each value's rank within its sample, as a normal quantile. Ties share their middle rank.

    Ranks are the same on a brighter array, and after any other increasing transformation. A
    missing gene keeps its usual place empty, so a file without the faint genes shifts no others.
    `usual_order` is the genes by their mean in the training samples.
    """

    usual_order: Indices

    def apply(self, values: Matrix, columns: Indices) -> Matrix:
        profiles = np.full((len(values), len(columns)), np.nan, np.float32, order="F")
        quantiles = ndtri(np.arange(1, 2 * len(values)) / (2 * len(values)))
        for profile, column in zip(profiles.T, columns, strict=True):
            sample = values[:, column]
            measured = ~np.isnan(sample)
            genes, places = np.flatnonzero(measured), np.flatnonzero(measured[self.usual_order])
            genes = genes[np.argsort(sample[genes])]
            ties = np.flatnonzero(np.diff(sample[genes], prepend=-np.inf, append=np.inf))
            if len(ties) > 2:  # a constant sample says nothing: all of it is missing
                middles = quantiles[places[ties[:-1]] + places[ties[1:] - 1]]
                profile[genes] = np.repeat(middles, np.diff(ties))
        return profiles


@dataclass(frozen=True)
class Levels:
    """The values themselves. Betas are not `standardised`: a shift of all of them is biology."""

    standardised: bool

    def apply(self, values: Matrix, columns: Indices) -> Matrix:
        return standardise(values, columns) if self.standardised else values.T[columns].T


Normalisation: TypeAlias = NormalScores | Levels


def fit_normalisation(
    values: Matrix, columns: Indices, *, robust: bool, betas: bool
) -> Normalisation:
    """Ranks for robust expression, standardised samples for published, and betas as they are."""
    if betas or not robust:
        return Levels(standardised=not betas)
    return NormalScores(np.argsort(gene_means(values[:, columns]), kind="stable"))


@dataclass(frozen=True)
class Scaling:
    """The z-scores of some rows of a matrix, by the centre and spread of the training samples."""

    rows: Indices
    centre: Vector
    spread: Vector

    def apply(self, profiles: Matrix) -> Matrix:
        scores = np.empty((len(self.rows), profiles.shape[1]), profiles.dtype)
        for number, block in enumerate(blocks(profiles)):
            scaled = (block[self.rows] - self.centre[:, None]) / self.spread[:, None]
            scores[:, number * BLOCK : (number + 1) * BLOCK] = scaled
        return scores

    def subset(self, chosen: Indices) -> "Scaling":
        return Scaling(self.rows[chosen], self.centre[chosen], self.spread[chosen])


def fit_scaling(profiles: Matrix, is_case: Mask, *, midway: bool) -> Scaling:
    """Keep the genes that are measured, detected and vary, and learn their z-scores.

    With `midway`, zero lies halfway between the classes' means, so that "up" and "down" part them
    as well when one class is much the larger.
    """
    moments = class_moments(profiles, is_case)
    case, control, both = moments.case, moments.control, moments.both
    usable = (
        (np.minimum(case.count, control.count) > 1)
        & (both.count >= LEAST_MEASURED * len(is_case))
        & (_detections(profiles) >= min(is_case.sum(), (~is_case).sum()) / 2)
    )
    if usable.any():
        usable &= both.variance > LEAST_VARIANCE * np.median(both.variance[usable])
    centre = (case.mean + control.mean) / 2 if midway else both.mean
    return Scaling(np.flatnonzero(usable), centre[usable], np.sqrt(both.variance[usable]))


def _detections(profiles: Matrix) -> Indices:
    """In how many samples each gene is above the sample's floor.

    A gene that is always at the floor still varies once samples are normalised, with their depth.
    """
    counts: Indices = np.sum(
        [(block > np.fmin.reduce(block, axis=0)).sum(axis=1) for block in blocks(profiles)], axis=0
    )
    return counts
