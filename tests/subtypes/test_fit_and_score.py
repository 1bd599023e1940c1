from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

from regugraph.analytics.subtypes.dendrograms import nested, tree_nodes
from regugraph.analytics.subtypes.groups import fit_groups, steady_share
from regugraph.analytics.subtypes.likeness import Likeness
from regugraph.analytics.subtypes.mixture import fit_mixture
from regugraph.analytics.subtypes.model import cut, fit, own_scores, score
from regugraph.analytics.subtypes.names import keep_cluster_names, keep_subtype_names
from regugraph.analytics.subtypes.number import find_structure
from regugraph_messages import RegugraphError

METHODS = ["robust", "published"]


@pytest.fixture(scope="module")
def fits(planted):
    return {method: fit(planted.values, method=method, k=3, **planted.study) for method in METHODS}


def with_gaps(values, share):
    return np.where(np.random.default_rng(0).random(values.shape) < share, np.nan, values)


def same_partition(one, other):
    return adjusted_rand_score(one, other) == 1


@pytest.mark.parametrize("missing", [0, 0.2])
def test_the_planted_subtypes_and_their_number_are_found(planted, missing):
    found = fit(with_gaps(planted.values, missing), **planted.study)
    assert same_partition(found.labels, planted.truth)


def test_clusters_are_named_after_the_planted_drivers(fits, simulation):
    named = {name for cluster in fits["robust"].model.clusters.names for name in cluster.split("/")}
    assert {driver for drivers in simulation.drivers.values() for driver in drivers} <= named


def test_one_population_has_no_clear_subtypes(planted):
    found = fit(planted.values, planted.regulons, patients=planted.controls, controls=np.arange(0))
    assert found.model.k == 0 and (found.labels == -1).all()
    assert (score(found.model, planted.values).labels == -1).all()


@pytest.mark.parametrize("k", range(2, 9))
def test_the_number_of_well_separated_groups_is_chosen(k):
    random = np.random.default_rng(k)
    points = random.normal(size=(20 * k, 10)) + 8 * np.eye(k, 10).repeat(20, axis=0)
    structure = find_structure(points - points.mean(axis=0), seed=0)
    assert structure.clear and structure.k == k


