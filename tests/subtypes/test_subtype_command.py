import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import regugraph
from regugraph.analytics.simulation import CASE, CONTROL
from regugraph.workflows.subtypes.tables import TABLES


@pytest.fixture(scope="module")
def load(module_graph, simulation):
    """Loads the simulation as a study whose groups are A, B, C and the controls."""
    network = simulation.network.assign(pmids=(simulation.network.index + 1000).astype(str))
    regugraph.load_network(network, name="planted", tf=True)
    sheet = simulation.sheet.assign(group=simulation.sheet["planted"].fillna(CONTROL))

    def load_study(name, without=(), control=CONTROL, sheet=sheet):
        expression = simulation.expression.drop(columns=list(without))
        samples = sheet[~sheet["sample"].isin(without)]
        regugraph.load_study(name, expression, samples=samples, control=control)
        return name

    return load_study


@pytest.fixture(scope="module")
def study(load):
    regugraph.subtype(load("fitted"))
    return "fitted"


def subtype_of(study, group):
    [name] = regugraph.show("subtypes", study, group=group)["subtype"].unique()
    return name


def test_patients_get_their_planted_subtypes_and_controls_none(study, cli):
    table = pd.DataFrame(json.loads(cli("show", "subtypes", study, "--format", "json").stdout))
    assert set(table["group"]) == {"A", "B", "C"}
    assert adjusted_rand_score(table["group"], table["subtype"]) == 1
    assert table["margin"].between(0, 1).all()


def test_the_graph_holds_what_the_tables_show(study):
    results = """
        MATCH (:Study {name: $study})-[:CURRENT]->(:Run)-[:PRODUCED]->(r:SampleResult)-[:OF]->(s)
    """
    enriched = regugraph.query(
        f"""{results} MATCH (r {{role: 'patient'}})-[e:ENRICHED]->(regulator:Entity)
        RETURN s.name AS sample, regulator.name AS regulator, e.rank AS rank, e.score AS score,
               e.p AS p, e.q AS q ORDER BY sample, rank""",
        {"study": study},
    )
    shown = regugraph.show("regulators", study)
    pd.testing.assert_frame_equal(enriched, shown[enriched.columns], check_exact=True)

    active = regugraph.query(
        f"""{results} MATCH (r)-[a:HAS_ACTIVITY]->(c:RegulatorCluster)
        RETURN s.name AS sample, c.name AS cluster, a.value AS activity ORDER BY sample, cluster""",
        {"study": study},
    )
    pd.testing.assert_frame_equal(active, regugraph.show("activities", study)[active.columns])

    members = regugraph.query(
        """MATCH (:Study {name: $study})-[:CURRENT]->()-[:PRODUCED]->(c)<-[:IN_CLUSTER]-(e:Entity)
        RETURN e.name AS regulator, c.name AS cluster""",
        {"study": study},
    )
    clusters = regugraph.show("clusters", study)
    assert dict(members.to_numpy()) == dict(clusters[members.columns].to_numpy())


@pytest.mark.parametrize("against", [None, "control", CONTROL, "b"])
def test_a_groups_drivers_come_first_with_their_evidence(study, simulation, against):
    table = regugraph.show("regulators", study, group="a", against=against)
    assert sorted(table["regulator"][:3]) == simulation.drivers["A"]
    assert table["score"].is_monotonic_decreasing
    best = table.iloc[0]
    assert best["direction"] == "up" and best["tf"]
    edges = simulation.network.reset_index().set_index(["source", "target"])["index"]
    cited = [str(edges[best["regulator"], target] + 1000) for target in best["driving_targets"]]
    assert best["pmids"] == cited and len(cited) == 5


