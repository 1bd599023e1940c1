import pytest

import regugraph
from regugraph_messages import RegugraphError
from tests import portable, small_study
from tests.conftest import empty
from tests.small_study import LATER, NAME, TRUTH, add, every_table


def run_ids(analysis="subtypes"):
    history = regugraph.runs(NAME)
    return history.loc[history["analysis"] == analysis, "run"].tolist()


def test_a_refit_of_the_same_data_differs_in_nothing(small):
    with pytest.raises(RegugraphError, match="no earlier run"):
        regugraph.diff(NAME)
    before = every_table()
    assert regugraph.refit(NAME)["current"].tolist() == [True, True]
    assert regugraph.diff(NAME).empty
    assert every_table() == before


def test_diff_tells_what_came_went_and_moved(small):
    before = regugraph.show("subtypes", NAME).set_index("sample")["subtype"]
    after = regugraph.subtype(NAME, k=2).set_index("sample")["subtype"]
    changes = regugraph.diff(NAME, *run_ids())
    moved = changes.query("what == 'sample'").set_index("name")
    assert moved["after"].to_dict() == after[after != before].to_dict()
    assert set(moved["change"]) == {"moved"}
    went = changes.query("what == 'subtype' and change == 'went'")["name"]
    assert set(went) == set(before) - set(after) != set()

    kept = regugraph.show("pathways", NAME)["pathway"]
    fewer = regugraph.pathways(NAME, case="tumour", control="healthy", max_pathways=4, top=20)
    changes = regugraph.diff(NAME, analysis="tumour-vs-healthy").query("change == 'went'")
    gone = {f"{name} (expression)" for name in set(kept) - set(fewer["pathway"])}
    assert set(changes.query("what == 'pathway'")["name"]) == gone
    assert {"rule", "pan edge"} <= set(changes["what"])


def test_an_old_run_can_be_shown_and_made_current_with_the_samples_it_missed(small, cli):
    expected = regugraph.predict(NAME, TRUTH.expression[["T27"]])["margin"].item()
    regugraph.subtype(NAME, k=2)
    add(["T27"])
    old, new = run_ids()
    assert regugraph.show("subtypes", NAME, run=old)["subtype"].nunique() == 3
    assert cli("runs", NAME, "--make-current", old).exit_code == 0
    assert regugraph.show("subtypes", NAME, sample="T27")["margin"].item() == expected
    assert regugraph.show("subtypes", NAME).attrs["run"] == old

    effects = regugraph.remove("run", old)["effect"].tolist()
    assert effects == ["removed", "becomes current"]
    assert regugraph.show("subtypes", NAME).attrs["run"] == new


def test_a_removed_sample_is_nowhere_in_the_graph(small):
    regugraph.validate(NAME, repeats=2)
    regugraph.refit(NAME)
    tables = set(every_table())
    touched = regugraph.remove("sample", "T03")
    assert touched["what"].tolist() == ["sample", *["run"] * 4]
    assert "T03" not in str(portable.export(small)["edges"])
    for node in portable.export(small)["nodes"]:
        texts = [value for value in node["properties"].values() if not isinstance(value, bytes)]
        assert "T03" not in str(texts), node["labels"]
    assert regugraph.query("MATCH (p:Profile) RETURN count(p) AS n")["n"].item() == 35
    assert regugraph.runs(NAME)["withdrawn"].tolist() == [1] * 4
    assert "removed or replaced" in regugraph.status(NAME)["refit"].iloc[-1]
    assert set(every_table()) == tables


def test_removing_a_sample_that_was_only_added_marks_no_model(small):
    before = every_table()
    add(LATER[:2])
    for sample in LATER[:2]:
        regugraph.remove("sample", sample, study=NAME)
    assert regugraph.runs(NAME)["withdrawn"].tolist() == [0, 0]
    assert every_table() == before


def test_a_sample_that_two_studies_have_needs_its_study(small):
    small_study.load("twin")
    with pytest.raises(RegugraphError, match="small, twin each have"):
        regugraph.remove("sample", "T01")


def test_results_outlive_their_knowledge_and_nothing_outlives_all(small):
    before = every_table()
    assert "needs it loaded again" in regugraph.remove("network", "net")["effect"].iloc[1]
    regugraph.remove("genesets", "sets")
    after = every_table()
    assert all(after[what] == before[what] for what in ("subtypes", "pathways", "rules", "pan"))
    assert len(add(["T27"])) == 1
    regugraph.remove("study", NAME)
    assert regugraph.query("MATCH (n) RETURN n.key AS key")["key"].tolist() == ["format"]


def test_the_command_says_what_depends_and_asks_first(small, cli):
    before = portable.census(small)
    refused = cli("remove", "study", NAME)
    assert (refused.exit_code, portable.census(small)) == (1, before)
    assert "tumour-vs-healthy" in refused.stdout and "--yes" in refused.stderr
    assert cli("remove", "study", NAME, input="y\n").exit_code == 0
    assert regugraph.runs().empty
    empty(small)
    assert cli("remove", "run", "r123", "--yes").exit_code == 1
