import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks import cohorts, regulator_calls
from regugraph.analytics.regulators.regulons import build_regulons
from regugraph.analytics.subtypes.model import fit

pytestmark = pytest.mark.usefixtures("shared")


def test_known_drivers_rank_in_the_top_ten_but_not_in_a_shuffled_network():
    ranks = regulator_calls.drivers(shuffles=3)
    assert (ranks["rank"] <= 10).all() and (ranks["shuffled, median"] > 50).all()


def test_medulloblastoma_has_three_subtypes_or_more():
    cohort = cohorts.cohort("medulloblastoma_kool")
    regulons, everyone = build_regulons(cohorts.network(), cohort.genes), np.arange(62)
    found = fit(cohort.values, regulons, patients=everyone, controls=everyone[:0])
    assert found.model.k >= 3
    assert adjusted_rand_score(found.labels, cohort.samples["group"]) > 0.65
