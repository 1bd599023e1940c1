import json

import pytest

import regugraph
from regugraph.analytics.simulation import CONTROL, simulate
from regugraph_messages import RegugraphError

SIMULATION = simulate(patients_each=10, controls=12)
DRIVER = SIMULATION.drivers["A"][0]
EDGES = SIMULATION.network.assign(pmids=[str(1000 + row) for row in SIMULATION.network.index])
TARGETS = EDGES[EDGES["source"] == DRIVER].set_index("target")
UNSIGNED = TARGETS.index[TARGETS["weight"] > 0][::2]
EDGES["weight"] = EDGES["weight"].mask((EDGES["source"] == DRIVER) & EDGES["target"].isin(UNSIGNED))
PATIENT = SIMULATION.sheet.query("planted == 'A'")["sample"].iloc[0]


def step(table, relation):
    return table[table["relation"] == relation]


@pytest.fixture(scope="module", autouse=True)
def studies(module_graph):
    regugraph.load_network(EDGES, name="simulated")
    sets = SIMULATION.genesets.copy()
    first = sets["set"] == "SIM-PATHWAY-01"
    sets.loc[first, "gene"] = TARGETS.sort_values("weight").index[-first.sum() :]
    regugraph.load_genesets(sets, name="simulated")
    sheet = SIMULATION.sheet.assign(group=SIMULATION.sheet["planted"].fillna(CONTROL))
    for study in ("both", "alone"):
        regugraph.load_study(study, SIMULATION.expression, samples=sheet, control=CONTROL)
        regugraph.pathways(study, case="A", control=CONTROL)
    regugraph.subtype("both", k=3)


@pytest.mark.parametrize("study", ["both", "alone"])
def test_a_pathway_leads_to_its_genes_and_their_active_regulators(study):
    table = regugraph.explain(study, "sim-pathway-01")
    genes = regugraph.show("pathways", study).set_index("pathway").at["SIM-PATHWAY-01", "genes"]
    assert step(table, "responds through")["target"].tolist() == genes

    regulated = step(table, "is targeted by")
    assert regulated["value"].abs().min() >= 2
    driven = regulated[regulated["target"] == DRIVER].set_index("source")
    assert list(driven.index) == genes
    assert set(driven["direction"]) == {"up"}
    assert driven["pmids"].tolist() == [[pmid] for pmid in TARGETS.loc[genes, "pmids"]]
    unsigned = driven.index.isin(UNSIGNED)
    assert 0 < unsigned.sum() < len(driven)
    assert driven.loc[unsigned, ["sign", "agrees"]].isna().all(axis=None)
    assert driven.loc[~unsigned, "agrees"].all()


def test_a_rule_leads_to_its_class_and_on_through_its_pathways():
    rule = regugraph.show("rules", "both").iloc[0]
    table = regugraph.explain("both", rule["rule"])
    assert step(table, "predicts")[["target", "value"]].to_numpy().tolist() == [
        [rule["class"], rule["confidence"]]
    ]
    assert step(table, "requires")["direction"].tolist() == rule["directions"]
    assert set(step(table, "responds through")["source"]) == set(rule["pathways"])


def test_a_sample_leads_to_its_subtype_regulators_and_rules(cli):
    table = regugraph.explain("both", PATIENT, top=3)
    subtype = regugraph.show("subtypes", "both", sample=PATIENT)["subtype"].item()
    assert step(table, "is in subtype")["target"].item() == subtype
    assert sorted(step(table, "has regulator")["target"]) == SIMULATION.drivers["A"]
    assert step(table, "is classed as")["target"].item() == "A"
    fired = regugraph.show("predictions", "both", sample=PATIENT)["rules"].item()
    assert set(step(table, "fires")["target"]) == set(fired[:3])
    rows = json.loads(cli("explain", "both", PATIENT, "--top", 3, "--format", "json").stdout)
    assert [row["target"] for row in rows] == table["target"].tolist()


def test_a_regulator_leads_to_where_it_is_active_and_to_its_pathways():
    table = regugraph.explain("both", DRIVER)
    changes = step(table, "changes in").set_index("target")["value"]
    assert changes["group A"] > 3 > 0 > changes["group B"]
    planted = SIMULATION.sheet.set_index("sample")["planted"]
    assert set(planted[step(table, "is strongest in")["target"]]) == {"A"}
    assert set(step(table, "targets")["target"]) <= set(TARGETS.index)
    assert "SIM-PATHWAY-01" in set(step(table, "responds in")["target"])


def test_a_pathway_that_was_not_kept_says_so(cli):
    tested, kept = (set(regugraph.show(t, "both")["pathway"]) for t in ("enrichment", "pathways"))
    result = cli("explain", "both", min(tested - kept), "--format", "json")
    assert [row["measure"] for row in json.loads(result.stdout)] == ["nes"]
    assert "tested and not kept" in result.stderr


def test_an_unknown_name_gets_suggestions(cli):
    result = cli("explain", "both", "SIM-PATHWY-01")
    assert result.exit_code == 1
    assert "Did you mean SIM-PATHWAY-01" in result.stderr


def test_a_ready_contrast_leads_from_a_regulator_to_its_targets():
    values = SIMULATION.expression
    statistic = (values[PATIENT] - values["H01"]).rename("stat").reset_index()
    regugraph.load_contrast("ready", statistic)
    targets = step(regugraph.explain("ready", DRIVER), "targets")["target"]
    assert len(targets) == 5
    assert set(targets) <= set(TARGETS.index)


def test_a_study_with_no_analysis_says_what_to_run():
    regugraph.load_study("raw", SIMULATION.expression, samples=SIMULATION.sheet)
    with pytest.raises(RegugraphError, match="regugraph subtype raw"):
        regugraph.explain("raw", PATIENT)


def test_among_several_networks_only_a_subtypes_run_chooses(cli):
    regugraph.load_network(SIMULATION.network[:300], name="another")
    assert "is targeted by" in cli("explain", "both", "SIM-PATHWAY-01").stdout
    result = cli("explain", "alone", "SIM-PATHWAY-01")
    assert "responds through" in result.stdout
    assert "is targeted by" not in result.stdout
    assert "no one network" in result.stderr

    regugraph.remove("network", "simulated")
    table = regugraph.explain("both", PATIENT)
    assert len(step(table, "targets")) > 0
    assert table["sign"].isna().all()


def test_a_network_of_other_genes_leaves_a_pathway_its_own_steps(cli):
    foreign = SIMULATION.network.assign(target=SIMULATION.network["target"] + "x")
    regugraph.load_network(foreign, name="another", replace=True)
    result = cli("explain", "alone", "SIM-PATHWAY-01")
    assert "responds through" in result.stdout
    assert "enough measured targets" in result.stderr
