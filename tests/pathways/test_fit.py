from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from regugraph.analytics.pathways.corg import activity, responsive_members
from regugraph.analytics.pathways.crossvalidation import (
    corrected_t_test,
    cross_validate,
    held_out_patients,
)
from regugraph.analytics.pathways.fit import fit
from regugraph.analytics.pathways.linear import fit_linear
from regugraph.analytics.pathways.model import score
from regugraph.analytics.pathways.permutations import Design
from regugraph.analytics.pathways.screening import Contrast
from regugraph.analytics.pathways.settings import Settings

GENES = pd.Index([f"G{number:04}" for number in range(1500)])
SETS = {f"S{number:02}": GENES[20 * number : 20 * number + 20].tolist() for number in range(30)}
PLANTED = ("S00", "S01", "S02", "S03")
QUICK = Settings(permutations=200)


def contrast(*, shift=1.0, samples=48, missing=0.0, seed=3):
    rng = np.random.default_rng(seed)
    is_case = np.arange(samples) % 2 == 0
    values = np.random.default_rng(9).normal(8, 3, (len(GENES), 1))
    values = values + rng.normal(size=(len(GENES), samples))
    values[:40] += shift * is_case
    values[40:80] -= shift * is_case
    values[rng.random(values.shape) < missing] = np.nan
    design = Design(is_case, np.arange(samples) // 2, np.zeros(samples, int))
    return Contrast(GENES, np.asfortranarray(values, np.float32), np.arange(samples), design)


def fitted(data, settings=QUICK, sets=SETS):
    return fit({"expression": data}, sets, settings)["expression"]


def test_responsive_genes_equal_a_plain_reading_of_the_paper():
    data = contrast(shift=0.4)
    z, is_case = stats.zscore(data.values[:200].astype(float), axis=1), data.design.is_case
    members = np.random.default_rng(1).random((25, 200)) < 0.1

    def t(row):
        return stats.ttest_ind(row[..., is_case], row[..., ~is_case], axis=-1).statistic

    found = responsive_members(z, csr_array(members * 1.0), is_case, lambda m: m.pooled_t)

    for row, chosen, scores in zip(members, found.toarray(), activity(z, found), strict=True):
        genes = np.flatnonzero(row)
        genes = genes[np.argsort(-np.sign(t(z[genes]).mean()) * t(z[genes]))]
        k = 1
        while k < len(genes) and abs(t(z[genes[: k + 1]].sum(0))) > abs(t(z[genes[:k]].sum(0))):
            k += 1
        assert set(np.flatnonzero(chosen)) == set(genes[:k])
        np.testing.assert_allclose(scores, z[genes[:k]].sum(0) / np.sqrt(k))


def test_a_missing_gene_is_left_out_of_an_activity():
    scores = np.array([[1, 2, np.nan], [3, np.nan, np.nan]])
    found = activity(scores, csr_array([[1.0, 1.0]]))
    np.testing.assert_allclose(found, np.sqrt(2) * np.array([[2, 2, np.nan]]))


def test_the_linear_model_equals_scikit_learn():
    rng = np.random.default_rng(0)
    is_case = np.arange(60) < 20
    features = (rng.normal(size=(8, 60)) + is_case) * rng.uniform(1, 5, (8, 1))
    scaled = (features / features.std(axis=1, keepdims=True)).T
    expected = LogisticRegression(C=1 / 8, tol=1e-10).fit(scaled, is_case).predict_proba(scaled)
    found = fit_linear(features, is_case).probability(features)
    np.testing.assert_allclose(found, expected[:, 1], atol=1e-6)


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("method", ["robust", "published"])
def test_planted_pathways_are_found_and_classify_new_samples(method, missing):
    model = fitted(contrast(missing=missing), replace(QUICK, method=method)).model
    new = contrast(missing=missing, seed=1)
    assert model.pathways.names == PLANTED
    assert ((score(model, new.values).probability > 0.5) == new.design.is_case).mean() > 0.95


def test_the_linear_model_is_fitted_though_no_sample_has_every_feature():
    is_case = np.arange(60) < 20
    features = np.random.default_rng(0).normal(size=(6, 60)) + 6 * (is_case - 0.5)
    features[np.arange(60) % 6, np.arange(60)] = np.nan
    assert ((fit_linear(features, is_case).probability(features) > 0.5) == is_case).all()


def test_a_sample_scores_the_same_bits_alone_and_in_a_batch():
    model = fitted(contrast(shift=0.6)).model
    values = contrast(samples=70, seed=1).values
    values[:30, 3] = np.nan
    together = score(model, values)
    for sample in (0, 3, 69):
        for name, alone in vars(score(model, values[:, [sample]])).items():
            np.testing.assert_array_equal(alone[..., 0], getattr(together, name)[..., sample])


def test_a_file_without_the_faint_genes_shifts_no_activity():
    model, values = fitted(contrast()).model, contrast(seed=1).values
    faint = (values.mean(axis=1) < 6) & (np.arange(len(values)) >= 80)
    without = score(model, np.where(faint[:, None], np.nan, values)).pathways
    assert np.abs((without - score(model, values).pathways).mean(axis=1)).max() < 0.15


def test_genes_that_are_never_detected_cannot_follow_the_depth():
    data = contrast()
    data.values[:] = np.maximum(data.values + 2 * data.design.is_case, 0)
    data.values[100:120] = 0
    assert "S05" not in fitted(data).candidates.names


def test_a_near_duplicate_of_a_better_set_is_skipped():
    sets = SETS | {"copy": SETS["S00"][:-1]}
    names = fitted(contrast(), sets=sets).model.pathways.names
    assert len(names) == 4
    assert {"S00", "copy"} & set(names)


def test_each_assay_is_mined_for_the_union_of_the_pathways():
    second = contrast(seed=2)
    second = replace(second, values=np.roll(second.values, 200, axis=0))
    fits = fit({"one": contrast(), "two": second}, SETS, QUICK)
    assert fits["one"].model.pathways.names == fits["two"].model.pathways.names
    assert {*PLANTED, "S10", "S11", "S12", "S13"} <= set(fits["one"].model.pathways.names)


def test_every_patient_is_held_out_once_a_repeat():
    folds = list(held_out_patients({"expression": contrast()}, repeats=2, seed=0))
    assert sorted(np.concatenate(folds[:4])) == sorted(np.concatenate(folds[4:])) == list(range(24))
    assert folds[0].tolist() != folds[4].tolist()


def test_markers_chosen_from_noise_stay_at_chance():
    noise = {"expression": contrast(shift=0, samples=120)}
    forced = cross_validate(
        noise, SETS, replace(QUICK, fdr=1, top=20, permutations=100), repeats=1
    ).accuracy
    assert (forced["empty_folds"] == 0).all()
    assert forced.groupby("markers")["accuracy"].mean().between(0.38, 0.62).all()


def test_a_fold_without_markers_predicts_the_majority():
    noise = contrast(shift=0)
    design = Design(np.arange(48) < 36, np.arange(48), noise.design.blocks)
    contrasts = {"expression": replace(noise, design=design)}
    table = cross_validate(contrasts, SETS, replace(QUICK, fdr=0.01), repeats=1).accuracy
    columns = ["accuracy", "sensitivity", "specificity", "empty_folds"]
    assert table[columns].drop_duplicates().to_numpy().tolist() == [[0.75, 1, 0, 4]]


def test_the_paired_test_is_widened_for_overlapping_folds():
    differences = np.random.default_rng(0).normal(0.03, 0.05, 32)
    t = stats.ttest_1samp(differences, 0).statistic / np.sqrt(1 + 32 / 3)
    assert corrected_t_test(differences) == pytest.approx(2 * stats.t.sf(t, 31))
    assert corrected_t_test(np.zeros(32)) == 1
