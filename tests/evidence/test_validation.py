"""`validate` and the tables that judge a subtypes run, on a real graph."""

import json

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.analytics import parallel
from regugraph.analytics.simulation import CONTROL, simulate
from regugraph_messages import RegugraphError

SIMULATION = simulate(patients_each=10, controls=6)
PLANTED = SIMULATION.sheet.set_index("sample")["planted"]
STORED = ("stability", "sample-stability", "agreement")


def load(study, expression=SIMULATION.expression, **columns):
    sheet = pd.DataFrame({"group": PLANTED.fillna(CONTROL), **columns}).reset_index()
    regugraph.load_study(study, expression, samples=sheet, control=CONTROL)


def stored(study):
    return [regugraph.show(table, study).to_json() for table in STORED]


@pytest.fixture(scope="module", autouse=True)
def network(module_graph):
    regugraph.load_network(SIMULATION.network, name="simulated")


@pytest.fixture(scope="module")
def summary():
    months = PLANTED.map({"A": 5, "B": 30, "C": 60}) + np.arange(len(PLANTED)) / 10
    load("planted", time=months, event="Dead", batch=np.arange(len(PLANTED)) % 2)
    regugraph.subtype("planted")
    return regugraph.validate("planted", repeats=4)


def test_planted_subtypes_are_stable_and_agree_with_their_groups(summary):
    assert summary.set_index("of")["value"][["S1", "S2", "S3", "this k", "robust"]].eq(1).all()
    agreement = regugraph.show("agreement", "planted")
    assert agreement["method"].tolist() == ["robust", "PAM", "GSVA"]
    assert (agreement["low"] <= agreement["ari"]).all()
    assert (agreement["ari"] <= agreement["high"]).all()
    samples = regugraph.show("sample-stability", "planted").set_index("sample")
    assert samples["group"].to_dict() == PLANTED.dropna().to_dict()
    assert samples["draws"].sum() == 4 * 27
    assert samples["stability"].dropna().eq(1).all()


def test_a_finer_solution_is_less_stable(summary):
    table = regugraph.show("stability", "planted")
    weakest = table.groupby("k")["stability"].min()
    assert weakest[3] == 1 > weakest[6]
    assert set(table["k"][table["current"]]) == {3}
    assert table.groupby("k")["chosen"].first().sum() == 1


def test_validating_again_replaces_the_results_with_the_same_on_any_workers(summary, monkeypatch):
    before = stored("planted")
    monkeypatch.setattr(parallel, "STARTUP_SECONDS", 0)
    with regugraph.workers(jobs=2):
        pd.testing.assert_frame_equal(regugraph.validate("planted", repeats=4), summary)
    assert stored("planted") == before


def test_a_dask_cluster_gives_the_same_results(summary, cluster, cli):
    before = stored("planted")
    result = cli("validate", "planted", "--repeats", 4, "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 0
    assert stored("planted") == before


def test_groups_are_tested_and_subtypes_only_described(summary):
    table = regugraph.show("discriminating", "planted", top=1).set_index("between")
    assert len(table) == 6
    assert table["auc"].eq(1).all()
    assert table.loc["groups", "significant"].all()
    assert table.loc["subtypes", ["p", "q", "significant"]].isna().all(axis=None)
    one = regugraph.show("discriminating", "planted", group="b", top=1)
    assert one[["first", "second"]].to_numpy().tolist() == [["A", "B"], ["B", "C"]]


def test_the_sheet_and_survival_are_set_against_the_subtypes(summary, cli):
    q = regugraph.show("associations", "planted").set_index("column")["q"]
    assert list(q.index) == ["group", "batch"]
    assert q["group"] < 0.001 < 0.05 < q["batch"]
    rows = json.loads(cli("show", "survival", "planted", "--format", "json").stdout)
    assert [row["events"] for row in rows] == [10, 10, 10]
    assert rows[0]["p"] < 1e-6
    curves = regugraph.show("survival-curves", "planted").groupby("subtype")["survival"]
    assert curves.first().eq(1).all()
    assert curves.last().eq(0).all()


def test_added_samples_change_no_evidence():
    load("growing", SIMULATION.expression.iloc[:, 3:])
    regugraph.subtype("growing", k=3)

    def evidence():
        regugraph.validate("growing", repeats=2)
        worked_out = [
            regugraph.show(t, "growing").to_json() for t in ("associations", "discriminating")
        ]
        return stored("growing") + worked_out

    before = evidence()
    sheet = PLANTED[:3].reset_index(name="group")
    regugraph.add("growing", SIMULATION.expression.iloc[:, :3], samples=sheet)
    assert evidence() == before


def test_a_removed_sample_leaves_no_trace_and_the_rest_can_be_resampled():
    load("shrinking")
    regugraph.subtype("shrinking", k=3)
    regugraph.validate("shrinking", repeats=2)
    regugraph.remove("sample", "T01", study="shrinking")
    assert "T01" not in "".join(stored("shrinking"))
    assert len(regugraph.show("sample-stability", "shrinking")) == 29
    regugraph.validate("shrinking", repeats=2)
    assert regugraph.show("stability", "shrinking").query("current")["samples"].sum() == 29


def test_subtypes_that_follow_a_batch_are_said_to(caplog):
    load("batched", batch=PLANTED.fillna("A").str.lower())
    regugraph.subtype("batched", k=3)
    assert 'The subtypes follow "batch"' in caplog.text


def test_noise_has_no_subtypes_and_forced_ones_are_unstable(caplog, cli):
    expression = SIMULATION.expression
    load("noise", expression * 0 + np.random.default_rng(0).normal(8, 1, expression.shape))
    regugraph.subtype("noise")
    assert "has not been resampled" in cli("show", "stability", "noise").stderr
    table = regugraph.validate("noise", repeats=3).set_index("of")
    assert table.loc["this k", "k"] == 1
    assert table.loc[["robust", "PAM", "GSVA"], "value"].abs().max() < 0.2
    for name in ("sample-stability", "associations", "survival", "survival-curves"):
        assert json.loads(cli("show", name, "noise", "--format", "json").stdout) == []

    regugraph.subtype("noise", k=5)
    regugraph.validate("noise", repeats=5)
    assert "came back poorly" in caplog.text
    assert "cuts through a continuum" in caplog.text


@pytest.mark.parametrize("method", ["robust", "published"])
def test_group_mode_is_resampled_and_never_scored_on_its_own_groups(method):
    load("halves", group=(PLANTED + (np.arange(36) % 2).astype(str)).fillna(CONTROL))
    regugraph.subtype("halves", by_group=True, k=3, method=method, name=method)
    table = regugraph.validate("halves", analysis=method, repeats=2)
    assert table["measure"].tolist() == ["stability"] * 3 + ["chosen"]
    assert regugraph.show("associations", "halves", analysis=method).empty


def test_a_fit_that_needs_all_its_patients_is_refused():
    load("few", SIMULATION.expression.iloc[:, 24:])
    regugraph.subtype("few", k=3)
    with pytest.raises(RegugraphError, match=r"cannot be repeated on 90%.* takes 7 of them"):
        regugraph.validate("few", repeats=2)
