"""What repeated fits on subsamples say about a run's subtypes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from regugraph.analytics.arrays import Indices
from regugraph.analytics.evidence.resampling import recovery


@dataclass(frozen=True)
class Refit:
    """Labels of the patients in `drawn`, from 0, and -1 for no subtype.

    `labels` is from the whole fit, with its choice of k; `cuts` from that fit held to each other
    k; `rivals` from other methods, by name.
    """

    drawn: Indices
    labels: Indices
    cuts: Mapping[int, Indices]
    rivals: Mapping[str, Indices]


def subtype_stability(subtypes: pd.Series, k: int, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each subtype of the solution with `k`: its mean Jaccard index with its match in a refit."""
    labels, names = pd.factorize(subtypes, sort=True)
    found = [recovery(labels[refit.drawn], refit.cuts[k], len(names))[0] for refit in refits]
    sizes = np.bincount(labels[labels >= 0])
    stability = pd.DataFrame(found).mean()
    return pd.DataFrame({"k": k, "subtype": names, "samples": sizes, "stability": stability})


def sample_stability(subtypes: pd.Series, k: int, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each sample's share of its draws in which it stayed with its subtype."""
    labels, names = pd.factorize(subtypes, sort=True)
    draws, stayed = np.zeros((2, len(labels)), int)
    for refit in refits:
        draws[refit.drawn] += 1
        stayed[refit.drawn] += recovery(labels[refit.drawn], refit.cuts[k], len(names))[1]
    table = pd.DataFrame({"subtype": subtypes, "stability": stayed, "draws": draws})
    return table.assign(stability=table["stability"] / table["draws"])


def chosen_shares(refits: Sequence[Refit]) -> pd.Series:
    """The share of the refits that found each number of subtypes; 0 is no clear subtypes."""
    return pd.Series([refit.labels.max() + 1 for refit in refits]).value_counts(normalize=True)


def agreement(groups: pd.Series, method: str, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each method's adjusted Rand index with the known `groups`, over the same draws.

    The interval holds the middle 95% of the draws. One for their mean would shrink to nothing with
    more draws of the same patients. `wins` is the share in which a rival did better than `method`.
    """
    truth, _ = pd.factorize(groups)
    scores = pd.DataFrame([_rand_indices(truth[refit.drawn], method, refit) for refit in refits])
    table = pd.DataFrame({"ari": scores.mean()})
    table["low"], table["high"] = scores.quantile([0.025, 0.975]).to_numpy()
    table["wins"] = scores.drop(columns=method).gt(scores[method], axis=0).mean()
    return table.reset_index(names="method")


def _rand_indices(truth: Indices, method: str, refit: Refit) -> dict[str, float]:
    known = truth >= 0
    found = {method: refit.labels, **refit.rivals}
    return {name: adjusted_rand_score(truth[known], found[name][known]) for name in found}
