import numpy as np
import pandas as pd
import pytest

from regugraph.analytics.evidence.resampling import recovery, subsamples
from regugraph.analytics.evidence.stability import (
    Refit,
    agreement,
    sample_stability,
    subtype_stability,
)

SUBTYPES = pd.Series(["S1", "S1", "S1", "S2", "S2", "S2"], index=list("abcdef"))


def refit(drawn, labels, **rivals):
    labels = np.array(labels)
    rivals = {name: np.array(found) for name, found in rivals.items()}
    return Refit(np.array(drawn), labels, {2: labels}, rivals, chosen=2)


# The first renames the subtypes and leaves out f; the second moves c and leaves out a.
REFITS = [
    refit([0, 1, 2, 3, 4], [1, 1, 1, 0, 0], pam=[0, 0, 0, 0, 0]),
    refit([1, 2, 3, 4, 5], [0, 1, 1, 1, 1], pam=[0, 0, 1, 1, 1]),
]


def test_draws_hold_nine_tenths_and_follow_the_seed():
    draws = subsamples(40, 5, seed=0)
    assert {len(set(draw)) for draw in draws} == {36}
    assert len({draw.tobytes() for draw in draws + subsamples(40, 5, seed=1)}) == 10
    np.testing.assert_array_equal(subsamples(40, 9, seed=0)[:5], draws)


def test_a_subtype_scores_its_jaccard_index_whatever_the_refit_calls_it():
    table = subtype_stability(SUBTYPES, 2, REFITS)
    assert table["stability"].tolist() == pytest.approx([(1 + 1 / 2) / 2, (1 + 3 / 4) / 2])


def test_a_sample_scores_the_draws_that_held_it():
    table = sample_stability(SUBTYPES, 2, REFITS)
    assert table["stability"].tolist() == [1, 1, 0.5, 1, 1, 1]
    assert table["draws"].tolist() == [1, 2, 2, 2, 2, 1]


def test_merged_subtypes_are_not_both_found_again_nor_is_an_absent_one():
    found, stayed = recovery(np.array([0, 0, 0, 1]), np.zeros(4, int), k=3)
    np.testing.assert_array_equal(found, [0.75, 0, np.nan])
    assert stayed.tolist() == [True, True, True, False]


def test_agreement_counts_labelled_samples_and_pairs_the_draws():
    table = agreement(SUBTYPES.mask(SUBTYPES.index == "c"), "robust", REFITS).set_index("method")
    assert table.loc["robust", ["ari", "low", "high"]].tolist() == [1, 1, 1]
    assert table.loc["pam"].tolist() == pytest.approx([0.5, 0.025, 0.975, 0])