def test_a_subtype_a_sample_and_a_cluster_name_the_same_drivers(study, simulation):
    drivers, name = simulation.drivers["B"], subtype_of(study, "B")
    sample = regugraph.show("subtypes", study, subtype=name)["sample"][0]
    summary = regugraph.show("drivers", study).query("name == @name")
    assert sorted(summary["regulator"][:3]) == drivers
    assert sorted(regugraph.show("regulators", study, subtype=name, top=3)["regulator"]) == drivers
    assert sorted(regugraph.show("regulators", study, sample=sample, top=3)["regulator"]) == drivers
    assert regugraph.show("regulators", study, cluster=drivers[0])["regulator"][0] in drivers
    assert len(regugraph.show("regulators", study, regulator=drivers[0])) == 60


def test_with_one_group_the_default_is_against_the_controls(load, simulation, cli):
    regugraph.subtype(load("one-group", sheet=simulation.sheet), regulators_only=True)
    assert (
        "against the controls (20)"
        in cli("show", "regulators", "one-group", "--group", CASE).stderr
    )
    refused = cli("show", "regulators", "one-group", "--group", CASE, "--against", "rest")
    assert refused.exit_code == 1 and "nothing to set" in refused.stderr
    assert "only called regulators" in cli("show", "clusters", "one-group").stderr


def test_the_other_solutions_are_what_that_k_would_give(load):
    regugraph.subtype(load("solved"), k=3)
    solutions = regugraph.show("solutions", "solved")
    assert set(solutions["k"]) == set(range(2, 9)) and set(solutions.query("chosen")["k"]) == {3}
    finer = regugraph.subtype("solved", k=5, name="finer")
    assert adjusted_rand_score(finer["subtype"], solutions.query("k == 5")["subtype"]) == 1


def test_added_samples_move_nothing_and_a_refit_keeps_the_names(load, simulation):
    # Without these, A is the smallest subtype; with them it is no longer.
    later = simulation.sheet.query("planted == 'A'")["sample"][:12].tolist()
    fewer = simulation.sheet.query("planted == 'B'")["sample"][:4].tolist()
    regugraph.subtype(load("growing", without=later + fewer), k=3)
    before = {name: regugraph.show(name, "growing") for name in TABLES}
    names = {group: subtype_of("growing", group) for group in "ABC"}

    added = regugraph.add("growing", simulation.expression[later])
    assert set(added["subtype"]) == {names["A"]}
    for name, table in before.items():
        after = regugraph.show(name, "growing")
        earlier = after[~after["sample"].isin(later)] if "sample" in after else after
        pd.testing.assert_frame_equal(earlier.reset_index(drop=True), table, check_exact=True)

    refitted = regugraph.subtype("growing").set_index("sample")
    assert refitted["fitted"].all() and set(refitted["subtype"][later]) == {names["A"]}
    assert {group: subtype_of("growing", group) for group in "ABC"} == names


def another_tissue(simulation):
    foreign = simulation.expression.iloc[:, :1].set_axis(["foreign"], axis=1)
    foreign.iloc[:600] = foreign.iloc[:600].to_numpy()[::-1]
    return foreign


def test_another_tissue_is_unassigned(study, simulation):
    [row] = regugraph.predict(study, another_tissue(simulation)).to_dict("records")
    assert row["subtype"] == "unassigned" and pd.isna(row["margin"])


def test_a_refit_gives_an_outlier_a_subtype_and_points_it_out(load, simulation, cli):
    regugraph.add(load("mixed"), another_tissue(simulation))
    result = cli("subtype", "mixed", "--format", "json")
    assert "Far from the other patients, though clustered: foreign" in result.stderr
    assert "The finer solution, --k 4" in result.stderr
    assert {row["subtype"] for row in json.loads(result.stdout)} == {"S1", "S2", "S3"}


def test_running_again_repeats_the_settings_until_told_otherwise(load, cli):
    cli("subtype", load("again"), "--k", 4, "--group", "a", "--group", "B")
    again = cli("subtype", "again", "--format", "json")
    assert "--k 4 --group A --group B" in again.stderr and "--k auto" in again.stderr
    assert len({row["subtype"] for row in json.loads(again.stdout)}) == 4
    cli("subtype", "again", "--method", "published", "--k", 2)
    assert regugraph.subtype("again", k="auto")["subtype"].nunique() == 3
    assert (
        regugraph.show("subtypes", "again", analysis="subtypes-published")["subtype"].nunique() == 2
    )


