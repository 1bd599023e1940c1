"""The paper's regulator clusters: regulators that share their targets."""

import numpy as np
from scipy.spatial.distance import squareform

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.calls import RegulatorModel, call_regulators
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.subtypes.clusters import (
    MOST_CLUSTERS,
    Clusters,
    MedianSums,
    cluster_names,
    member_matrix,
    member_scores,
)
from regugraph.analytics.subtypes.ward import best_silhouette, cut_tree, ward_tree
from regugraph_messages import RegugraphError, counted

FEWEST_CLUSTERS = 3  # over two activities, Pearson's r between samples is always +1 or -1


def cluster_by_targets(model: RegulatorModel, log_ratios: Matrix) -> Clusters:
    """Ward on the Jaccard distance between the regulators that are in any sample's best hundred."""
    regulons = model.regulons
    best = call_regulators(model, model.scores(log_ratios)).best
    called = np.flatnonzero(np.isin(regulons.names, best["regulator"].unique()))
    if len(called) <= FEWEST_CLUSTERS:
        raise RegugraphError(
            f"SNEA called {counted(len(called), 'regulator')} in all the samples, too few to "
            "cluster. Use a larger network, or --method robust."
        )
    targets = regulons.members[called].astype(np.float64)
    shared = (targets @ targets.T).toarray()
    sizes = shared.diagonal()
    jaccard = 1 - shared / (sizes[:, None] + sizes - shared)
    tree = ward_tree(np.sqrt(squareform(jaccard)))  # the square root makes it R's ward.D
    numbers = range(FEWEST_CLUSTERS, min(MOST_CLUSTERS, len(called) - 1) + 1)

    membership = np.full(len(regulons.names), -1)
    membership[called] = cut_tree(tree, best_silhouette(tree, jaccard, "precomputed", numbers))
    measure = MedianSums(member_matrix(membership, np.ones(len(membership), np.float32)))
    activities = measure.activities(regulons, log_ratios)
    scores = member_scores(membership, signed_scores(regulons, log_ratios), activities)
    return Clusters(cluster_names(regulons, membership, scores), membership, scores, tree, measure)
