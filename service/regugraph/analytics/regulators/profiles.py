"""Expression profiles, genes x samples, with NaN where a value is missing.

Whatever is computed here for a sample depends on that sample alone, to the last bit. That is why
sums over genes are sparse products or loops over samples: a dense product adds in an order that
depends on the size of the batch.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector

BLOCK = 64  # samples at a time: their values stay in the processor's cache
ROUNDING = 1e-5  # of single precision, in a sum over all the genes
LEAST_VARIANCE = 0.1  # of a complete sample's


def blocks(profiles: Matrix) -> Iterator[Matrix]:
    """`profiles`, a few samples at a time."""
    for start in range(0, max(profiles.shape[1], 1), BLOCK):
        yield profiles[:, start : start + BLOCK]


def by_block(function: Callable[[Matrix], Matrix], profiles: Matrix) -> Matrix:
    """`function` of each block of samples, side by side."""
    return np.hstack([function(block) for block in blocks(profiles)])


def standardise(values: Matrix, columns: Indices | None = None) -> Matrix:
    """The samples in `columns` (default: all), each brought to mean 0 and variance 1."""
    chosen = np.arange(values.shape[1]) if columns is None else columns
    profiles = np.empty((len(values), len(chosen)), np.float32, order="F")
    for profile, column in zip(profiles.T, chosen, strict=True):
        profile[:] = values[:, column]
        missing = np.isnan(profile)
        measured = profile[~missing] if missing.any() else profile
        mean, spread = measured.mean(), measured.std()
        # A constant sample says nothing: all of it is missing.
        profile[:] = (profile - mean) / spread if spread > ROUNDING * abs(mean) else np.nan
    return profiles


def allow_for_missing(profiles: Matrix, usual: Vector) -> Matrix:
    """Give an incomplete sample, in place, the mean and spread that its genes usually have.

    `profiles` are standardised, and `usual` is their average. Otherwise a file without the faint
    genes would seem to have all the others lowered.
    """
    known = ~np.isnan(usual)
    for profile in profiles.T:
        measured = known & ~np.isnan(profile)
        if 0 < np.count_nonzero(measured) < np.count_nonzero(known):
            present = usual[measured]
            variance = max(1 + present.var() - usual[known].var(), LEAST_VARIANCE)
            profile[:] = profile * np.sqrt(variance) + present.mean()
    return profiles


def gene_means(profiles: Matrix) -> Vector:
    """Each gene's mean over the samples that have it; NaN where none does."""
    return _mean_of(lambda block: block, profiles, lost_degrees=0)


def gene_variances(profiles: Matrix) -> Vector:
    """Each gene's variance over the samples that have it; NaN where fewer than two do."""
    means = gene_means(profiles)[:, None]
    return _mean_of(lambda block: np.square(block - means), profiles, lost_degrees=1)


def _mean_of(term: Callable[[Matrix], Matrix], profiles: Matrix, lost_degrees: int) -> Vector:
    total, count = np.zeros(len(profiles)), np.full(len(profiles), -lost_degrees)
    for block in blocks(profiles):
        terms, present = split_missing(term(block))
        total += terms.sum(axis=1, dtype=np.float64)
        count += block.shape[1] if present.all() else present.sum(axis=1)
    return ratio(total, count).astype(np.float32)


def split_missing(values: Matrix) -> tuple[Matrix, Mask]:
    """The terms of a sum that leaves missing values out, and the mask of those that it counts."""
    present = ~np.isnan(values)
    return (values if present.all() else np.where(present, values, 0)), present


def weight_present(weights: csr_array, present: Mask) -> Matrix:
    """Each row's total weight over the genes that each sample has; one column if all have all."""
    distinct = present[:, :1] if present.all() else present
    return np.asarray(weights @ distinct.astype(weights.dtype))


def ratio(numerator: Matrix, denominator: Matrix | Indices) -> Matrix:
    """The quotient, NaN where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