def test_no_clear_subtypes_is_a_result(load, cli):
    result = cli("subtype", load("uniform", control=None), "--group", CONTROL, "--format", "json")
    assert result.exit_code == 0 and "No clear subtypes" in result.stderr
    assert {row["subtype"] for row in json.loads(result.stdout)} == {None}
    assert not regugraph.show("solutions", "uniform")["chosen"].any()
    for name in TABLES:
        assert cli("show", name, "uniform").exit_code == 0


def test_two_samples_of_each_patient_make_no_subtypes(load, simulation):
    once = simulation.expression.filter(like="H")
    again = once.add_suffix("b") + np.random.default_rng(0).normal(0, 0.2, once.shape)
    sheet = pd.DataFrame({"sample": [*once, *again], "group": CASE, "patient": [*once, *once]})
    regugraph.load_study("twice", once.join(again), samples=sheet)
    assert regugraph.subtype("twice")["subtype"].isna().all()
    assert regugraph.validate("twice", repeats=2)[["k", "value"]].to_numpy().tolist() == [[1, 1]]


def test_a_constant_sample_gets_no_subtype(load, simulation, cli):
    blank = simulation.expression.assign(T02=5.1)
    regugraph.load_study("blank", blank, samples=simulation.sheet, control=CONTROL)
    assert "Left out T02" in cli("subtype", "blank", "--k", "3").stderr
    assert "T02" not in set(regugraph.show("subtypes", "blank")["sample"])
    assert regugraph.predict("blank", blank[["T01", "T02"]])["activated"].map(len).tolist() == [
        3,
        0,
    ]


def test_group_mode_gives_both_dendrograms_and_the_variance_check(load, cli):
    result = cli("subtype", load("diagnoses"), "--by-group")
    assert "groups by expression: (" in result.stderr and "within the controls" in result.stderr
    assert regugraph.show("groups", "diagnoses", analysis="groups")["patients"].tolist() == [20] * 3
    leaves = (
        regugraph.show("dendrograms", "diagnoses").dropna(subset="name").groupby("tree")["name"]
    )
    for tree in ("groups by activity", "groups by expression"):
        assert leaves.get_group(tree).tolist() == ["A", "B", "C"]


def test_a_contrast_is_scored_as_it_stands(load, simulation):
    values = simulation.expression.T.groupby(simulation.sheet["planted"].to_numpy()).mean().T
    table = (values["C"] - values["A"]).rename("stat").reset_index()
    regugraph.load_contrast("ready", table)
    calls = regugraph.show("regulators", "ready", sample="ready", top=6)
    found = calls.groupby("direction")["regulator"].agg(sorted)
    assert found.to_dict() == {"up": simulation.drivers["C"], "down": simulation.drivers["A"]}


@pytest.mark.parametrize("method", ["robust", "published"])
def test_every_table_outlives_its_samples(load, simulation, method):
    kept = ["T01", "T02", "T03", "T04", "H01"]
    name = load(f"shrinking-{method}", without=sorted(set(simulation.sheet["sample"]) - set(kept)))
    regugraph.subtype(name, k=2, method=method)
    for sample in kept[:4]:
        regugraph.remove("sample", sample, study=name)
        for table in TABLES:
            assert sample not in regugraph.show(table, name).to_csv()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--k", 31], "Too few samples"),
        (["--k", 1], "2 or more"),
        (["--group", "D"], 'no group "D"'),
        (["--group", CONTROL], "control group"),
        (["--network", "absent"], 'no network "absent"'),
        (["--by-group", "--group", "A"], "needs 3"),
        (["--by-group", "--k", 4], "from 2 to 3"),
        (["--regulators-only", "--k", 2], "Leave out --k"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(study, cli, options, cause):
    count = "MATCH (node:Regugraph) RETURN count(node) AS nodes"
    before = regugraph.query(count)
    result = cli("subtype", study, *options)
    assert result.exit_code == 1 and cause in result.stderr
    assert regugraph.query(count).equals(before)
