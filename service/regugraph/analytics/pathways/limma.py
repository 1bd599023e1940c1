"""The moderated t of limma (Smyth 2004), for two classes."""

import numpy as np
from scipy.special import digamma, polygamma, stdtr

from regugraph.analytics.arrays import Vector
from regugraph.analytics.pathways.moments import Moments


def moderated_t(moments: Moments) -> Vector:
    """Each row's t, with its variance shrunk toward that of all the rows."""
    variance, freedom = _prior(moments)
    own = moments.freedom / (moments.freedom + freedom)
    shrunk = own * moments.pooled_variance + (1 - own) * variance
    t: Vector = moments.difference * np.sqrt(moments.effective_count / shrunk)
    return t


def moderated_p(moments: Moments) -> Vector:
    """The two-sided p-value of each row's moderated t."""
    freedom = np.broadcast_to(moments.freedom, moments.difference.shape)
    total = np.minimum(freedom + _prior(moments)[1], freedom.sum())
    return two_sided_p(moderated_t(moments), total)


def two_sided_p(t: Vector, freedom: Vector | float) -> Vector:
    """The p-value of Student's t."""
    p: Vector = 2 * stdtr(freedom, -np.abs(t))
    return p


def _prior(moments: Moments) -> tuple[float, float]:
    """The prior variance and its degrees of freedom, from the moments of the log variances."""
    variances = moments.pooled_variance
    if len(variances) < 2:
        return 0.0, 0.0
    variances = np.maximum(variances, 1e-5 * np.median(variances))
    half = moments.freedom / 2
    logs = np.log(variances) - digamma(half) + np.log(half)
    excess = logs.var(ddof=1) - polygamma(1, half).mean()
    if excess <= 0:
        return float(variances.mean()), np.inf
    half_prior = _inverse_trigamma(excess)
    variance = np.exp(logs.mean() + digamma(half_prior) - np.log(half_prior))
    return float(variance), 2 * half_prior


def _inverse_trigamma(value: float) -> float:
    """Newton's method on 1 / trigamma, which is nearly linear."""
    root = 0.5 + 1 / value
    for _ in range(50):
        trigamma = polygamma(1, root)
        step = trigamma * (1 - trigamma / value) / polygamma(2, root)
        root += step
        if abs(step) < 1e-10 * root:
            break
    return float(root)
