import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regugraph.analytics.regulators.calibration import NOISE_DEGREES, PRIOR_DEGREES
from regugraph.analytics.regulators.calls import call_regulators, contrast_model, fit_regulators
from regugraph.analytics.regulators.contrasts import rank_contrast, supporting_genes
from regugraph.analytics.regulators.regulons import build_regulons
from regugraph.analytics.regulators.signed import signed_scores
from regugraph_messages import RegugraphError

GENES = pd.Index([f"G{number}" for number in range(200)])


@pytest.fixture(scope="module")
def edges():
    """Regulons of 3 to 60 targets, some of which are not measured."""
    random = np.random.default_rng(0)
    rows = [
        (f"R{size}", f"G{target}", random.choice([1, -1, np.nan]))
        for size in range(3, 61, 3)
        for target in random.choice(220, size, replace=False)
    ]
    return pd.DataFrame(rows, columns=["regulator", "target", "sign"])


def samples(decimals, missing):
    random = np.random.default_rng(1)
    values = random.normal(0.3, 1, (len(GENES), 4)).round(decimals).astype(np.float32)
    values[random.random(values.shape) < missing] = np.nan
    return values


def measured_edges(edges, sample):
    """The edges of the regulators that are scored, with the target's value where there is one."""
    known = edges[edges["target"].isin(GENES)]
    seeds = known[known.groupby("regulator")["target"].transform("size") >= 5]
    value = seeds["target"].map(pd.Series(sample, GENES, float))
    connectivity = seeds.groupby("target")["regulator"].transform("size")
    return seeds.assign(value=value, connectivity=connectivity).dropna(subset="value")


@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize("decimals", [0, 2, 6])
def test_snea_is_mann_whitney_against_the_expanded_background(edges, decimals, missing):
    values, model = (
        samples(decimals, missing),
        contrast_model(build_regulons(edges, GENES), "published"),
    )
    calls = call_regulators(model, model.scores(values), top=None).best
    for column, sample in enumerate(values.T):
        background = measured_edges(edges, sample)  # a row for each edge: each gene as often
        expected = {
            name: stats.mannwhitneyu(own["value"], background["value"], method="asymptotic").pvalue
            for name, own in background.groupby("regulator")
            if len(own) >= 5
        }
        found = calls[calls["column"] == column].set_index("regulator")["p"].to_dict()
        assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("missing", [0, 0.3])
def test_the_signed_score_follows_its_formula(edges, missing):
    values, regulons = samples(6, missing), build_regulons(edges, GENES)
    for sample, scores in zip(values.T, signed_scores(regulons, values).T, strict=True):
        rows = measured_edges(edges, sample)
        rows["w"] = rows["sign"].fillna(1) / rows["connectivity"] ** 0.2
        mean = np.average(rows["value"], weights=rows["w"].abs())
        expected = {
            name: own["w"] @ (own["value"] - mean) / np.linalg.norm(own["w"])
            for name, own in rows.groupby("regulator")
            if len(own) >= 5
        }
        found = pd.Series(scores, regulons.names).dropna().to_dict()
        assert found == pytest.approx(expected, abs=1e-5)


def test_a_network_that_misses_the_genes_is_refused(edges):
    with pytest.raises(RegugraphError, match="No regulator has 5 measured targets"):
        build_regulons(edges, GENES.str.lower())


def regulator_model(planted, method="robust", **changes):
    return fit_regulators(planted.values, method=method, **planted.study | changes)


def scores_of(planted, model, columns):
    return model.scores(model.log_ratios(planted.values, columns))


def test_p_is_a_moderated_t_against_the_controls_and_q_corrects_it(planted):
    model = regulator_model(planted)
    healthy, n = scores_of(planted, model, planted.controls), len(planted.controls)
    scores = scores_of(planted, model, planted.patients[:1])
    variances = healthy.var(axis=1, ddof=1)
    shrunk = np.average(
        [variances, np.full_like(variances, np.median(variances))], 0, [n - 1, PRIOR_DEGREES]
    )
    degrees = stats.hmean([n - 1 + PRIOR_DEGREES, NOISE_DEGREES]) / 2
    p = 2 * stats.t.sf(abs(scores[:, 0]) / np.sqrt(shrunk * (1 + 1 / n)), degrees)

    calls = call_regulators(model, scores, top=None).best.sort_values("regulator")
    np.testing.assert_allclose(calls["p"], p, rtol=1e-4)
    np.testing.assert_allclose(calls["q"], stats.false_discovery_control(p), rtol=1e-4)


def test_a_held_out_control_is_scored_as_by_a_model_without_it(planted):
    model = regulator_model(planted)
    scores = model.held_out_scores(model.log_ratios(planted.values, planted.controls))[:, :1]
    without = regulator_model(planted, controls=planted.controls[1:])
    expected = call_regulators(without, scores_of(planted, without, planted.controls[:1])).best
    found = call_regulators(model, scores, np.array([True])).best
    pd.testing.assert_frame_equal(found, expected, atol=1e-4)


def test_patients_get_their_drivers_and_controls_next_to_nothing(planted, simulation):
    model = regulator_model(planted)
    calls = call_regulators(model, scores_of(planted, model, planted.patients)).best
    for column, own in calls[calls["q"] < 0.05].groupby("column"):
        assert set(simulation.drivers[planted.truth[column]]) <= set(own["regulator"])
    assert calls[calls["q"] < 0.05]["column"].nunique() == len(planted.patients)
    healthy = model.held_out_scores(model.log_ratios(planted.values, planted.controls))
    called = call_regulators(model, healthy, np.ones(healthy.shape[1], bool)).significant > 0
    assert called.mean() <= 0.1


@pytest.mark.parametrize("controls", [0, 1, 2])
def test_with_fewer_than_three_controls_there_is_a_score_but_no_q(planted, controls):
    model = regulator_model(planted, controls=planted.controls[:controls])
    calls = call_regulators(model, scores_of(planted, model, planted.patients))
    assert calls.best["score"].notna().all() and len(calls.best)
    assert calls.best[["p", "q"]].isna().all(axis=None) and np.isnan(calls.significant).all()


def test_snea_keeps_only_regulators_below_five_per_cent_best_first(planted):
    model = regulator_model(planted, "published")
    calls = call_regulators(model, scores_of(planted, model, planted.patients)).best
    assert calls["p"].max() < 0.05
    for _, own in calls.groupby("column"):
        assert own["p"].is_monotonic_increasing
        assert own["rank"].tolist() == list(range(1, len(own) + 1))


def test_a_repressor_whose_targets_fall_is_activated_and_they_drive_it():
    rows = [("OFF", gene, -1) for gene in GENES[:8]] + [("ON", gene, 1) for gene in GENES[8:]]
    regulons = build_regulons(pd.DataFrame(rows, columns=["regulator", "target", "sign"]), GENES)
    contrast = np.zeros(len(GENES), np.float32)
    contrast[:4] = [-1, -3, -2, np.nan]
    best = supporting_genes(regulons, contrast, rank_contrast(regulons, contrast)).iloc[0]
    assert (best["regulator"], best["targets"]) == ("OFF", 7)
    assert best["driving_targets"] == ["G1", "G2", "G0"]
