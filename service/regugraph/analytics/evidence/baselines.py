"""The two ways of finding subtypes that the first paper compares itself with."""

import kmedoids
import numpy as np
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Matrix
from regugraph.analytics.evidence.gsva import gsva
from regugraph.analytics.regulators.profiles import gene_means, standardise
from regugraph.analytics.subtypes.ward import correlation_coordinates, cut_tree, ward_tree


def complete_profiles(values: Matrix, patients: Indices) -> Matrix:
    """The patients, standardised. Neither method allows a gap, so one takes its gene's mean."""
    profiles = standardise(values, patients)
    np.copyto(profiles, np.nan_to_num(gene_means(profiles))[:, None], where=np.isnan(profiles))
    return profiles


def pam_labels(profiles: Matrix, k: int) -> Indices:
    """Partitioning around medoids on 1 - Pearson r between the samples."""
    distances = 1 - np.corrcoef(profiles, rowvar=False, dtype=np.float32)
    # FastPAM1 makes the original algorithm's swaps, k times faster.
    return np.asarray(kmedoids.fastpam1(distances, k, init="build").labels, dtype=np.intp)


def gsva_labels(profiles: Matrix, sets: csr_array, k: int) -> Indices:
    """Ward's clustering of the samples' GSVA scores."""
    return ward_labels(gsva(profiles, sets), k)


def ward_labels(features: Matrix, k: int) -> Indices:
    """Ward's clustering on 1 - Pearson r between the samples of `features`, features x samples."""
    return cut_tree(ward_tree(correlation_coordinates(features)), k)
