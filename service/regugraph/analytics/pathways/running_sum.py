"""The compiled kernel of GSEA."""

import numba

from regugraph.analytics.arrays import Indices, Matrix, Vector


@numba.njit(cache=True, nogil=True, error_model="numpy")
def walk_rankings(
    metrics: Matrix,
    orders: Indices,
    starts: Indices,
    sets: Indices,
    step_down: Vector,
    step_up: Matrix,
    highest: Matrix,
    lowest: Matrix,
    gained: Vector,
) -> None:
    """Walk down each ranking once, and record the extremes of every set's running sum.

    A running sum peaks just after a member and dips just before one, so only the sets of the
    gene at hand need work: `sets[starts[gene]:starts[gene + 1]]`. `gained` is scratch space for
    a set's height plus the steps down that it would have taken if no gene were a member.
    """
    for ranking in range(orders.shape[0]):
        for gene_set in range(gained.shape[0]):
            gained[gene_set] = 0.0
        for position in range(orders.shape[1]):
            gene = orders[ranking, position]
            weight = abs(metrics[ranking, gene])
            for member in range(starts[gene], starts[gene + 1]):
                gene_set = sets[member]
                before = gained[gene_set] - position * step_down[gene_set]
                rise = weight * step_up[ranking, gene_set]
                gained[gene_set] += rise + step_down[gene_set]
                lowest[ranking, gene_set] = min(lowest[ranking, gene_set], before)
                highest[ranking, gene_set] = max(highest[ranking, gene_set], before + rise)
