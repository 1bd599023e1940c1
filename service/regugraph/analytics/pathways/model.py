"""The frozen model of one assay, and its scores for any samples.

An *item* is a pathway with a direction: item 2i is pathway i up, and item 2i + 1 is it down.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Mask, Matrix, Vector
from regugraph.analytics.pathways.corg import activity
from regugraph.analytics.pathways.linear import Linear
from regugraph.analytics.pathways.profiles import Scaling
from regugraph.analytics.regulators.profiles import by_block


@dataclass(frozen=True)
class Pathways:
    """The pathways in alphabetical order; `responsive` is pathways x the genes of `scaling`."""

    names: tuple[str, ...]
    scaling: Scaling
    responsive: csr_array

    def activities(self, values: Matrix) -> Matrix:
        """Pathways x samples, from the assay's genes x samples."""
        return by_block(lambda block: activity(self.scaling.scores(block), self.responsive), values)


@dataclass(frozen=True)
class PathwaySets:
    """The rules, those of the case first. `items` and `responsive` are rules x items."""

    for_case: Mask
    items: csr_array
    responsive: csr_array
    spread: Vector

    def activities(self, pathways: Matrix) -> Matrix:
        """Rules x samples: positive where a sample's pathways lie as the rule requires."""
        return activity(item_scores(pathways, self.spread), self.responsive)

    def fired(self, pathways: Matrix) -> Mask:
        """Rules x samples: whether the sample has every item of the rule."""
        fired: Mask = self.items @ ~item_states(pathways) == 0
        return fired


@dataclass(frozen=True)
class AssayModel:
    pathways: Pathways
    sets: PathwaySets
    linear: Linear


@dataclass(frozen=True)
class Scores:
    """One column a sample. `probability` is that of the case, and NaN where there is no rule."""

    pathways: Matrix
    sets: Matrix
    fired: Mask
    probability: Vector


def score(model: AssayModel, values: Matrix) -> Scores:
    """Apply the model to genes x samples. A sample gets the same bits alone as in any batch."""
    return score_activities(model, model.pathways.activities(values))


def score_activities(model: AssayModel, pathways: Matrix) -> Scores:
    """All that follows from the pathways' activities."""
    sets = model.sets.activities(pathways)
    return Scores(pathways, sets, model.sets.fired(pathways), model.linear.probability(sets))


def item_states(pathways: Matrix) -> Mask:
    """Items x samples. A pathway with no measured gene is neither up nor down."""
    return np.stack([pathways > 0, pathways <= 0], axis=1).reshape(-1, pathways.shape[1])


def item_scores(pathways: Matrix, spread: Vector) -> Matrix:
    """Items x samples: each pathway's z-score, and its negative."""
    scores = pathways / spread[:, None]
    return np.stack([scores, -scores], axis=1).reshape(-1, pathways.shape[1])
