import json

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph_messages import RegugraphError
from tests import portable, small_study
from tests.small_study import FIRST, LATER, NAME, TRUTH, add, every_table, sheet


def test_adding_moves_no_earlier_row_and_order_does_not_matter(small, small_export):
    regugraph.validate(NAME, repeats=2)
    validated, before = portable.export(small), every_table()
    together = add(LATER)
    after = every_table()
    assert len(before) > 25
    for what, rows in before.items():
        assert set(rows) <= set(after[what]), what
    assert len(after["subtypes"]) == len(before["subtypes"]) + 4

    portable.restore(small, validated)
    singly = pd.concat([add([sample]) for sample in reversed(LATER)])
    assert every_table() == after
    assert singly.sort_values("sample").astype(str).values.tolist() == (
        together.astype(str).values.tolist()
    )


def test_new_samples_get_their_planted_subtype_and_class(small):
    answers = add(LATER).set_index("sample")
    planted = TRUTH.sheet.set_index("sample")["planted"]
    fitted = regugraph.show("subtypes", NAME).query("fitted")
    names = dict(zip(fitted["sample"].map(planted), fitted["subtype"], strict=True))
    tumours = LATER[1:]
    assert answers.loc[tumours, "subtype"].tolist() == planted[tumours].map(names).tolist()
    assert answers["class"].tolist() == ["healthy", *["tumour"] * 4]
    assert pd.isna(answers.loc["H11", "subtype"])


def test_predict_answers_as_add_does_and_stores_nothing(small):
    before = portable.census(small)
    predicted = regugraph.predict(NAME, TRUTH.expression[LATER], samples=sheet(LATER))
    assert portable.census(small) == before
    pd.testing.assert_frame_equal(predicted, add(LATER))


def test_the_same_sample_again_changes_nothing(small):
    add(["T27"])
    before = portable.census(small)
    shuffled = TRUTH.expression[["T27", FIRST[0]]].sample(frac=1, random_state=0)
    assert regugraph.add(NAME, shuffled)["group"].tolist() == ["tumour", "tumour"]
    assert portable.census(small) == before


def test_a_name_that_r_rewrote_is_no_second_sample(small):
    for name in ("27-A", "X27.A"):
        answers = regugraph.add(NAME, TRUTH.expression[["T27"]].set_axis([name], axis=1))
        assert answers["sample"].tolist() == ["27-A"]
    assert len(regugraph.show("samples", NAME)) == len(FIRST) + 1


def test_a_sheet_that_comes_later_is_not_ignored(small, caplog):
    values, later = TRUTH.expression[["T27"]], pd.DataFrame({"sample": ["T27"]})
    regugraph.add(NAME, values)
    regugraph.add(NAME, values, samples=later.assign(weight=71))
    with pytest.raises(RegugraphError, match="other entries in the sheet"):
        regugraph.add(NAME, values, samples=later.assign(group="tumor"))
    assert "Not among the groups" in caplog.text
    regugraph.add(NAME, values, samples=later.assign(group="tumour"), replace=True)
    stored = regugraph.show("samples", NAME).set_index("sample").loc["T27"]
    assert (stored["group"], stored["weight"]) == ("tumour", 71)


def test_other_values_or_another_group_need_replace(small):
    before = portable.census(small)
    other = TRUTH.expression[["T27"]].set_axis(["T01"], axis=1)
    with pytest.raises(RegugraphError, match=r"T01 already, with other values.*--replace"):
        regugraph.add(NAME, other)
    regrouped = sheet(["T01"]).assign(group="healthy")
    with pytest.raises(RegugraphError, match="other entries in the sheet"):
        regugraph.add(NAME, TRUTH.expression[["T01"]], samples=regrouped)
    assert portable.census(small) == before

    regugraph.add(NAME, other, replace=True)
    add(["T27"])
    margins = regugraph.show("subtypes", NAME).set_index("sample")["margin"]
    assert margins["T01"] == margins["T27"]
    assert regugraph.runs(NAME)["withdrawn"].tolist() == [1, 1]
    assert regugraph.show("samples", NAME)["sample"].is_unique


def test_a_sample_unlike_the_cohort_is_unassigned_and_three_call_for_a_refit(small, cli, tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(8, 1.6, (len(TRUTH.expression), 3))
    path = tmp_path / "other.csv"
    pd.DataFrame(values, TRUTH.expression.index, ["X1", "X2", "X3"]).to_csv(path)
    result = cli("add", NAME, path, "--format", "json")
    assert [row["subtype"] for row in json.loads(result.stdout)] == ["unassigned"] * 3
    assert [row["class"] for row in json.loads(result.stdout)] == [None] * 3
    assert 'A refit of "subtypes" is due: 3 samples unassigned' in result.stderr


def test_another_scale_is_refused_and_nothing_is_stored(small):
    before = portable.census(small)
    with pytest.raises(RegugraphError, match="scale"):
        regugraph.add(NAME, 2 ** TRUTH.expression[["T27"]])
    assert portable.census(small) == before


def test_status_says_why_a_refit_is_due_until_it_is_done(small):
    def reasons():
        return regugraph.status(NAME).set_index("name")["refit"].dropna().to_dict()

    add(["T27"])
    assert reasons() == {}
    copies = TRUTH.expression[LATER[1:]].add_suffix("b")
    regugraph.add(NAME, copies)
    add(["H11", "T28", "T29"])
    regugraph.load_network(TRUTH.network.iloc[1:], name="net", replace=True)
    assert reasons()["subtypes"] == (
        '8 samples added since the fit; 1 new control; the network "net" was replaced'
    )
    add(["T30"], refit=True)
    assert reasons() == {}
    assert regugraph.show("subtypes", NAME)["fitted"].all()
    settings = regugraph.runs(NAME).groupby("analysis")["settings"].agg(list)
    assert all(first == second for first, second in settings)


def test_a_study_with_no_analysis_takes_samples(graph):
    small_study.load()
    assert add(["T27"]).to_dict("records") == [{"sample": "T27", "group": "tumour"}]
    with pytest.raises(RegugraphError, match="regugraph subtype small"):
        regugraph.predict(NAME, TRUTH.expression[["T28"]])


def test_copies_of_a_sample_are_named_at_load(graph, caplog):
    regugraph.load_study("copied", TRUTH.expression.assign(again=TRUTH.expression["T01"]))
    assert "the very same values: T01 = again" in caplog.text
