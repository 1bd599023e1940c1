"""Expected figures are from R's survival 3.5-3: survdiff, and survfit(conf.type = "log-log")."""

import numpy as np
import pandas as pd
import pytest

from regugraph.analytics.evidence.survival import follow_up, kaplan_meier, survival_summary
from regugraph_messages import RegugraphError

SUBTYPES = pd.Series(np.repeat(["S1", "S2", "S3"], [8, 7, 7]))
SHEET = pd.DataFrame(
    {
        "time": [5, 8, 8, 12, 15, 20, 20, 31, 3, 3, 6, 9, 9, 14, 18, 2, 4, 4, 7, 11, 25, 40],
        "event": [1, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 1, 0, 0],
    }
)


def test_the_log_rank_test_and_the_medians_agree_with_r():
    table = survival_summary(follow_up(SUBTYPES, SHEET))
    np.testing.assert_allclose(table[["chi2", "p"]], [[4.4363520840, 0.1088073881]] * 3)
    np.testing.assert_array_equal(table["median"], [20, 9, np.nan])
    assert table[["patients", "events"]].to_numpy().tolist() == [[8, 5], [7, 6], [7, 2]]


def test_a_curve_agrees_with_r():
    curve = kaplan_meier(follow_up(SUBTYPES, SHEET)).query("subtype == 'S2'")
    expected = [
        [0, 7, 0, 0, 1, 1, 1],
        [3, 7, 2, 0, 0.7142857, 0.2581537, 0.9197975],
        [6, 5, 1, 0, 0.5714286, 0.1718660, 0.8370828],
        [9, 4, 1, 1, 0.4285714, 0.0977522, 0.7343734],
        [14, 2, 1, 0, 0.2142857, 0.0118661, 0.5855711],
        [18, 1, 1, 0, 0, np.nan, np.nan],
    ]
    np.testing.assert_allclose(curve.drop(columns="subtype"), expected, atol=1e-6)


def test_a_curve_that_rests_at_a_half_has_its_median_midway():
    patients = pd.DataFrame({"subtype": "S1", "time": [1.0, 2, 3, 4], "event": True})
    assert survival_summary(patients)["median"].item() == 2.5


@pytest.mark.parametrize(
    ("columns", "event", "censored"),
    [
        (["time", "event"], "Dead", " alive"),
        (["Time", "EVENT"], "TRUE", "FALSE"),
        (["time", "event"], True, False),
        (["OS.time", "OS"], 1.0, 0.0),
        (["OS_MONTHS", "OS_STATUS"], "1:DECEASED", "0:LIVING"),
    ],
)
def test_every_spelling_of_an_event_reads_alike(columns, event, censored):
    sheet = SHEET.assign(event=SHEET["event"].map({1: event, 0: censored}))
    read = follow_up(SUBTYPES, sheet.set_axis(columns, axis=1))
    pd.testing.assert_frame_equal(read, follow_up(SUBTYPES, SHEET))


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("event", 2, '"event" column has 2, which could mean'),
        ("event", "lost", "has lost, which could mean"),
        ("time", -3, r"It has -3.* \(first in sample 4\)"),
        ("time", "1,200", "It has 1,200"),
    ],
)
def test_an_unclear_cell_is_refused(column, cell, message):
    sheet = SHEET.astype(object)
    sheet.loc[4, column] = cell
    with pytest.raises(RegugraphError, match=message):
        follow_up(SUBTYPES, sheet)


def test_unknown_cells_are_left_out_and_a_patient_counts_once():
    sheet = SHEET.astype(object).assign(patient=[f"P{i}" for i in range(22)])
    sheet.loc[0, "time"], sheet.loc[1, "event"], sheet.loc[6, "patient"] = "[Unknown]", None, "P5"
    assert set(SHEET.index) - set(follow_up(SUBTYPES, sheet).index) == {0, 1, 6}


def test_a_patient_counts_once_though_their_samples_have_different_times():
    sheet = SHEET.assign(patient=[f"P{i}" for i in range(21)] + ["P0"])
    assert sheet["time"][0] != sheet["time"][21]
    assert set(SHEET.index) - set(follow_up(SUBTYPES, sheet).index) == {21}


def test_a_subtype_that_left_before_the_first_event_adds_nothing_to_the_test():
    early = pd.DataFrame({"subtype": ["S0"], "time": [1.0], "event": [False]}, index=[99])
    table = survival_summary(pd.concat([follow_up(SUBTYPES, SHEET), early]))
    assert table["p"].iloc[0] == pytest.approx(0.1088073881)


def test_without_events_there_is_no_test_and_without_the_columns_no_table():
    assert survival_summary(follow_up(SUBTYPES, SHEET.assign(event=0)))["p"].isna().all()
    nobody = follow_up(SUBTYPES, SHEET[["time"]])
    assert survival_summary(nobody).empty
    assert kaplan_meier(nobody).empty
