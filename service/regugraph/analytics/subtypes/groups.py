"""Group mode: diagnoses are averaged first, and then clustered."""

import numpy as np

from regugraph.analytics.arrays import Indices, Matrix
from regugraph.analytics.regulators.calls import fit_regulators
from regugraph.analytics.regulators.profiles import gene_means, gene_variances
from regugraph.analytics.regulators.regulons import Regulons
from regugraph.analytics.subtypes.model import (
    Fit,
    SubtypeModel,
    space_of,
    uncut,
    with_subtypes,
)
from regugraph.analytics.subtypes.partition import ward_partition
from regugraph.analytics.subtypes.ward import best_silhouette, ward_tree
from regugraph_messages import RegugraphError, counted

FEWEST_GROUPS = 3


def fit_groups(
    values: Matrix,
    regulons: Regulons,
    *,
    patients: Indices,
    controls: Indices,
    diagnoses: Indices,
    method: str = "robust",
    k: int | None = None,
) -> Fit:
    """Cluster the diagnoses by Ward's method. Each patient is labelled as their diagnosis is.

    `diagnoses` numbers each patient's group from 0. With no `k`, the best silhouette decides.
    """
    count = int(diagnoses.max(initial=-1)) + 1
    _require_groups(count, k)
    regulators = fit_regulators(
        values, regulons, patients=patients, controls=controls, method=method
    )
    log_ratios = regulators.log_ratios(values, patients)
    averages = group_means(log_ratios, diagnoses)
    # A handful of averages is enough for SNEA, but not to learn which genes move together.
    found = uncut(regulators, log_ratios, averages if method == "published" else log_ratios, seed=0)

    activities = found.model.activities(averages)
    space = space_of(found.model, found.activities)
    if k is None:
        points = space.points(activities)
        k = best_silhouette(ward_tree(points), points, "sqeuclidean", range(2, count))
    partition, labels = ward_partition(space, activities, k)
    return with_subtypes(found, partition, labels[diagnoses])


def group_means(profiles: Matrix, diagnoses: Indices) -> Matrix:
    """Genes x groups: each group's average patient."""
    groups = range(diagnoses.max() + 1)
    return np.array([gene_means(profiles[:, diagnoses == group]) for group in groups]).T


def steady_share(model: SubtypeModel, controls: Matrix) -> float | None:
    """The share of genes that vary less within the controls than across the patients.

    It is the paper's check that the controls are alike enough to be averaged.
    """
    excess = model.likeness.variances - gene_variances(model.regulators.log_ratios(controls))
    known = excess[~np.isnan(excess)]
    return float((known > 0).mean()) if len(known) else None


def _require_groups(count: int, k: int | None) -> None:
    if count < FEWEST_GROUPS:
        raise RegugraphError(
            f"--by-group clusters diagnoses, and needs {FEWEST_GROUPS} besides the controls; "
            f"there {'is' if count == 1 else 'are'} {counted(count, 'group')}. Leave it out to "
            "cluster the patients."
        )
    if k is not None and not 2 <= k <= count:
        raise RegugraphError(f"With {counted(count, 'group')}, --k must be from 2 to {count}.")
