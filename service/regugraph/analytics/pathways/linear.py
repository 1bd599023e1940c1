"""The stored classifier: ridge logistic regression on the pathway-set activities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from regugraph.analytics.arrays import Mask, Matrix, Vector
from regugraph.analytics.regulators.profiles import ratio


@dataclass(frozen=True)
class Linear:
    weights: Vector
    intercept: float

    def probability(self, features: Matrix) -> Vector:
        """Each sample's probability of being a case, from features x samples; NaN with none."""
        probability: Vector = expit(self.intercept + self.evidence(features))
        return probability

    def evidence(self, features: Matrix) -> Vector:
        """The weighted sum. Missing terms are left out, and the rest scaled to the full weight."""
        # Summed row by row, so that a sample's bits do not depend on the size of its batch.
        total, present = np.zeros((2, features.shape[1]))
        for weight, feature in zip(self.weights, features, strict=True):
            measured = ~np.isnan(feature)
            total[measured] += weight * feature[measured]
            present[measured] += abs(weight)
        return ratio(total * np.abs(self.weights).sum(), present)


def fit_linear(features: Matrix, is_case: Mask) -> Linear:
    """Fit by Newton's method, where a missing feature takes its mean: few samples may have all.

    The features are near copies of each other, so the penalty grows with their number: the fit
    is then as cautious with 500 of them as with one.
    """
    scored = ~np.isnan(features).all(axis=0)
    if len(set(is_case[scored].tolist())) < 2:
        return Linear(np.zeros(len(features)), 0.0)
    rows, labels = features[:, scored], is_case[scored]
    rows = np.where(np.isnan(rows), np.nanmean(rows, axis=1, keepdims=True), rows)
    spread = np.maximum(rows.std(axis=1), 1e-12)
    design = np.vstack([rows / spread[:, None], np.ones(len(labels))])
    penalty = np.append(np.full(len(rows), float(len(rows))), 0)
    weights = np.zeros(len(design))
    for _ in range(100):
        fitted = expit(weights @ design)
        gradient = design @ (labels - fitted) - penalty * weights
        hessian = (design * fitted * (1 - fitted)) @ design.T + np.diag(penalty)
        step = np.linalg.solve(hessian, gradient)
        weights += step
        if np.abs(step).max() < 1e-10:
            break
    return Linear(weights[:-1] / spread, float(weights[-1]))
