"""Correction for many tests, without the cost of importing `scipy.stats`."""

import numpy as np

from regugraph.analytics.arrays import Matrix


def benjamini_hochberg(p: Matrix) -> Matrix:
    """The q-values of a vector of p-values, or of each column. A NaN is no test, and stays NaN."""
    order = np.argsort(p, axis=0)
    ranks = np.cumsum(np.ones(p.shape), axis=0)
    scaled = np.take_along_axis(p, order, axis=0) * np.isfinite(p).sum(axis=0) / ranks
    q = np.empty(p.shape)
    np.put_along_axis(q, order, np.fmin.accumulate(scaled[::-1], axis=0)[::-1], axis=0)
    return q
