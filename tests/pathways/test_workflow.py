import json

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.analytics.simulation import CASE, CONTROL, simulate
from regugraph.workflows.pathways.tables import TABLES
from regugraph_messages import RegugraphError

SIMULATION = simulate()
CONTRAST = {"case": CASE, "control": CONTROL}
ANALYSIS = f"{CASE}-vs-{CONTROL}"


def load(study, sheet=SIMULATION.sheet, matrix=SIMULATION.expression, **options):
    regugraph.load_study(study, matrix[sheet["sample"]], samples=sheet, **options)


def first(count, **columns):
    """A sheet of the first samples of each group."""
    return SIMULATION.sheet.groupby("group").head(count).assign(**columns)


def show(what, study="sim", **options):
    return regugraph.show(what, study, **options)


@pytest.fixture(scope="module", autouse=True)
def kept(module_graph):
    regugraph.load_genesets(SIMULATION.genesets, name="sets")
    load("sim", control=CONTROL)
    return regugraph.pathways("sim", **CONTRAST)


def test_the_planted_pathways_lead_with_their_directions(kept):
    best = kept.head(len(SIMULATION.pathways)).set_index("pathway").loc[SIMULATION.pathways]
    assert best["direction"].tolist() == ["up", "down"] * 4
    assert (np.sign(best["nes"]) == np.sign(best["effect"])).all()
    assert (best["q"] < 0.05).all()
    members = SIMULATION.genesets.groupby("set")["gene"].agg(set)
    assert all(set() < set(genes) <= members[name] for name, genes in best["genes"].items())


def test_rules_pans_and_fired_rules_follow_from_the_shown_activities():
    activities = show("pathway-activities").pivot(index="sample", columns="pathway")
    up, groups = activities["activity"] > 0, activities["group"].iloc[:, 0]
    rules, fired = show("rules"), show("predictions").set_index("sample")["rules"]

    assert set(rules["class"]) == {CASE, CONTROL}
    for rule in rules.to_dict("records"):
        holds = (up[rule["pathways"]] == (np.array(rule["directions"]) == "up")).all(axis=1)
        in_class = groups == rule["class"]
        assert rule["support"] == pytest.approx(holds[in_class].mean())
        assert rule["confidence"] == pytest.approx(in_class[holds].mean())
        assert rule["lift"] == pytest.approx(rule["confidence"] / in_class.mean())
        assert [rule["rule"] in names for names in fired] == holds.tolist()
    for edge in show("pan").to_dict("records"):
        both = rules["pathways"].map({edge["source"], edge["target"]}.issubset)
        own = rules["class"] == edge["class"]
        assert edge["weight"] == pytest.approx(both[own].mean())
        assert edge["exclusive"] == (not both[~own].any())


def test_hubs_add_up_the_edges(kept):
    hubs = show("hubs").set_index(["class", "pathway"])
    ends = show("pan").melt(["class", "weight"], ["source", "target"], value_name="pathway")
    strength = ends.groupby(["class", "pathway"])["weight"].sum()
    assert len(hubs) == 2 * len(kept)
    np.testing.assert_allclose(hubs.loc[strength.index, "strength"], strength)
    assert (
        hubs.loc[CASE, "direction"] != hubs.loc[CONTROL, "direction"][hubs.loc[CASE].index]
    ).all()


def test_validation_is_stored_beside_the_rules_and_replaced():
    assert show("rules")["held_out_confidence"].isna().all()
    for _ in range(2):
        regugraph.validate("sim", analysis=ANALYSIS, repeats=1)
    accuracy = show("accuracy")
    assert len(accuracy) == len(show("comparisons")) == 12
    assert set(accuracy["markers"]) == {"genes", "pathways", "pathway-sets"}
    assert (accuracy["accuracy"] > 0.85).all()
    assert show("rules")["held_out_confidence"].between(0.7, 1).all()


def test_the_order_of_rows_and_columns_changes_nothing():
    load("reversed", SIMULATION.sheet[::-1], SIMULATION.expression[::-1], control=CONTROL)
    regugraph.pathways("reversed", **CONTRAST)
    for what in ("enrichment", "pan", "set-activities", "predictions"):
        pd.testing.assert_frame_equal(show(what, "reversed"), show(what), check_exact=True)


def test_running_again_keeps_the_stored_settings(cli):
    load("again")
    regugraph.pathways("again", **CONTRAST, max_pathways=3)
    again = cli("pathways", "again", "--case", "TUMOUR", "--control", CONTROL, "--format", "json")
    assert len(json.loads(again.stdout)) == 3
    assert "stored settings" in again.stderr
    assert len(regugraph.pathways("again", **CONTRAST, seed=0)) > 3

    regugraph.pathways("again", **CONTRAST, method="published")
    assert set(regugraph.runs("again")["analysis"]) == {ANALYSIS, f"{ANALYSIS}-published"}


