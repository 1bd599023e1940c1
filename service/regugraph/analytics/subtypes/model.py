"""The whole of subtyping: `fit` learns a frozen model from a cohort, and `score` applies it."""

from dataclasses import dataclass, replace

import numpy as np

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.regulators.calls import RegulatorModel, fit_regulators
from regugraph.analytics.regulators.profiles import blocks
from regugraph.analytics.regulators.regulons import Regulons
from regugraph.analytics.subtypes.clusters import Clusters
from regugraph.analytics.subtypes.likeness import Likeness, distance_limits
from regugraph.analytics.subtypes.mixture import FEWEST_MEMBERS
from regugraph.analytics.subtypes.number import Structure, candidates, find_structure
from regugraph.analytics.subtypes.partition import (
    Components,
    Correlation,
    Partition,
    Space,
    mixture_partition,
    ward_partition,
)
from regugraph.analytics.subtypes.shared_activity import cluster_by_activity
from regugraph.analytics.subtypes.shared_targets import cluster_by_targets
from regugraph.analytics.subtypes.ward import best_silhouette, ward_tree
from regugraph_messages import RegugraphError, counted

CLUSTERINGS = {"robust": cluster_by_activity, "published": cluster_by_targets}
NO_SUBTYPE = -1
FEWEST_TO_CHOOSE = 2 * FEWEST_MEMBERS


@dataclass(frozen=True)
class Subtyping:
    """The subtypes, and for each the distance from the cohort beyond which it takes no sample."""

    names: tuple[str, ...]
    partition: Partition
    limits: Vector


@dataclass(frozen=True)
class SubtypeModel:
    """All that `score` needs. `structure` is the test for subtypes, where one was made."""

    regulators: RegulatorModel
    clusters: Clusters
    likeness: Likeness
    seed: int
    structure: Structure | None = None
    subtyping: Subtyping | None = None

    @property
    def subtypes(self) -> tuple[str, ...]:
        return self.subtyping.names if self.subtyping else ()

    @property
    def k(self) -> int:
        """0 where there are no clear subtypes."""
        return len(self.subtypes)

    def members(self) -> dict[str, set[str]]:
        """Each cluster's regulators."""
        regulators = np.array(self.regulators.regulons.names)
        return {
            name: set(regulators[self.clusters.membership == number].tolist())
            for number, name in enumerate(self.clusters.names)
        }

    def activities(self, log_ratios: Matrix) -> Matrix:
        """Clusters x samples."""
        return self.clusters.measure.activities(self.regulators.regulons, log_ratios)


@dataclass(frozen=True)
class Fit:
    """A model, with what it made of its own patients. `activities` is clusters x patients."""

    model: SubtypeModel
    activities: Matrix
    distances: Vector
    labels: Indices


@dataclass(frozen=True)
class Scores:
    """`labels` is each sample's nearest subtype; one that is `unlike` the cohort gets none."""

    activities: Matrix
    distances: Vector
    labels: Indices
    margins: Vector
    unlike: Mask


def fit(
    values: Matrix,
    regulons: Regulons,
    *,
    patients: Indices,
    controls: Indices,
    method: str = "robust",
    k: int | None = None,
    seed: int = 0,
    origins: Indices | None = None,
) -> Fit:
    """Find regulator clusters and subtypes among the columns `patients` of genes x samples.

    `values` are on a log scale, with NaN where missing. With no `k` the number is chosen, and
    the default method may find no clear subtypes. Replicates share a number in `origins`.
    """
    _require_patients(len(patients), k)
    regulators = fit_regulators(
        values, regulons, patients=patients, controls=controls, method=method
    )
    log_ratios = regulators.log_ratios(values, patients)
    found = uncut(regulators, log_ratios, log_ratios, seed)
    if k is not None:
        return cut(found, k)
    if method == "published":
        points = Correlation().points(found.activities)
        ks = candidates(len(patients))
        return cut(found, best_silhouette(ward_tree(points), points, "sqeuclidean", ks))
    tested = _distinct(found.activities, patients if origins is None else origins)
    _require_patients(tested.shape[1], k)
    structure = find_structure(Components.of(tested).components(tested), seed)
    found = replace(found, model=replace(found.model, structure=structure))
    return cut(found, structure.k) if structure.clear else found


