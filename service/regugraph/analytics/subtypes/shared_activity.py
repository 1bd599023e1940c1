"""The default regulator clusters: regulators whose targets rise and fall in the same patients.

Genes and regulators are handled by their loadings on the cohort's leading components, so nothing
here grows with the number of patients.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from regugraph.analytics.arrays import Indices, Matrix, Vector
from regugraph.analytics.regulators.calls import RegulatorModel
from regugraph.analytics.regulators.profiles import blocks, gene_means
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.subtypes.clusters import (
    MOST_CLUSTERS,
    Clusters,
    GeneMap,
    cluster_names,
    member_matrix,
    member_scores,
)
from regugraph.analytics.subtypes.gene_weights import weigh_genes
from regugraph.analytics.subtypes.mixture import unit_rows
from regugraph.analytics.subtypes.ward import cut_tree, ward_tree
from regugraph_messages import RegugraphError, counted

FEWEST_REGULATORS = 5


def cluster_by_activity(model: RegulatorModel, log_ratios: Matrix) -> Clusters:
    """Ward on 1 - |r| between the regulators' activities, cut into fifty clusters."""
    regulons = model.regulons
    if len(regulons.names) < FEWEST_REGULATORS:
        raise RegugraphError(
            f"The network has {counted(len(regulons.names), 'regulator')} with enough measured "
            "targets, too few to cluster. Use a larger network, or pass --regulators-only."
        )
    weights, loadings = weigh_genes(log_ratios)
    components = _first_components(_with_followers(regulons.members, loadings), loadings)
    directions = unit_rows(components @ loadings)
    distances = 1 - abs(squareform(directions @ directions.T, checks=False))
    tree = ward_tree(np.sqrt(np.maximum(distances, 0)))
    membership = cut_tree(tree, min(MOST_CLUSTERS, len(directions)))

    sums = member_matrix(membership, _aligned(directions, membership))
    gene_map = csr_array((sums @ components) * weights, dtype=np.float32)
    gene_map.eliminate_zeros()
    centre = gene_means(log_ratios)
    activities = GeneMap(gene_map, centre).activities(regulons, log_ratios)
    scores = member_scores(membership, signed_scores(regulons, log_ratios), activities)

    # A component's sign is arbitrary: let each activity rise with its strongest regulators.
    turn = np.where(np.bincount(membership, np.nan_to_num(scores) ** 3) < 0, -1, 1)
    scores *= turn[membership]
    measure = GeneMap(csr_array(gene_map * turn[:, None], dtype=np.float32), centre)
    return Clusters(cluster_names(regulons, membership, scores), membership, scores, tree, measure)


def _with_followers(members: csr_array, loadings: Matrix) -> csr_array:
    """The regulons, after each gene that is in none has joined the one that it follows best."""
    directions = unit_rows(_first_components(members, loadings) @ loadings)
    free = np.flatnonzero(members.sum(axis=0) == 0)
    joined = np.hstack(
        [abs(directions @ genes).argmax(axis=0) for genes in blocks(loadings[free].T)]
    )
    return members + csr_array((np.ones(len(free)), (joined, free)), shape=members.shape)


def _first_components(members: csr_array, loadings: Matrix) -> csr_array:
    """Regulators x genes: the weights of each regulon's first principal component.

    Each gene is first divided by the square root of its connectivity, so shared targets count less.
    """
    damping = 1 / np.sqrt(np.maximum(members.sum(axis=0), 1))
    damped = loadings * damping[:, None]
    scatter = np.stack([members @ (damped * column[:, None]) for column in damped.T], axis=1)
    variances, axes = np.linalg.eigh(scatter)
    first = axes[:, :, -1] / np.sqrt(np.maximum(variances[:, -1:], np.finfo(float).tiny))
    regulator, gene = members.tocoo().coords
    weights = sum(first[regulator, axis] * damped[gene, axis] for axis in range(first.shape[1]))
    return csr_array((weights * damping[gene], (regulator, gene)), shape=members.shape)


def _aligned(directions: Matrix, membership: Indices) -> Vector:
    """Each regulator's weight in its cluster's sum: signed to agree with the first member."""
    first = np.unique(membership, return_index=True)[1][membership]
    signs = np.where((directions * directions[first]).sum(axis=1) < 0, -1, 1)
    return np.asarray(signs / np.sqrt(np.bincount(membership))[membership])
