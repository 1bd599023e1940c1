from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regugraph.analytics.pathways import rules as module
from regugraph.analytics.pathways.model import item_states
from regugraph.analytics.pathways.pan import associations
from regugraph.analytics.pathways.rules import mine_rules
from regugraph.analytics.pathways.settings import Thresholds
from regugraph_messages import RegugraphError


def brute_force(items, in_class, thresholds):
    """Every subset of the items, judged in exact fractions."""
    own, total = int(in_class.sum()), len(in_class)
    support, confidence, lift = (
        Fraction(str(least))
        for least in (thresholds.support, thresholds.confidence, thresholds.lift)
    )
    found = []
    for size in range(2, len(items) + 1):
        for itemset in combinations(range(len(items)), size):
            holders = items[list(itemset)].all(axis=0)
            a, held = int((holders & in_class).sum()), int(holders.sum())
            closed = items[:, holders & in_class].all(axis=1).sum() == size
            if closed and a >= support * own and a >= confidence * held:
                tail = sum(comb(own, k) * comb(total - own, held - k) for k in range(a, held + 1))
                if a * total > lift * held * own:
                    found.append((Fraction(tail, comb(total, held)), size, itemset, a, held - a))
    return sorted(found)[: thresholds.top]


def itemsets(rules):
    return [tuple(np.flatnonzero(row)) for row in rules.items]


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(0, 9), st.sampled_from([4, 12, 30, 140])),
    density=st.sampled_from([0.4, 0.7, 0.9]),
    thresholds=st.builds(
        Thresholds,
        support=st.sampled_from([0.05, 0.25, 0.5]),
        confidence=st.sampled_from([0.3, 0.6, 0.8, 1.0]),
        lift=st.sampled_from([1.0, 1.25]),
        top=st.sampled_from([1, 5, 250]),
    ),
)
def test_rules_equal_a_brute_force_search(seed, shape, density, thresholds):
    rng = np.random.default_rng(seed)
    in_class = np.arange(shape[1]) < rng.choice([shape[1] // 2, rng.integers(1, shape[1])])
    items = rng.random(shape) < np.where(in_class, density, 0.5)

    with pytest.MonkeyPatch.context() as patch:
        # A small buffer makes even a small search stop, tighten its limits and go on.
        patch.setattr(module, "FOUND_AT_ONCE", 2)
        rules = mine_rules(items, in_class, thresholds)

    expected = brute_force(items, in_class, thresholds)
    found = zip(itemsets(rules), rules.inside, rules.outside, strict=True)
    assert list(found) == [rule[2:] for rule in expected]
    assert np.exp(rules.log_p) == pytest.approx([float(rule[0]) for rule in expected], rel=1e-6)


def test_rules_equal_pyfim_on_a_real_cohort(shared):
    pytest.importorskip("fim", reason="needs pyfim, from the `benchmark` extra")
    from benchmarks import pathway_peers

    items, is_case = pathway_peers.real_items("prostate_singh", pathways=20)
    for in_class in (is_case, ~is_case):
        expected = pathway_peers.pyfim_rules(items, in_class, Thresholds())
        assert len(expected) == 250
        assert itemsets(mine_rules(items, in_class, Thresholds())) == expected


def test_a_search_past_its_limit_is_refused():
    rng = np.random.default_rng(0)
    in_class = np.arange(400) < 200
    items = item_states(in_class + rng.normal(size=400) + rng.normal(0, 0.5, (40, 400)) - 0.5)
    with pytest.raises(RegugraphError, match="--max-pathways"):
        mine_rules(items, in_class, Thresholds(), work_limit=10_000)


def test_a_pan_weighs_pairs_by_their_share_of_the_rules():
    def rules(*itemsets):
        return np.array([np.isin(range(6), itemset) for itemset in itemsets])

    overlap = np.arange(9).reshape(3, 3) / 10
    edges = associations(rules((0, 3), (0, 3, 4)), rules((1, 2)), overlap)
    assert list(edges.itertuples(index=False)) == [
        (True, 0, 1, 1.0, False, 0.1),
        (True, 0, 2, 0.5, True, 0.2),
        (True, 1, 2, 0.5, True, 0.5),
        (False, 0, 1, 1.0, False, 0.1),
    ]