def _distinct(activities: Matrix, origins: Indices) -> Matrix:
    """Without replicates and copies, each of which the test would take for a small group."""
    first = activities[:, np.sort(np.unique(origins, return_index=True)[1])]
    return np.asarray(first[:, np.sort(np.unique(first, axis=1, return_index=True)[1])])


def uncut(regulators: RegulatorModel, log_ratios: Matrix, teachers: Matrix, seed: int) -> Fit:
    """The fit of these patients before any subtypes are drawn. `teachers` shape the clusters."""
    likeness = Likeness.of(log_ratios)
    clusters = CLUSTERINGS[regulators.method](regulators, teachers)
    model = SubtypeModel(regulators, clusters, likeness, seed)
    distances = model.likeness.own_distances(log_ratios)
    return Fit(model, model.activities(log_ratios), distances, np.full(len(distances), NO_SUBTYPE))


def cut(found: Fit, k: int) -> Fit:
    """The same clusters and patients, in k subtypes."""
    return with_subtypes(found, *split(found.model, found.activities, k))


def split(model: SubtypeModel, activities: Matrix, k: int) -> tuple[Partition, Indices]:
    """Patients in k subtypes, by the model's method."""
    if model.regulators.method == "published":
        return ward_partition(Correlation(), activities, k)
    return mixture_partition(activities, k, model.seed)


def space_of(model: SubtypeModel, activities: Matrix) -> Space:
    """Where the model's method measures distances between patients with these activities."""
    return Correlation() if model.regulators.method == "published" else Components.of(activities)


def with_subtypes(found: Fit, partition: Partition, labels: Indices) -> Fit:
    names = tuple(f"S{number + 1}" for number in range(len(partition.centres)))
    subtyping = Subtyping(names, partition, distance_limits(found.distances, labels))
    return replace(found, model=replace(found.model, subtyping=subtyping), labels=labels)


def score(model: SubtypeModel, values: Matrix) -> Scores:
    """Place samples, genes x samples in the model's order. Each is scored as if it came alone."""
    activities, distances = [], []
    for block in blocks(values):
        log_ratios = model.regulators.log_ratios(block)
        activities.append(model.activities(log_ratios))
        distances.append(model.likeness.distances(log_ratios))
    return _placed(model, np.hstack(activities), np.hstack(distances))


def own_scores(found: Fit) -> Scores:
    """The fitted patients' places, each one's distance being from all the others."""
    return _placed(found.model, found.activities, found.distances, found.labels)


def _placed(
    model: SubtypeModel, activities: Matrix, distances: Vector, labels: Indices | None = None
) -> Scores:
    if model.subtyping is None:
        nowhere, unlike = np.full(len(distances), NO_SUBTYPE), np.zeros(len(distances), bool)
        return Scores(activities, distances, nowhere, np.full(len(distances), np.nan), unlike)
    partition = model.subtyping.partition
    labels = partition.nearest(activities) if labels is None else labels
    unlike = ~(distances <= model.subtyping.limits[labels])
    return Scores(activities, distances, labels, partition.margins(activities, labels), unlike)


def _require_patients(patients: int, k: int | None) -> None:
    if k is not None and k < 2:
        raise RegugraphError(f"--k must be 2 or more, not {k}. For no subtypes: --regulators-only.")
    needed = FEWEST_TO_CHOOSE if k is None else 2 * k
    if patients < needed:
        goal = "choose a number of subtypes" if k is None else f"find {k} subtypes"
        fewer = f"Pass --k {patients // 2}, or" if patients >= 4 else "Add samples, or pass"
        raise RegugraphError(
            f"Too few samples: there {'is' if patients == 1 else 'are'} "
            f"{counted(patients, 'patient')} to cluster (controls do not count), and it takes "
            f"{needed} to {goal}. {fewer} --regulators-only for each sample's regulators alone."
        )
