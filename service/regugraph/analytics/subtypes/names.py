"""Names that last: a subtype or a cluster that persists through a refit keeps its name."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd

from regugraph.analytics.subtypes.clusters import NAME_SEPARATOR
from regugraph.analytics.subtypes.model import Fit, SubtypeModel


def keep_subtype_names(
    found: Fit, patients: Iterable[str], earlier: Mapping[str, str], used: Set[str]
) -> Fit:
    """Name the subtypes after those in `earlier` (sample -> subtype) that they continue.

    Only the samples of both fits are compared. A new subtype gets a name that is not in `used`, so
    that within an analysis one name never means two things.
    """
    if found.model.subtyping is None:
        return found
    labels = pd.Series(found.labels, list(patients))
    labels = labels[labels.index.isin(list(earlier))]
    now = {label: set(samples) for label, samples in labels.groupby(labels).groups.items()}
    before = {name: set(samples) for name, samples in labels.groupby(earlier).groups.items()}
    fresh = (name for number in count(1) if (name := f"S{number}") not in used)
    names = tuple(
        _forerunner(now.get(label, set()), before) or next(fresh) for label in range(found.model.k)
    )
    subtyping = replace(found.model.subtyping, names=names)
    return replace(found, model=replace(found.model, subtyping=subtyping))


def keep_cluster_names(found: Fit, earlier: SubtypeModel) -> Fit:
    """Name the clusters after those of `earlier` that they continue.

    A name is kept only while it is true: its regulators are still members, and still rise with
    the cluster's activity.
    """
    clusters, before = found.model.clusters, earlier.members()
    rising = np.array(found.model.regulators.regulons.names)[clusters.scores > 0]
    names = []
    for name, members in found.model.members().items():
        old = _forerunner(members, before)
        true = old and set(old.split(NAME_SEPARATOR)) <= members.intersection(rising)
        names.append(old if old and true else name)
    renamed = replace(clusters, names=tuple(names))
    return replace(found, model=replace(found.model, clusters=renamed))


def _forerunner(members: Set[str], earlier: Mapping[str, Set[str]]) -> str | None:
    """The earlier set that holds most of `members`, and has most of its own among them."""
    for name, others in earlier.items():
        if 2 * len(members & others) > max(len(members), len(others)):
            return name
    return None
