"""Whether a sample is enough like the training samples for its class to mean anything.

A classifier gives even another tissue a class. The limit is wide, so that another cohort of the
same tissue, measured alike, still gets one.
"""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Mask, Matrix, Vector
from regugraph.analytics.regulators.profiles import gene_means

LOW_PERCENTILE = 5
ALLOWANCE = 0.8
TELLING = 0.3  # below this correlation, as with centred genes, the mean profile tells nothing


@dataclass(frozen=True)
class Resemblance:
    """The study's mean profile, and the least correlation with it that a sample needs."""

    profile: Vector
    least: float

    @classmethod
    def of(cls, values: Matrix) -> "Resemblance":
        """From genes x samples, all of which then pass."""
        profile = gene_means(values)
        own = _correlations(profile, values)
        low = np.percentile(own, LOW_PERCENTILE)
        return cls(profile, float(min(ALLOWANCE * low, own.min())) if low >= TELLING else -1.0)

    def unlike(self, values: Matrix) -> Mask:
        return _correlations(self.profile, values) < self.least


def _correlations(profile: Vector, values: Matrix) -> Vector:
    """Pearson's r of each sample, over the genes that it has; 0 for a constant sample."""
    found = np.zeros(values.shape[1])
    for position, sample in enumerate(values.T):
        shared = ~np.isnan(sample + profile)
        x, y = (side - side.mean() for side in (sample[shared], profile[shared]))
        if length := np.sqrt((x @ x) * (y @ y)):
            found[position] = x @ y / length
    return found.round(4)  # so that a sample on the limit passes whatever it is scored with
