"""Two-class statistics of many rows under many labellings, from the measured values alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regugraph.analytics.arrays import Mask, Matrix

# Keeps a statistic finite when a row is constant within both classes.
LEAST_VARIANCE = 1e-12
BLOCK_VALUES = 2**21


@dataclass(frozen=True)
class Sums:
    """The count, sum and sum of squares of one class: labellings x rows, or one labelling's."""

    count: Matrix
    total: Matrix
    squares: Matrix

    @cached_property
    def mean(self) -> Matrix:
        return self.total / np.maximum(self.count, 1)

    @property
    def scatter(self) -> Matrix:
        """The sum of squared deviations from the class's mean."""
        return np.maximum(self.squares - self.total * self.mean, LEAST_VARIANCE)

    @cached_property
    def variance(self) -> Matrix:
        return self.scatter / np.maximum(self.count - 1, 1)

    @property
    def noise(self) -> Matrix:
        """The standard deviation; as in GSEA, at least a fifth of the absolute mean."""
        return np.maximum(np.sqrt(self.variance), 0.2 * np.abs(self.mean))


@dataclass(frozen=True)
class Moments:
    """The sums of the cases and of all samples. Statistics are positive where cases are higher."""

    case: Sums
    both: Sums

    def labellings(self, chosen: int | slice) -> "Moments":
        """The moments under one or some of the labellings."""
        case = self.case
        return Moments(
            Sums(case.count[chosen], case.total[chosen], case.squares[chosen]), self.both
        )

    @cached_property
    def control(self) -> Sums:
        case, both = self.case, self.both
        return Sums(both.count - case.count, both.total - case.total, both.squares - case.squares)

    @cached_property
    def difference(self) -> Matrix:
        """The difference of means. A class with under two values is no evidence of one."""
        enough = (self.case.count > 1) & (self.control.count > 1)
        return (self.case.mean - self.control.mean) * enough

    @property
    def freedom(self) -> Matrix:
        return np.maximum(self.case.count + self.control.count - 2, 1)

    @property
    def pooled_variance(self) -> Matrix:
        return (self.case.scatter + self.control.scatter) / self.freedom

    @property
    def effective_count(self) -> Matrix:
        """The inverse of 1 / cases + 1 / controls."""
        return self.case.count * self.control.count / (self.freedom + 2)

    @property
    def effect(self) -> Matrix:
        """Cohen's d."""
        return self.difference / np.sqrt(self.pooled_variance)

    @property
    def pooled_t(self) -> Matrix:
        return self.effect * np.sqrt(self.effective_count)

    @property
    def welch_t(self) -> Matrix:
        case, control = (s.variance / np.maximum(s.count, 1) for s in (self.case, self.control))
        return self.difference / np.sqrt(case + control)

    @property
    def signal_to_noise(self) -> Matrix:
        return self.difference / (self.case.noise + self.control.noise)


def class_moments(values: Matrix, is_case: Mask) -> Moments:
    """The moments of `values` (rows x samples) under one labelling, or a stack of them."""
    labels = np.atleast_2d(is_case).astype(np.float64)
    labels = np.vstack([labels, np.ones(labels.shape[1])])
    step = max(1, BLOCK_VALUES // values.shape[1])
    blocks = [_sums(values[at : at + step], labels) for at in range(0, len(values) or 1, step)]
    sums = blocks[0] if len(blocks) == 1 else _side_by_side(blocks)
    moments = Moments(Sums(*(part[:-1] for part in sums)), Sums(*(part[-1] for part in sums)))
    return moments.labellings(0) if is_case.ndim == 1 else moments


def _sums(values: Matrix, labels: Matrix) -> list[Matrix]:
    """A missing value adds nothing to a sum, and is not counted."""
    block = values.T.astype(np.float64)
    missing = np.isnan(block)
    if missing.any():
        block[missing] = 0
        count = labels @ ~missing
    else:
        count = labels.sum(axis=1, keepdims=True)
    return [count, labels @ block, labels @ np.square(block)]


def _side_by_side(blocks: list[list[Matrix]]) -> list[Matrix]:
    whole = [np.broadcast_arrays(*block) for block in blocks]
    return [np.hstack(parts) for parts in zip(*whole, strict=True)]