def test_no_pathway_passed_is_a_result(cli):
    healthy = SIMULATION.sheet.query("group == @CONTROL").assign(group=["a", "b"] * 10)
    load("null", healthy)
    result = cli("pathways", "null", "--case", "a", "--control", "b", "--format", "json")
    assert (result.exit_code, result.stdout) == (0, "[]\n")
    assert "No pathway passed" in result.stderr
    assert "nearest misses: SIM-PATHWAY" in result.stderr
    filled = {what for what in TABLES if len(show(what, "null"))}
    assert filled == {"enrichment", "predictions"}
    assert show("predictions", "null")["class"].isna().all()


def test_a_subtype_against_the_rest_is_descriptive_and_scores_new_samples():
    regugraph.load_network(SIMULATION.network, name="net")
    load("typed", SIMULATION.sheet[1:], control=CONTROL)
    subtypes = regugraph.subtype("typed", k=3).dropna(subset="subtype")
    case = subtypes["subtype"].iloc[0]

    table = regugraph.pathways("typed", case=case, control="rest")
    assert len(table)
    assert table["q"].isna().all()
    assert table["effect"].notna().all()
    assert show("enrichment", "typed")[["p", "q", "fdr", "fdr_t"]].isna().all(axis=None)
    compared = show("predictions", "typed").dropna(subset="compared_as")
    assert set(compared["sample"]) == set(subtypes["sample"])
    regugraph.validate("typed", analysis=f"{case}-vs-rest")
    assert show("accuracy", "typed").empty

    regugraph.add("typed", SIMULATION.expression[["T01"]], refit=True)
    assert show("predictions", "typed", sample="T01")["class"].item() in {case, "rest"}


def test_methylation_joins_the_union_and_shows_opposite_directions():
    logits = 8 - SIMULATION.expression
    load("both", control=CONTROL)
    load("both", first(15), 1 / (1 + np.exp(-logits)), assay="methylation")
    table = regugraph.pathways("both", **CONTRAST)

    assert table.groupby("assay")["pathway"].agg(frozenset).nunique() == 1
    assert set(show("rules", "both")["assay"]) == {"expression", "methylation"}
    opposite = show("opposite", "both").set_index(["class", "pathway"])
    assert opposite.loc[CASE].loc[SIMULATION.pathways, "methylation"].tolist() == ["down", "up"] * 4
    regugraph.validate("both", repeats=1)
    assert len(show("accuracy", "both", assay="methylation")) == 12


@pytest.mark.parametrize(
    ("study", "sheet", "message"),
    [
        ("two", first(2), "Each class needs at least 4"),
        ("three", first(3), "only 20 ways.*at least 4 patients in each class"),
        ("pairs", first(5, patient=list("abcde") * 2), "6 patients who have both"),
        ("batches", first(8, batch=list("x" * 8 + "y" * 8)), 'cannot be told from "batch"'),
    ],
)
def test_a_design_that_cannot_be_permuted_is_refused(study, sheet, message):
    load(study, sheet)
    with pytest.raises(RegugraphError, match=message):
        regugraph.pathways(study, **CONTRAST)
    assert regugraph.runs(study).empty


def test_samples_of_unknown_patients_are_not_one_patient():
    load("nameless", first(5, patient="unknown"))
    regugraph.pathways("nameless", **CONTRAST)
    assert regugraph.query(
        "MATCH (:Study {name: 'nameless'})-[:CURRENT]->(run:Run) RETURN run.paired AS paired"
    )["paired"].tolist() == [False]


def test_validate_says_when_its_folds_are_too_small_to_find_the_pathways(cli):
    matrix = SIMULATION.expression.copy()
    matrix.loc[SIMULATION.genesets["gene"], matrix.columns.str.startswith("T")] += 3
    load("small", first(4), matrix)
    assert len(regugraph.pathways("small", **CONTRAST))
    assert "most folds found none" in cli("validate", "small", "--repeats", "1").stderr


def test_too_few_pairs_can_be_compared_unpaired():
    load("few", first(5, patient=list("abcde") * 2))
    regugraph.pathways("few", **CONTRAST, unpaired=True)
    assert show("enrichment", "few")["p"].min() == pytest.approx(2 / 252)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"case": "tumor"}, 'no group "tumor"'),
        ({"control": CASE}, "share 60 samples"),
        ({"block": "ward"}, 'no column "ward"'),
        ({"support": 25}, "--support must be above 0 and at most 1"),
        ({"min_size": 100}, "No gene set has 100 to 500 genes"),
    ],
)
def test_a_wrong_setting_is_named(options, message):
    with pytest.raises(RegugraphError, match=message):
        regugraph.pathways("sim", **CONTRAST | options)
