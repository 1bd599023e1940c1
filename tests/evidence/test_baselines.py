import gseapy
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

from regugraph.analytics.evidence.baselines import complete_profiles, gsva_labels, pam_labels
from regugraph.analytics.evidence.gsva import _kernel_cdf, gsva


def test_gsva_agrees_with_gseapy():
    rng = np.random.default_rng(0)
    values = rng.standard_t(5, size=(600, 25))
    members = rng.random((20, 600)) < rng.uniform(0.04, 0.3, size=(20, 1))
    genes, samples = [f"G{i}" for i in range(600)], [f"s{i:02}" for i in range(25)]
    sets = {f"set{i:02}": list(np.array(genes)[row]) for i, row in enumerate(members)}
    theirs = gseapy.gsva(pd.DataFrame(values, genes, samples), sets, min_size=1, threads=1).res2d
    expected = theirs.pivot(index="Term", columns="Name", values="ES").to_numpy(float)
    # GSEApy reads the normal distribution from a table, which swaps a few neighbouring ranks.
    np.testing.assert_allclose(gsva(values, csr_array(members)), expected, atol=5e-3)


@pytest.mark.parametrize("samples", [2, 30, 2000])
def test_the_kernel_series_equals_the_sum_over_pairs(samples):
    gene = np.random.default_rng(0).standard_cauchy(samples)
    exact = norm.cdf((gene[:, None] - gene) / (gene.std(ddof=1) / 4)).mean(axis=1)
    np.testing.assert_allclose(_kernel_cdf(gene), exact, atol=1e-8, rtol=0)


def test_gsva_leaves_constant_genes_out():
    values = np.random.default_rng(0).normal(size=(40, 8))
    members = np.zeros((2, 40))
    members[0, :10] = members[1, :2] = 1
    values[:2] = 7
    scores = gsva(values, csr_array(members))
    np.testing.assert_array_equal(scores[:1], gsva(values[2:], csr_array(members[:1, 2:])))
    assert not scores[1].any()


def test_pam_agrees_with_r():
    """cluster 2.1.4: pam(as.dist(1 - cor(x)), 4)$clustering."""
    expected = [1, 2, 2, 1, 2, 3, 1, 2, 3, 1, 2, 2, 1, 2, 4, 1, 2, 4, 3, 2, 4, 1, 2, 4]
    i, j = np.ogrid[1:31, 1:25]
    x = np.sin(i * j + i * i / 7) + np.cos(i * (j % 3)) / 2
    assert adjusted_rand_score(expected, pam_labels(x, 4)) == 1


def test_both_rivals_find_plain_groups_despite_gaps():
    rng = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2], 8)
    values = rng.normal(size=(300, 24)) + 3 * (np.arange(300)[:, None] // 50 == groups)
    values[rng.random(values.shape) < 0.05] = np.nan
    values[-1] = np.nan
    profiles = complete_profiles(values, np.arange(24))
    sets = csr_array(np.arange(300) // 25 == np.arange(12)[:, None])
    assert adjusted_rand_score(groups, pam_labels(profiles, 3)) == 1
    assert adjusted_rand_score(groups, gsva_labels(profiles, sets, 3)) == 1
