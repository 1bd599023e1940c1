"""The regulator clusters that tell two classes of samples apart (Pyatnitskiy et al. 2014)."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from regugraph.analytics.arrays import Matrix, Vector
from regugraph.analytics.evidence.resampling import subsample
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.parallel import each

FEWEST_SAMPLES = 3
PERMUTATIONS = 1000
SUBSAMPLES = 100
ALPHA = 0.05
CONSISTENT = 0.9  # a cluster must reach ALPHA in more than this share of the subsamples

EFFECTS = ["first", "second", "cluster", "higher", "fisher", "auc"]
TESTS = ["p", "q", "consistency", "significant"]


def discriminating_clusters(
    activities: pd.DataFrame, classes: pd.Series, *, test: bool, seed: int = 0
) -> pd.DataFrame:
    """One row for each pair of classes and each cluster, the best of a pair first.

    `activities` is samples x clusters. Classes of fewer than three samples are left out. Classes
    that were found in these very activities differ by construction, and get no `test`.
    """
    members = {
        str(name): rows for name, rows in activities.groupby(classes) if len(rows) >= FEWEST_SAMPLES
    }
    compare = partial(_compare, members, test=test, seed=seed)
    tables = each(compare, combinations(members, 2), "Comparing clusters")
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table.reindex(columns=EFFECTS + TESTS).astype({"significant": "boolean"})


def _compare(
    members: dict[str, pd.DataFrame], pair: tuple[str, str], *, test: bool, seed: int
) -> pd.DataFrame:
    first, second = (members[name].to_numpy(np.float64) for name in pair)
    auc = mannwhitneyu(first, second, method="asymptotic").statistic / (len(first) * len(second))
    table = pd.DataFrame({"first": pair[0], "second": pair[1], "cluster": members[pair[0]].columns})
    table["higher"] = np.where(auc >= 0.5, *pair)
    table["fisher"] = fisher_criterion(np.vstack([first, second]), _split(first, second)[None])[0]
    table["auc"] = np.maximum(auc, 1 - auc)
    if test:
        rng = np.random.default_rng(seed)
        table["p"] = _permutation_p(first, second, _relabellings(first, second, rng))
        table["q"] = benjamini_hochberg(table["p"].to_numpy())
        table["consistency"] = _consistency(first, second, rng)
        table["significant"] = table["consistency"] > CONSISTENT
    return table.sort_values("fisher", ascending=False, kind="stable")


def fisher_criterion(values: Matrix, splits: Matrix) -> Matrix:
    """(mean1 - mean2)^2 / (variance1 + variance2), splits x features.

    `values` is samples x features. Each row of `splits` is 1 in the first class, else 0.
    """
    centred = values - values.mean(axis=0)
    size = splits.sum(axis=1, keepdims=True)
    rest = len(values) - size
    total, squares = splits @ centred, splits @ centred**2
    spread = (squares - total**2 / size) / (size - 1)
    spread += ((centred**2).sum(axis=0) - squares - total**2 / rest) / (rest - 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((total / size + total / rest) ** 2 / np.maximum(spread, 0))


def _consistency(first: Matrix, second: Matrix, rng: np.random.Generator) -> Vector:
    """The share of subsamples in which each feature's permutation p is below ALPHA."""

    def draw() -> tuple[Matrix, Matrix]:
        return first[subsample(len(first), rng)], second[subsample(len(second), rng)]

    splits = _relabellings(*draw(), rng)  # every subsample has the same two sizes
    passed = [_permutation_p(*draw(), splits) < ALPHA for _ in range(SUBSAMPLES)]
    return np.asarray(np.mean(passed, axis=0))


def _permutation_p(first: Matrix, second: Matrix, splits: Matrix) -> Vector:
    criteria = fisher_criterion(np.vstack([first, second]), splits)
    # Rounding must not let the true split beat itself, and a constant feature (NaN) beats nothing.
    beaten = criteria < criteria[0] * (1 - 1e-9)
    return np.asarray(1 - beaten.mean(axis=0))


def _relabellings(first: Matrix, second: Matrix, rng: np.random.Generator) -> Matrix:
    """The true split of the samples, then PERMUTATIONS random ones."""
    true = _split(first, second)
    return np.vstack([true, rng.permuted(np.tile(true, (PERMUTATIONS, 1)), axis=1)])


def _split(first: Matrix, second: Matrix) -> Vector:
    return np.repeat([1.0, 0.0], [len(first), len(second)])
