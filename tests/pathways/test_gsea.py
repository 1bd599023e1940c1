import gseapy
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from regugraph.analytics.pathways.gsea import enrichment_scores, gsea, leading_edges
from regugraph.analytics.pathways.moments import class_moments

GENES = np.array([f"G{number}" for number in range(600)])
IS_CASE = np.arange(30) < 13


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    members = rng.random((40, len(GENES))) < rng.uniform(0.04, 0.2, (40, 1))
    values = rng.normal(size=(len(GENES), 30)) * rng.uniform(0.3, 2, (len(GENES), 1))
    values[members[0]] += 0.8 * IS_CASE
    values[members[1]] -= 0.8 * IS_CASE
    # Means far from zero bring the floor of the standard deviation into play.
    return values + rng.uniform(0, 8, (len(GENES), 1)), members


@pytest.mark.parametrize(("ours", "theirs"), [("signal_to_noise",) * 2, ("welch_t", "t_test")])
def test_gsea_equals_gseapy(data, ours, theirs):
    values, members = data
    expected = gseapy.gsea(
        data=pd.DataFrame(values, index=GENES).rename(columns=str),
        gene_sets={f"S{n:02}": GENES[row].tolist() for n, row in enumerate(members)},
        cls=np.where(IS_CASE, "case", "control").tolist(),
        method=theirs,
        permutation_num=500,
        threads=1,
    ).res2d.sort_values("Term")
    sets = csr_array(members.astype(float))
    permuted = np.random.default_rng(1).permuted(np.tile(IS_CASE, (500, 1)), axis=1)

    [found] = gsea(values, sets, IS_CASE, permuted, [ours])
    edges = leading_edges(getattr(class_moments(values, IS_CASE), ours), sets, found.es)

    np.testing.assert_allclose(found.es, expected["ES"].astype(float), atol=1e-9)
    assert [set(GENES[edge]) for edge in edges] == [
        set(genes.split(";")) for genes in expected["Lead_genes"]
    ]
    # These depend on the permutations drawn.
    np.testing.assert_allclose(found.nes, expected["NES"].astype(float), rtol=0.08)
    assert np.abs(found.fdr - expected["FDR q-val"].astype(float)).mean() < 0.05
    assert (found.fdr[:2] < 0.05).all()


def test_a_set_whose_genes_say_nothing_scores_zero():
    metric = np.array([[2.0, 1.0, 0.0, 0.0, -1.0]])
    members = csr_array([[0.0, 0, 1, 1, 0], [1, 1, 0, 0, 0]])
    assert enrichment_scores(metric, members.tocsc())[0] == pytest.approx([0, 1])


def test_missing_values_are_left_out_of_every_statistic(data):
    values = data[0][:50].copy()
    values[np.random.default_rng(2).random(values.shape) < 0.2] = np.nan
    labels = np.stack([IS_CASE, IS_CASE[::-1]])

    moments = class_moments(values, labels)

    for row, is_case in enumerate(labels):
        classes = values[:, is_case], values[:, ~is_case]
        for ours, equal_var in ((moments.pooled_t, True), (moments.welch_t, False)):
            t = stats.ttest_ind(*classes, axis=1, equal_var=equal_var, nan_policy="omit").statistic
            np.testing.assert_allclose(ours[row], t, atol=1e-9)
