"""Which genes tell patients apart: those that move with others, and have two modes."""

import numpy as np
from scipy.linalg import eigh

from regugraph.analytics.arrays import Matrix, Vector
from regugraph.analytics.regulators.profiles import gene_means, ratio, split_missing

COMPONENTS = 10
TAIL = 0.05
CONSTANT = 1e-10  # a variance that is only rounding
MOST_PATIENTS = 500  # ten components settle long before this, and their cost is quadratic


def weigh_genes(log_ratios: Matrix) -> tuple[Vector, Matrix]:
    """Each gene's weight, and its weighted loadings on the leading principal components.

    The weight is the gene's share of variance in those components, times Sarle's bimodality
    coefficient, (skewness^2 + 1) / kurtosis. A gene that most patients lack has no weight.
    """
    total = log_ratios.shape[1]
    chosen = np.linspace(0, total - 1, min(total, MOST_PATIENTS)).astype(int)
    values = _winsorise(np.ascontiguousarray(log_ratios[:, chosen]))
    values -= gene_means(values)[:, None]
    terms, present = split_missing(values)
    count = present.sum(axis=1)
    share_present = count / len(chosen)

    loadings = np.nan_to_num(ratio(terms @ _patient_axes(terms), share_present[:, None]))
    squares = np.square(terms)
    variance, third, fourth = (
        ratio(np.einsum("ij,ij->i", *factors).astype(np.float64), count)
        for factors in [(terms, terms), (squares, terms), (squares, squares)]
    )
    shared = ratio(np.square(loadings).sum(axis=1) / len(chosen), variance)
    bimodality = ratio(ratio(third**2, variance) + variance**2, fourth)
    weights = np.minimum(shared, 1) * np.minimum(bimodality, 1)
    weights = np.where((share_present > 0.5) & (variance > CONSTANT), weights, 0)
    return weights, loadings * weights[:, None]


def _winsorise(values: Matrix) -> Matrix:
    """Each gene clipped at its own 5% tails, so that an odd patient makes no component."""
    ordered = np.sort(values, axis=1)  # missing values go last
    count, gene = (~np.isnan(values)).sum(axis=1), np.arange(len(values))
    tail = np.maximum((TAIL * count).astype(int), 1)
    return np.clip(values, ordered[gene, tail, None], ordered[gene, count - 1 - tail, None])


def _patient_axes(centred: Matrix) -> Matrix:
    """Patients x components: the leading principal axes, of unit length."""
    patients = centred.shape[1]
    leading = patients - min(COMPONENTS, patients - 2), patients - 1
    return np.asarray(eigh(centred.T @ centred, subset_by_index=leading)[1])