def test_the_mixtures_likelihood_is_that_of_its_parameters():
    points = np.random.default_rng(0).normal(size=(60, 4)) + 3 * np.eye(3, 4).repeat(20, axis=0)
    mixture = fit_mixture(points, 3, seed=0)
    covariance = np.linalg.inv(mixture.precision)
    densities = [multivariate_normal(centre, covariance).pdf(points) for centre in mixture.centres]
    constant = points.size / 2 * np.log(2 * np.pi)
    assert mixture.log_likelihood - constant == pytest.approx(
        np.log(mixture.shares @ densities).sum()
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_sample_scores_the_same_to_the_bit_alone_or_among_others(planted, fits, method):
    model, values = fits[method].model, planted.values.copy()
    values[:, ::7] = with_gaps(values[:, ::7], 0.1)

    def everything(values):
        regulators = model.regulators.scores(model.regulators.log_ratios(values))
        return [regulators, *astuple(score(model, values))]

    together = everything(values)
    for column in [0, 1, 7, 63, 64, 79]:
        for alone, batch in zip(everything(values[:, [column]]), together, strict=True):
            np.testing.assert_array_equal(alone[..., 0], batch[..., column])


def test_a_fitted_patient_scored_again_gets_the_same_answer(planted, fits):
    own, again = own_scores(fits["robust"]), score(fits["robust"].model, planted.values)
    for name in ("activities", "labels", "margins"):
        np.testing.assert_array_equal(
            getattr(own, name), getattr(again, name)[..., planted.patients]
        )
    assert own.margins.min() > 0 and own.margins.max() == 1


def test_missing_genes_do_not_shrink_activities(planted, fits):
    whole = score(fits["robust"].model, planted.values).activities
    partial = score(fits["robust"].model, with_gaps(planted.values, 0.4)).activities
    assert (whole * partial).sum() / np.square(whole).sum() == pytest.approx(1, abs=0.05)


def test_a_file_without_the_faint_genes_gives_the_others_their_log_ratios(planted, fits):
    model, level = fits["robust"].model, planted.values.mean(axis=1)
    kept = level > np.quantile(level, 0.2)
    partial = np.where(kept[:, None], planted.values, np.nan)
    whole, found = (model.regulators.log_ratios(v)[kept] for v in (planted.values, partial))
    np.testing.assert_allclose(found, whole, atol=0.1)
    assert not score(model, partial).unlike.any()


def test_copies_of_one_population_are_no_subtypes(planted):
    twice = np.tile(planted.controls, 2)
    found = fit(
        planted.values[:, twice], planted.regulons, patients=np.arange(40), controls=twice[:0]
    )
    assert not found.model.structure.clear


def test_new_patients_are_placed_and_another_tissue_is_not(planted):
    first, later = np.split(planted.patients, [45])
    found = fit(planted.values, k=3, **planted.study | {"patients": first})
    placed = score(found.model, planted.values[:, later])
    assert same_partition(np.append(found.labels, placed.labels), planted.truth)
    assert not placed.unlike.any()
    foreign = planted.values[:, later].copy()
    foreign[:300] = foreign[:300][::-1]
    assert score(found.model, foreign).unlike.all()


def test_a_sample_between_two_subtypes_has_a_small_margin(planted, fits):
    found = fits["robust"]
    one, other = (planted.values[:, planted.patients[found.labels == label]] for label in (0, 1))
    blend = np.hstack([one, other]).mean(axis=1, keepdims=True)
    assert score(found.model, blend).margins[0] < 0.2


def test_a_patients_own_distance_leaves_them_out():
    log_ratios = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    likeness, others = Likeness.of(log_ratios), log_ratios[:, 1:]
    z = (log_ratios[:, 0] - others.mean(axis=1)) / np.sqrt(
        others.var(axis=1, ddof=1) + likeness.floor
    )
    assert likeness.own_distances(log_ratios)[0] == pytest.approx(np.sqrt(np.mean(z**2)), rel=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_samples_does_not_matter(planted, fits, method):
    backwards = planted.study | {"patients": planted.patients[::-1]}
    found = fit(planted.values, method=method, k=3, **backwards)
    assert same_partition(found.labels[::-1], fits[method].labels)


def test_cutting_again_is_fitting_with_that_number(planted, fits):
    np.testing.assert_array_equal(
        cut(fits["robust"], 5).labels, fit(planted.values, k=5, **planted.study).labels
    )


def test_the_published_method_is_the_papers(planted, fits):
    found = fits["published"]
    membership, regulons = found.model.clusters.membership, planted.regulons
    called = np.flatnonzero(membership >= 0)
    jaccard = pdist(regulons.members[called].toarray() > 0, "jaccard")
    clusters = fcluster(linkage(np.sqrt(jaccard), "ward"), membership.max() + 1, "maxclust")
    assert same_partition(clusters, membership[called])

    profiles = pd.DataFrame(planted.values).apply(lambda x: (x - x.mean()) / x.std(ddof=0))
    log_ratios = profiles[planted.patients].sub(profiles[planted.controls].mean(axis=1), axis=0)
    targets = [log_ratios.loc[regulons.targets(regulator)] for regulator in called]
    k_values = pd.DataFrame([rows.median() * len(rows) for rows in targets])
    activities = k_values.groupby(membership[called]).sum()
    np.testing.assert_allclose(found.activities, activities, atol=1e-3)
    tree = linkage(np.sqrt(pdist(activities.T, "correlation")), "ward")
    assert same_partition(fcluster(tree, 3, "maxclust"), found.labels)


@pytest.mark.parametrize("method", METHODS)
def test_group_mode_joins_the_diagnoses_that_are_one_disease(planted, method):
    diagnoses = 2 * pd.factorize(planted.truth)[0] + np.arange(len(planted.truth)) % 2
    found = fit_groups(planted.values, diagnoses=diagnoses, method=method, **planted.study)
    assert same_partition(found.labels, planted.truth)


def test_the_variance_check_counts_genes_steadier_in_the_controls(planted, fits):
    profiles = (planted.values - planted.values.mean(axis=0)) / planted.values.std(axis=0)
    healthy, ill = (
        profiles[:, of].var(axis=1, ddof=1) for of in (planted.controls, planted.patients)
    )
    share = steady_share(fits["robust"].model, planted.values[:, planted.controls])
    assert share == pytest.approx((healthy < ill).mean(), abs=1e-3)


def test_a_subtype_keeps_its_name_and_a_new_one_gets_an_unused_name(fits):
    found = fits["robust"]
    patients = [f"P{number}" for number in range(len(found.labels))]
    earlier = {
        p: ["S7", "S1"][label] for p, label in zip(patients, found.labels, strict=True) if label < 2
    }
    renamed = keep_subtype_names(found, patients, earlier, used={"S1", "S2", "S7"})
    assert renamed.model.subtypes == ("S7", "S1", "S3")


def test_a_cluster_keeps_its_name_only_while_it_is_true(planted):
    study = planted.study | {"method": "published", "k": 3}
    before = fit(planted.values, **study | {"patients": planted.patients[:40]}).model
    found = fit(planted.values, **study)
    renamed = keep_cluster_names(found, before).model
    kept, by_chance = (
        set(m.clusters.names) & set(before.clusters.names) for m in (renamed, found.model)
    )
    assert kept > by_chance
    assert all(set(name.split("/")) <= members for name, members in renamed.members().items())


def test_a_tree_is_laid_out_and_written_in_brackets():
    tree = linkage([[0], [10], [1]], "ward")
    assert nested(tree, "abc") == "(b, (a, c))"
    nodes = tree_nodes(tree, "abc")
    assert nodes["position"].tolist() == [1, 0, 2, 1.5, 0.75]
    assert nodes["parent"].tolist() == [3, 4, 3, 4, pd.NA]


@pytest.mark.parametrize(("patients", "k"), [(0, 2), (3, 2), (5, None), (7, 4)])
def test_too_few_patients_are_refused(planted, patients, k):
    with pytest.raises(RegugraphError, match=f"Too few samples: there are {patients} patients"):
        fit(planted.values, k=k, **planted.study | {"patients": planted.patients[:patients]})


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("patients", "k"), [(4, 2), (6, 3), (24, 12)])
def test_the_fewest_patients_fill_every_subtype(planted, method, patients, k):
    study = planted.study | {"patients": planted.patients[:patients]}
    assert set(fit(planted.values, method=method, k=k, **study).labels) == set(range(k))


@pytest.mark.parametrize("method", METHODS)
def test_copies_of_one_sample_are_refused(planted, method):
    with pytest.raises(RegugraphError, match="do not differ"):
        fit(planted.values, method=method, k=2, **planted.study | {"patients": np.zeros(8, int)})
