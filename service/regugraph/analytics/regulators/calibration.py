"""A signed score's p-value: how far it lies outside the spread of the controls' own scores.

Genes are correlated, so a test that draws genes at random calls about as many regulators in a
healthy sample as in a tumour. The controls show what a healthy sample's scores really look like.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.profiles import ratio

FEWEST_CONTROLS = 3
PRIOR_DEGREES = 4  # the median regulator's variance counts as much as four more controls
# Some healthy samples are noisier than others, so the tails stay heavy however many there are.
NOISE_DEGREES = 20


@dataclass(frozen=True)
class Calibration:
    """For each regulator, the controls that have a score and their sum of squares, as columns."""

    controls: Matrix
    squares: Matrix

    @classmethod
    def from_scores(cls, scores: Matrix) -> "Calibration":
        """From the controls' scores against their own mean, regulators x controls."""
        controls = (~np.isnan(scores)).sum(axis=1, keepdims=True).astype(np.float64)
        return cls(controls, np.nansum(np.square(scores, dtype=np.float64), axis=1, keepdims=True))

    def without_each(self, scores: Matrix) -> "Calibration":
        """A column for each control, without it. `scores` are against the other controls."""
        others = self.controls - 1
        own = np.square(scores, dtype=np.float64) * ratio(others, self.controls)
        return Calibration(others, np.maximum(self.squares - own, 0))

    def p_values(self, scores: Matrix) -> Matrix:
        """Two-sided, by a moderated t. NaN where there are fewer than three controls."""
        controls = np.where(self.controls >= FEWEST_CONTROLS, self.controls, np.nan)
        variances = self.squares / (controls - 1)
        prior = pd.DataFrame(variances).median().to_numpy()  # quiet where all are missing
        degrees = controls - 1 + PRIOR_DEGREES
        shrunk = (self.squares + PRIOR_DEGREES * prior) / degrees
        # A new sample's score holds the error of the controls' mean as well as its own.
        t = ratio(scores, np.sqrt(shrunk * (1 + 1 / controls)))
        return np.asarray(2 * stdtr(1 / (1 / degrees + 1 / NOISE_DEGREES), -abs(t)))
