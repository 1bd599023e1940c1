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

    `labels` is from the run's own settings, `cuts` from the same fit held to each k, and `rivals`
    from other methods. `chosen` is the k that the fit would choose: 1 for no clear subtypes.
    """

    drawn: Indices
    labels: Indices
    cuts: Mapping[int, Indices]
    rivals: Mapping[str, Indices]
    chosen: int


def subtype_stability(subtypes: pd.Series, k: int, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each subtype of the solution with `k`: its mean Jaccard index with its match in a refit."""
    labels, names = pd.factorize(subtypes, sort=True)
    found = [recovery(labels[refit.drawn], refit.cuts[k], len(names))[0] for refit in refits]
    table = pd.DataFrame({"k": k, "subtype": names, "samples": np.bincount(labels)})
    return table.join(_over_draws(pd.DataFrame(found), "stability"))


def sample_stability(subtypes: pd.Series, k: int, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each sample's share of its draws in which it stayed with its subtype."""
    labels, names = pd.factorize(subtypes, sort=True)
    draws, stayed = np.zeros((2, len(labels)), int)
    for refit in refits:
        draws[refit.drawn] += 1
        stayed[refit.drawn] += recovery(labels[refit.drawn], refit.cuts[k], len(names))[1]
    table = pd.DataFrame({"subtype": subtypes, "stability": stayed, "draws": draws})
    return table.assign(stability=table["stability"] / table["draws"])


def agreement(groups: pd.Series, method: str, refits: Sequence[Refit]) -> pd.DataFrame:
    """Each method's adjusted Rand index with the known `groups`, over the same draws.

    `wins` is the share of them in which a rival did better than `method`.
    """
    truth, _ = pd.factorize(groups)
    scores = pd.DataFrame([_rand_indices(truth[refit.drawn], method, refit) for refit in refits])
    table = _over_draws(scores, "ari")
    table["wins"] = scores.drop(columns=method).gt(scores[method], axis=0).mean()
    return table.reset_index(names="method")


def _over_draws(scores: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each column's mean, and the interval that holds the middle 95% of the draws.

    An interval for the mean would shrink to nothing with more draws of the same patients.
    """
    scores = scores.astype(float)
    low, high = scores.quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({measure: scores.mean(), "low": low, "high": high}).round(6)


def _rand_indices(truth: Indices, method: str, refit: Refit) -> dict[str, float]:
    known = truth >= 0
    found = {method: refit.labels, **refit.rivals}
    return {name: adjusted_rand_score(truth[known], found[name][known]) for name in found}
