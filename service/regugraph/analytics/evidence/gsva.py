"""Gene set variation analysis (Hänzelmann, Castelo and Guinney 2013), at its default settings."""

import numpy as np
from numba import njit
from scipy.sparse import csc_array, csr_array

from regugraph.analytics.arrays import Indices, Matrix, Vector

BANDWIDTH = 0.25  # of the Gaussian kernel, in standard deviations of the gene
REACH = 6.0  # standard deviations past which a Gaussian is taken for zero


def gsva(values: Matrix, sets: csr_array) -> Matrix:
    """Scores from -1 to 1, sets x samples.

    `values` is genes x samples with no NaN, and `sets` marks members, sets x genes. Constant genes
    are left out, and a set that then holds no gene, or every gene, scores 0.
    """
    varying = np.flatnonzero(np.ptp(values, axis=1) > 0)
    quantiles = np.empty((values.shape[1], len(varying)), dtype=np.float32)
    for column, gene in enumerate(varying):
        quantiles[:, column] = _kernel_cdf(values[gene].astype(np.float64))
    members = csc_array(sets[:, varying])
    sizes = np.bincount(members.indices, minlength=sets.shape[0])
    return np.column_stack(
        [_walks(np.argsort(-row), members.indptr, members.indices, sizes) for row in quantiles]
    )


@njit(cache=True, fastmath=True)
def _kernel_cdf(gene: Vector) -> Vector:
    """For each x of `gene`, the mean over its y of Phi((x - y) / bandwidth).

    The sum over pairs is quadratic in the samples. The Fourier series of Phi parts x from y, so
    about thirty passes give the same values to 1e-8.
    """
    centred = gene - gene.mean()
    z = centred / (BANDWIDTH * np.sqrt((centred**2).sum() / (len(gene) - 1)))
    period = z.max() - z.min() + REACH
    step = np.exp(2j * np.pi / period * z)
    wave = step.copy()
    cdf: Vector = 0.5 + z / period
    for term in range(1, int(REACH * period / (2 * np.pi)) + 1):
        damping = np.exp(-2 * (np.pi * term / period) ** 2) / (np.pi * term)
        weight = damping * np.conj(wave.mean())
        for sample in range(len(gene)):
            cdf[sample] += (weight * wave[sample]).imag
            wave[sample] *= step[sample]
    return cdf


@njit(cache=True)
def _walks(ranking: Indices, starts: Indices, sets: Indices, sizes: Indices) -> Vector:
    """Every set's running sum down one sample's ranking: its highest point plus its lowest.

    Gene g belongs to `sets[starts[g]:starts[g + 1]]`. A sum turns only at a member, so one pass
    over the memberships serves all sets.
    """
    genes = len(ranking)
    weights = np.abs(genes / 2 - np.arange(genes))
    totals = np.zeros(len(sizes))
    for rank, gene in enumerate(ranking):
        for member in sets[starts[gene] : starts[gene + 1]]:
            totals[member] += weights[rank]
    hits, risen, highest, lowest = np.zeros((4, len(sizes)))
    for rank, gene in enumerate(ranking):
        for member in sets[starts[gene] : starts[gene + 1]]:
            if totals[member] > 0 and sizes[member] < genes:
                fallen = (rank - hits[member]) / (genes - sizes[member])
                lowest[member] = min(lowest[member], risen[member] - fallen)
                risen[member] += weights[rank] / totals[member]
                highest[member] = max(highest[member], risen[member] - fallen)
                hits[member] += 1
    scores: Vector = highest + lowest
    return scores
