import numpy as np
import pandas as pd
import pytest
from scipy.stats import permutation_test
from sklearn.metrics import roc_auc_score

from regugraph.analytics.evidence.discrimination import TESTS, discriminating_clusters

CLASSES = pd.Series(np.repeat(["adenoma", "carcinoma", "rare", None], [15, 12, 2, 3]))


@pytest.fixture(scope="module")
def activities():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(32, 4)), columns=list("abcd"))
    table.loc[CLASSES == "carcinoma", ["a", "b"]] += [3, 0.5]
    return table.assign(constant=2.0)


@pytest.fixture(scope="module")
def table(activities):
    return discriminating_clusters(activities, CLASSES, test=True).set_index("cluster")


@pytest.mark.parametrize("cluster", list("abcd"))
def test_the_statistics_agree_with_scipy_and_scikit_learn(activities, table, cluster):
    def criterion(x, y, axis=-1):
        return (x.mean(axis) - y.mean(axis)) ** 2 / (x.var(axis, ddof=1) + y.var(axis, ddof=1))

    first, second = np.split(activities[cluster].to_numpy()[:27], [15])
    test = permutation_test((first, second), criterion, alternative="greater", random_state=0)
    row = table.loc[cluster]
    assert row["fisher"] == pytest.approx(test.statistic)
    assert row["p"] == pytest.approx(test.pvalue, abs=0.05)
    auc = roc_auc_score(CLASSES[:27] == row["higher"], activities[cluster][:27])
    assert row["auc"] == pytest.approx(auc)


def test_only_the_planted_cluster_passes_the_rule(table):
    assert table.index[table["significant"]].tolist() == ["a"] == table.index[:1].tolist()
    assert table.loc["constant", "p"] == 1
    assert set(zip(table["first"], table["second"], strict=True)) == {("adenoma", "carcinoma")}


def test_discovered_classes_get_effect_sizes_alone(activities, table):
    effects = discriminating_clusters(activities, CLASSES, test=False).set_index("cluster")
    assert effects[TESTS].isna().all(axis=None)
    pd.testing.assert_series_equal(effects["auc"], table["auc"])


def test_one_class_has_no_pair(activities):
    assert discriminating_clusters(activities[:15], CLASSES[:15], test=True).empty
