import numpy as np
import pytest
from scipy.sparse import csr_array

from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.pathways.permutations import Design, exchanges
from regugraph.analytics.pathways.set_test import set_test


def design(classes, patients=None, blocks=None):
    """Each argument has a character for each sample."""

    def codes(text):
        return np.array([ord(character) for character in text])

    return Design(
        codes(classes) == ord("T"),
        codes(patients) if patients else np.arange(len(classes)),
        codes(blocks or "x" * len(classes)),
    )


def disjoint_sets(count, size):
    return csr_array(np.repeat(np.eye(count), size, axis=1))


def p_values(values, members, labels, seed=0):
    rng = np.random.default_rng(seed)
    return set_test(values, members, exchanges(labels), permutations=200, fdr=0.05, rng=rng)


@pytest.mark.parametrize("count", [20, 1000])
def test_labels_stay_within_pairs_and_blocks_and_patients_move_whole(count):
    labels = design("TNTN" + "TTNNT" + "TNN", "aabb" + "ccdde" + "fgh", "xxyy" + "xxxxx" + "yyy")
    allowed = exchanges(labels)
    drawn = allowed.draw(count, np.random.default_rng(0))

    assert allowed.count == 2 * 2 * 3 * 3
    assert len(drawn) == min(count, 35)
    assert (drawn[:, [0, 2]] != drawn[:, [1, 3]]).all()
    assert (drawn[:, [4, 6]] == drawn[:, [5, 7]]).all()
    assert (drawn[:, [4, 6, 8]].sum(axis=1) == 2).all()
    assert (drawn[:, 9:].sum(axis=1) == 1).all()
    assert drawn.any(axis=0).all()


def test_few_labellings_are_all_used_once():
    labels = design("TTTTNNNN")
    drawn = exchanges(labels).draw(1000, np.random.default_rng(0))
    assert len(np.unique(np.vstack([drawn, labels.is_case]), axis=0)) == len(drawn) + 1 == 70

    values = np.random.default_rng(0).normal(size=(15, 8)) + 9 * labels.is_case
    assert p_values(values, disjoint_sets(1, 15), labels) == exchanges(labels).smallest_p == 2 / 70


def test_pairs_that_span_two_batches_cannot_be_swapped():
    assert exchanges(design("TNTNTN", "aabbcc", "xyxyxy")).count == 1


def test_null_p_values_are_uniform_though_genes_are_correlated():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(600 * 10, 24)) + np.repeat(rng.normal(size=(600, 24)), 10, axis=0)
    p = p_values(values, disjoint_sets(600, 10), design("TN" * 12))
    assert 0.03 < (p < 0.05).mean() < 0.07
    assert 0.44 < (p < 0.5).mean() < 0.56
    assert benjamini_hochberg(p).min() > 0.05


def test_a_lone_set_passes_whether_many_genes_move_a_little_or_one_a_lot():
    labels = design("TN" * 20)
    for rows, shift in ((slice(30), 0.55), (slice(1), 3.0)):
        values = np.random.default_rng(2).normal(size=(200 * 30, 40))
        values[rows] += shift * labels.is_case
        q = benjamini_hochberg(p_values(values, disjoint_sets(200, 30), labels))
        assert np.flatnonzero(q < 0.05).tolist() == [0]


def test_a_batch_effect_passes_only_when_the_batch_is_ignored():
    classes, batches = "T" * 16 + "N" * 4 + "T" * 4 + "N" * 16, "x" * 20 + "y" * 20
    values = np.random.default_rng(3).normal(size=(15, 40)) + 2 * (np.arange(40) < 20)
    assert p_values(values, disjoint_sets(1, 15), design(classes)) < 0.01
    assert p_values(values, disjoint_sets(1, 15), design(classes, blocks=batches)) > 0.05


def test_q_values_equal_scipy():
    from scipy.stats import false_discovery_control

    p = np.random.default_rng(4).random(50) ** 3
    q = benjamini_hochberg(np.append(np.nan, p))
    assert np.isnan(q[0])
    np.testing.assert_allclose(q[1:], false_discovery_control(p))
