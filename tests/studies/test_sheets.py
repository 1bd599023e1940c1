import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regugraph_loaders.studies import prepare_study
from regugraph_loaders.studies.names import match_names
from regugraph_messages import RegugraphError
from tests.studies.files import GROUPS, SAMPLES, log_matrix, sheet

S = sheet()


def samples_of(source, matrix=None, **options):
    matrix = log_matrix() if matrix is None else matrix
    return prepare_study(matrix, samples=source, **options).cohort.samples


@pytest.mark.parametrize(
    "text",
    [
        S[::-1].to_csv(index=False),
        S.to_csv(),
        S.rename(columns=str.upper).iloc[:, ::-1].to_csv(index=False, sep=";"),
        S.set_index("sample").to_csv(index_label=False, sep="\t"),
        S.rename(columns={"sample": "Biopsy", "group": "Diagnosis"}).to_csv(index=False),
        S.T.to_csv(header=False),
        S[["sample", "group"]].to_csv(index=False, header=False),
        S.to_csv(index=False).replace("tumor", " Tumor", 1).replace("normal", "normal.", 1),
        pd.concat([S, S[:1]]).to_csv(index=False),
        "6 2 1\n# tumor normal\n0 0 0 1 1 1\n",
    ],
    ids=range(10),
)
def test_groups_are_the_same_however_the_sheet_is_saved(save, text):
    assert samples_of(save(text))["group"].to_dict() == dict(zip(SAMPLES, GROUPS, strict=True))


def test_a_group_named_like_a_column_is_no_header(save):
    text = "Biopsy,Kind\nS1,healthy\nS2,patient\nS3,patient\n"
    groups = samples_of(save(text), log_matrix()[SAMPLES[:3]])["group"]
    assert groups.tolist() == ["healthy", "patient", "patient"]


def test_columns_get_plain_names_and_types():
    extra = {
        "Patient ID": 7,
        "BMI": "21,5",
        "Name": "x",
        "zip": "01234",
        "drug": "none",
        "er": "NA",
    }
    assert samples_of(S.assign(**extra)).loc["S1"].to_dict() == {
        "group": "tumor", "patient": "7", "age": 50, "bmi": 21.5, "sheet_name": "x",
        "zip": "01234", "drug": "none", "er": None,
    }  # fmt: skip


def test_every_sample_is_accounted_for(said):
    matrix = log_matrix().assign(S2=float("nan"))
    samples = samples_of(S.replace({"S6": "S7"}), matrix)
    assert list(samples.index) == ["S1", "S3", "S4", "S5", "S6"]
    assert samples.loc["S6", "group"] is None
    assert re.search("no values.*: S2", said())
    assert "no group: S6" in said()
    assert "left out: S2, S7" in said()


def test_the_control_shows_which_column_has_the_groups():
    table = S.rename(columns={"group": "tissue"}).assign(site=list("aabbcc"))
    study = prepare_study(log_matrix(), samples=table, control="NORMAL")
    assert (study.control, study.group_column) == ("normal", "tissue")


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (S, {"control": "healthy"}, r'no group "healthy".*normal \(3\), tumor \(3\)'),
        (S, {"group_column": "stage"}, 'no column "stage". It has: group, age'),
        (S.assign(sample=list("abcdef")), {}, "matched by name"),
        (S.replace({"S4": "S1"}), {}, "differ for the same sample: S1"),
    ],
)
def test_a_faulty_sheet_is_refused_with_the_cause(table, options, cause):
    with pytest.raises(RegugraphError, match=cause):
        samples_of(table, **options)


def make_names(name):
    return re.sub(r"[^\w.]", ".", name if name[0].isalpha() else f"X{name}")


@given(st.sets(st.text("AB12- ", min_size=1), min_size=1))
def test_names_that_r_rewrote_are_matched_unless_two_became_one(names):
    rewritten = pd.Series({name: make_names(name) for name in names})
    sure = rewritten[~rewritten.duplicated(keep=False)]
    matched = match_names(rewritten, names)
    assert {matched.get(ours) for ours in sure} == set(sure.index)
    assert all(make_names(theirs) == ours for ours, theirs in matched.items())
    assert len(matched) == len(sure)
