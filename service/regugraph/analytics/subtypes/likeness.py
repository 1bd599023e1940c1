"""Whether a new sample is enough like the cohort to be given one of its subtypes."""

from dataclasses import dataclass

import numpy as np

from regugraph.analytics.arrays import Indices, Matrix, Vector
from regugraph.analytics.regulators.profiles import gene_means, gene_variances
from regugraph.analytics.subtypes.gene_weights import CONSTANT
from regugraph.analytics.subtypes.mixture import FEWEST_MEMBERS
from regugraph_messages import RegugraphError

FLOOR = 0.25  # of the median variance, added to each gene's: a silent gene must not decide alone
USUAL = 0.9
ALLOWANCE = 1.2


@dataclass(frozen=True)
class Likeness:
    """The patients' log-ratios, gene by gene. A distance is the root mean square of z-scores."""

    means: Vector
    variances: Vector
    floor: float

    @classmethod
    def of(cls, log_ratios: Matrix) -> "Likeness":
        variances = gene_variances(log_ratios)
        varying = variances[variances > CONSTANT]
        if not len(varying):
            raise RegugraphError(
                "The patients do not differ in any gene, so there is nothing to cluster. "
                "Check that the matrix does not repeat one sample."
            )
        return cls(gene_means(log_ratios), variances, FLOOR * float(np.median(varying)))

    def distances(self, log_ratios: Matrix) -> Vector:
        variances = self.variances + self.floor
        return np.array([_root_mean(self._squares(sample) / variances) for sample in log_ratios.T])

    def own_distances(self, log_ratios: Matrix) -> Vector:
        """The distance of each of the fitted patients from all the others."""
        n = log_ratios.shape[1]
        distances = []
        for sample in log_ratios.T:
            squares = self._squares(sample) * (n / (n - 1))
            variances = np.maximum(self.variances * (n - 1) - squares, 0) / (n - 2) + self.floor
            distances.append(_root_mean(squares * (n / (n - 1)) / variances))
        return np.array(distances)

    def _squares(self, sample: Vector) -> Vector:
        return np.square(sample - self.means)


def distance_limits(distances: Vector, labels: Indices) -> Vector:
    """For each subtype, the distance beyond which a new sample is unassigned.

    It lies a fifth beyond nine patients in ten, or beyond the subtype's own median where that is
    further: a rare subtype is far from the average patient by nature.
    """
    usual = np.nanquantile(distances, USUAL)
    members = [distances[labels == label] for label in range(labels.max() + 1)]
    own = [np.median(some) if len(some) >= FEWEST_MEMBERS else usual for some in members]
    return np.asarray(ALLOWANCE * np.fmax(own, usual))


def _root_mean(squares: Vector) -> float:
    measured = squares[~np.isnan(squares)]
    return float(np.sqrt(measured.mean())) if len(measured) else np.nan
