import json

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.workflows.studies import read_new_samples
from regugraph_cypher import runs
from regugraph_cypher.publishing import publishing
from regugraph_cypher.studies import find_study, read_cohort, read_samples
from regugraph_messages import RegugraphError
from tests.studies import files
from tests.studies.files import GENES, log_matrix, sheet, tsv

M = log_matrix()
BETAS = log_matrix(samples=["s5", "S6", "S7"]) / 20


def keys(graph):
    with graph.session("READ") as session:
        return set(session.run("MATCH (n:Regugraph) RETURN n.key").value())


def labels(graph):
    with graph.session("READ") as session:
        return session.run("MATCH (n:Regugraph) UNWIND labels(n) AS l RETURN l").value()


def load(matrix=M, **options):
    return regugraph.load_study("x", matrix, **{"samples": sheet(), "control": "normal", **options})


def stage_run(graph, assay):
    with publishing(graph) as change:
        inputs = {f"assay:{assay}": "0"}
        details = {"kind": "subtypes", "method": "robust", "settings": {}, "inputs": inputs}
        runs.stage_run(change, find_study(graph, "x"), analysis=f"on-{assay}", **details)


def analyses(graph):
    return [run.analysis for run in runs.read_runs(graph, find_study(graph, "x"))]


def test_a_study_is_stored_and_accounted_for(graph, cli, save):
    hostile = ["O'Brien", "`S2`", "=SUM(A1)", "S4", "S5", "S6"]
    matrix = save(tsv(M.set_axis(hostile, axis=1)), "matrix.tsv")
    samples = save(sheet().assign(sample=hostile, **{"a`b": 1.5}).to_csv(index=False), "sheet.csv")
    result = cli("load", "study", "it's", matrix, "--samples", samples, "--format", "json")
    [summary] = json.loads(result.stdout)
    assert (summary["samples"], summary["genes"], summary["scale"]) == (6, 11, "log")
    assert "normal (3), tumor (3)" in result.stderr
    cohort = read_cohort(graph, find_study(graph, "it's"))
    assert cohort.samples.loc["=SUM(A1)", ["group", "age", "a`b"]].tolist() == ["tumor", 72, 1.5]
    np.testing.assert_array_equal(files.as_frame(cohort)[hostile], M.astype("float32"))


def test_the_same_data_again_changes_nothing(graph, save):
    load()
    before = keys(graph)
    for replace in (False, True):
        again = load(save(M.iloc[::-1, ::-1].to_csv(sep=";", decimal=",")), replace=replace)
        assert not again["changed"].item()
    assert keys(graph) == before


def test_other_data_needs_replace_and_says_what_goes(graph):
    load()
    size = len(keys(graph))
    stage_run(graph, "expression")
    for other in ({"matrix": M + 1}, {"control": "tumor"}, {"samples": sheet()[1:]}):
        with pytest.raises(RegugraphError, match=r"--replace.*6 samples.*1 run \(on-expression\)"):
            load(**other)
    load(M + 1, replace=True)
    assert len(keys(graph)) == size
    np.testing.assert_allclose(read_cohort(graph, find_study(graph, "x")).values, M + 1, rtol=1e-6)


def test_a_refusal_leaves_the_graph_as_it_was(graph):
    regugraph.load_network(pd.DataFrame({"source": "MYC", "target": GENES}), name="net")
    load()
    before = keys(graph)
    for options, cause in [
        ({"matrix": "absent.tsv"}, "no file absent.tsv"),
        ({"samples": None}, "No sample has a group"),
        ({"control": "healthy"}, 'no group "healthy"'),
        ({"matrix": M.rename(index=lambda gene: f"{gene}_at")}, "--probes"),
        ({"matrix": M.rename(index=str.capitalize)}, "mouse"),
        ({"matrix": M[["S4"]]}, "too few samples"),
        ({"scale": "tpm"}, "tpm"),
    ]:
        with pytest.raises(RegugraphError, match=cause):
            load(replace=True, **options)
    assert keys(graph) == before


def test_a_second_assay_shares_some_samples_and_is_replaced_by_itself(graph):
    load()
    regugraph.load_study("x", BETAS, assay="methylation", control="Normal")
    study = find_study(graph, "x")
    methylation = read_cohort(graph, study, "methylation")
    assert methylation.samples["group"].dropna().to_dict() == {"S5": "normal", "S6": "normal"}
    assert list(read_samples(graph, study).index) == [*files.SAMPLES, "S7"]

    stage_run(graph, "expression")
    stage_run(graph, "methylation")
    regugraph.load_study("x", BETAS[["s5", "S6"]], assay="methylation", replace=True)
    assert analyses(graph) == ["on-expression"]
    assert [labels(graph).count(each) for each in ("Sample", "Profile", "Preparation")] == [6, 8, 2]


def test_a_second_assay_does_not_regroup_samples_unasked(graph):
    load()
    stage_run(graph, "expression")
    options = {"assay": "methylation", "samples": sheet().assign(group="TUMOR")}
    with pytest.raises(RegugraphError, match="S5 is tumor, not normal"):
        regugraph.load_study("x", BETAS, **options)
    regugraph.load_study("x", BETAS, replace=True, **options)
    assert read_samples(graph, find_study(graph, "x")).loc["S5", "group"] == "tumor"
    assert analyses(graph) == []


def test_new_samples_are_read_as_the_studys_were(graph):
    load(samples=sheet().rename(columns={"group": "tissue"}))
    study = find_study(graph, "x")
    described = pd.DataFrame({"sample": ["S4"], "tissue": "NORMAL", "site": "left"})
    new = read_new_samples(graph, study, M[["S4"]][::-1], samples=described)
    assert new.profile(0) == read_cohort(graph, study).profile(3)
    assert new.samples["group"].tolist() == ["normal"]


def test_a_contrast_gets_its_regulators(graph, cli, save):
    table = files.deseq2()
    ranked = table["stat"].sort_values().index
    targets = {"UP": ranked[-20:], **{f"R{n}": ranked[n::10] for n in range(10)}}
    network = pd.Series(targets).explode().rename_axis("source").reset_index(name="target")
    regugraph.load_network(network, name="net")
    for _ in range(2):
        assert cli("load", "contrast", "x", save(table.to_csv())).exit_code == 0
    assert len(analyses(graph)) == 1
    calls = json.loads(cli("show", "regulators", "x", "--format", "json").stdout)
    assert (calls[0]["regulator"], calls[0]["score"] > 0) == ("UP", True)
    with pytest.raises(RegugraphError, match="ready contrast"):
        read_new_samples(graph, find_study(graph, "x"), M)
