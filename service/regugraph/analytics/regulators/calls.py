"""Each sample's regulators: a score for every one, and the best with their p and q."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.regulators.calibration import Calibration
from regugraph.analytics.regulators.profiles import (
    BLOCK,
    allow_for_missing,
    blocks,
    by_block,
    gene_means,
    ratio,
    standardise,
)
from regugraph.analytics.regulators.regulons import Regulons
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.regulators.snea import snea

BEST = 100
LEVEL = 0.05
COLUMNS = ("column", "regulator", "rank", "score", "p", "q")


@dataclass(frozen=True)
class RegulatorModel:
    """What a sample is compared with. With no `reference`, its values are log-ratios already."""

    method: str
    regulons: Regulons
    reference: Vector | None
    calibration: Calibration

    def log_ratios(self, values: Matrix, columns: Indices | None = None) -> Matrix:
        """The samples in `columns` (default: all), standardised, minus the reference."""
        if self.reference is None:
            return values if columns is None else values[:, columns]
        profiles = allow_for_missing(standardise(values, columns), self.reference)
        profiles -= self.reference[:, None]
        return profiles

    def scores(self, log_ratios: Matrix) -> Matrix:
        """Regulators x samples: the signed score, or SNEA's z."""
        method = snea if self.method == "published" else signed_scores
        return method(self.regulons, log_ratios).astype(np.float64)

    def held_out_scores(self, log_ratios: Matrix) -> Matrix:
        """The scores of all the controls that made the reference, each against the others."""
        controls = (~np.isnan(log_ratios)).sum(axis=1, keepdims=True).astype(np.float32)
        return by_block(
            lambda block: self.scores(block * ratio(controls, controls - 1)), log_ratios
        )

    def p_values(self, scores: Matrix, held_out: Mask) -> Matrix:
        """Two-sided. `held_out` marks the columns that are `held_out_scores`."""
        if self.method == "published":
            return np.asarray(2 * ndtr(-abs(scores)))
        p, controls = np.empty_like(scores), scores[:, held_out]
        p[:, ~held_out] = self.calibration.p_values(scores[:, ~held_out])
        p[:, held_out] = self.calibration.without_each(controls).p_values(controls)
        return p


@dataclass(frozen=True)
class Calls:
    """`best` has a row for each call, and names its sample by its `column` among the scores.

    `significant` counts each sample's regulators with q < 0.05, and is NaN where there is no q.
    """

    best: pd.DataFrame
    significant: Vector


def fit_regulators(
    values: Matrix, regulons: Regulons, *, patients: Indices, controls: Indices, method: str
) -> RegulatorModel:
    """The controls' mean and the spread of their scores; with no controls, the patients' mean."""
    profiles = standardise(values, controls if len(controls) else patients)
    reference = gene_means(profiles)
    healthy = allow_for_missing(profiles[:, : len(controls)], reference)
    healthy -= reference[:, None]
    calibration = Calibration.from_scores(signed_scores(regulons, healthy))
    return RegulatorModel(method, regulons, reference, calibration)


def contrast_model(regulons: Regulons, method: str) -> RegulatorModel:
    """The model for a ready contrast, which has no reference to subtract and no controls."""
    no_controls = Calibration.from_scores(np.empty((len(regulons.names), 0)))
    return RegulatorModel(method, regulons, None, no_controls)


def call_regulators(
    model: RegulatorModel, scores: Matrix, held_out: Mask | None = None, top: int | None = BEST
) -> Calls:
    """Each sample's `top` regulators, by the size of their score; SNEA's must have p < 0.05.

    With no `top`, every regulator that has a score. q is corrected over all of a sample's.
    """
    marks = np.zeros(scores.shape[1], bool) if held_out is None else held_out
    best, significant = [], []
    for number, block in enumerate(blocks(scores)):
        columns = number * BLOCK + np.arange(block.shape[1])
        p = model.p_values(block, marks[columns])
        q = benjamini_hochberg(p)
        kept = p < LEVEL if top and model.method == "published" else ~np.isnan(block)
        order = np.argsort(-abs(block.T), axis=1, kind="stable")[:, :top]
        sample, rank = np.nonzero(np.take_along_axis(kept.T, order, axis=1))
        cell = order[sample, rank], sample
        best.append((columns[sample], cell[0], rank + 1, block[cell], p[cell], q[cell]))
        significant.append(np.where(np.isnan(q).all(axis=0), np.nan, (q < LEVEL).sum(axis=0)))

    table = pd.DataFrame(dict(zip(COLUMNS, map(np.hstack, zip(*best, strict=True)), strict=True)))
    table["regulator"] = pd.Categorical.from_codes(table["regulator"], model.regulons.names)
    return Calls(table, np.hstack(significant))
