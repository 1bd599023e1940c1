import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from regugraph.analytics.evidence.associations import associations, warn_of_batches
from regugraph.analytics.evidence.sheet import is_technical

SUBTYPES = pd.Series(np.repeat(["S1", "S2", "S3"], 20))


def test_each_column_gets_the_test_that_suits_it():
    sheet = pd.DataFrame(
        {
            "age": [*range(59), "[Not Available]"],
            "batch": np.repeat([1, 3, 2], 20),
            "sex": ["Male", "female", "male", "Female"] * 15,
            "barcode": [f"B{i}" for i in range(60)],
            "patient_id": range(1000, 1060),
            "tissue": "colon",
            "notes": None,
            "time": range(60),
            "event": [0, 1] * 30,
        }
    )
    table = associations(SUBTYPES, sheet).set_index("column")
    assert table["type"].to_dict() == {
        "batch": "categorical",
        "age": "numeric",
        "sex": "categorical",
    }
    assert table.loc["batch", "effect"] == pytest.approx(1)
    assert table.loc["batch", "finding"] == "1: 20 of 20 in S1, 0 of 40 elsewhere"
    assert table.loc["age", "finding"] == "median from 9.5 in S1 to 49 in S3"
    assert table.loc["age", "samples"] == 59
    assert table.loc["sex", ["effect", "p"]].tolist() == [0, 1]
    assert table.loc["batch", "q"] == pytest.approx(3 * table.loc["batch", "p"], rel=1e-9, abs=0)


def test_a_minus_sign_and_a_range_in_brackets_are_values():
    sheet = pd.DataFrame({"er": ["+", "-", "--"] * 20, "band": ["[0,40]", "[41,99]"] * 30})
    table = associations(SUBTYPES, sheet).set_index("column")
    assert table["samples"].to_dict() == {"er": 40, "band": 60}


def test_a_sparse_table_gets_the_exact_p():
    subtypes = pd.Series(np.repeat(["S1", "S2"], 6))
    sheet = pd.DataFrame({"msi": list("yyyyynnnnnny")})
    exact = fisher_exact([[5, 1], [1, 5]]).pvalue
    assert associations(subtypes, sheet)["p"].item() == pytest.approx(exact, abs=0.01)


def test_a_fact_about_a_patient_counts_once_and_one_about_a_sample_each_time():
    patients = np.arange(60) // 2
    sheet = pd.DataFrame(
        {"patient": patients, "age": patients + 40, "site": ["colon", "liver"] * 30}
    )
    table = associations(SUBTYPES, sheet).set_index("column")
    assert table["samples"].to_dict() == {"age": 30, "site": 60}


def test_unrelated_columns_are_seldom_significant():
    rng = np.random.default_rng(0)
    columns = {f"n{i}": rng.exponential(size=60) for i in range(100)}
    columns |= {f"c{i}": rng.choice(list("abc"), 60) for i in range(100)}
    table = associations(SUBTYPES, pd.DataFrame(columns))
    assert 0.01 <= (table["p"] < 0.05).mean() <= 0.09
    assert table["q"].min() > 0.05


def test_only_a_batch_that_the_subtypes_follow_draws_a_warning(caplog):
    sheet = pd.DataFrame({"Seq_Batch": SUBTYPES, "plate": [1, 2] * 30, "histology": SUBTYPES})
    warn_of_batches(SUBTYPES, sheet)
    (message,) = caplog.messages
    assert message.startswith('The subtypes follow "Seq_Batch" (Cramér\'s V 1.00')


def test_no_subtypes_have_no_associations():
    assert associations(pd.Series([None] * 4), pd.DataFrame({"batch": [1, 1, 2, 2]})).empty


def test_technical_columns_are_told_by_name():
    assert all(map(is_technical, ["batch2", "ScanDate", "plate_id", "tissue_source_site", "LANE"]))
    assert not any(map(is_technical, ["platelets", "lab_ldh", "tumor_site", "KIT", "scan_result"]))
