"""Kaplan-Meier curves of the subtypes, and the log-rank test between them."""

import warnings

import numpy as np
import pandas as pd
from scipy.stats import CensoredData, chi2, ecdf
from statsmodels.duration.survfunc import survdiff

from regugraph.analytics.evidence.sheet import known, patient_numbers, survival_columns
from regugraph_messages import RegugraphError, counted, listing, note

EVENTS = {
    **dict.fromkeys(["1", "true", "yes", "dead", "deceased", "died", "death", "event"], True),
    **dict.fromkeys(["0", "false", "no", "alive", "living", "censored"], False),
}
CURVE = ["subtype", "time", "at_risk", "events", "censored", "survival", "low", "high"]
SUMMARY = ["subtype", "patients", "events", "median", "chi2", "p"]


def follow_up(subtypes: pd.Series, sheet: pd.DataFrame) -> pd.DataFrame:
    """The subtype, time and event of each patient who has all three."""
    names = survival_columns(sheet)
    if not names:
        note("The sample sheet has no `time` and `event` columns, so there is no survival to show.")
        return pd.DataFrame(columns=["subtype", "time", "event"])
    time, event = (known(sheet[name]) for name in names)
    table = pd.DataFrame({"subtype": subtypes, "time": _times(time), "event": _events(event)})
    table = table.loc[subtypes.dropna().index]
    complete = table.dropna().astype({"event": bool})
    if len(complete) < len(table):
        note(f"Left out {counted(len(table) - len(complete), 'sample')} with no time or no event.")
    repeated = patient_numbers(sheet)[complete.index].duplicated()
    if repeated.any():
        note("A patient with several samples counts once, as the first of them.")
    return complete[~repeated]


def kaplan_meier(patients: pd.DataFrame) -> pd.DataFrame:
    """Each subtype's steps from time 0, with a 95% interval on the log-log scale."""
    curves = [_curve(rows).assign(subtype=name) for name, rows in patients.groupby("subtype")]
    return pd.concat(curves, ignore_index=True)[CURVE] if curves else pd.DataFrame(columns=CURVE)


def survival_summary(patients: pd.DataFrame) -> pd.DataFrame:
    """One row a subtype. `chi2` and `p`, the same in each, are the log-rank test of them all."""
    test = log_rank(patients)
    rows = [
        (name, len(rows), int(rows["event"].sum()), _median(_curve(rows)), *test)
        for name, rows in patients.groupby("subtype")
    ]
    return pd.DataFrame(rows, columns=SUMMARY)


def log_rank(patients: pd.DataFrame) -> tuple[float, float]:
    """Chi-squared and p; NaN unless two subtypes were being followed when an event came."""
    first_event = patients["time"].where(patients["event"].astype(bool)).min()
    followed = patients[patients["time"] >= first_event]
    subtypes = followed["subtype"].nunique()
    if subtypes < 2 or (followed["event"] & (followed["time"] == first_event)).all():
        return np.nan, np.nan
    statistic, _ = survdiff(followed["time"], followed["event"].astype(float), followed["subtype"])
    # statsmodels' own p is 1 - cdf, which rounds to 0 below 1e-16.
    return float(statistic), float(chi2.sf(statistic, subtypes - 1))


def _curve(patients: pd.DataFrame) -> pd.DataFrame:
    steps = patients.groupby("time")["event"].agg(events="sum", leaving="size")
    steps = steps.reindex(steps.index.union([0.0]), fill_value=0).rename_axis("time").reset_index()
    estimate = ecdf(CensoredData.right_censored(patients["time"], ~patients["event"])).sf
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # none at 0 and at 1
        interval = estimate.confidence_interval(method="log-log")
    survival = estimate.evaluate(steps["time"])
    return steps.assign(
        at_risk=steps["leaving"][::-1].cumsum(),
        censored=steps["leaving"] - steps["events"],
        survival=survival,
        low=np.where(survival < 1, interval.low.evaluate(steps["time"]), 1),
        high=np.where(survival < 1, interval.high.evaluate(steps["time"]), 1),
    )


def _median(curve: pd.DataFrame) -> float:
    """When survival falls to a half: the middle of the step, where it rests at exactly a half."""
    ends = [curve["time"][curve["survival"] < 0.5 + slack].min() for slack in (1e-9, -1e-9)]
    return float(pd.Series(ends).mean())


def _times(cells: pd.Series) -> pd.Series:
    times = pd.to_numeric(cells, errors="coerce")
    wrong = cells[~(np.isfinite(times) & (times >= 0))]
    if len(wrong):
        raise RegugraphError(
            f'The sample sheet\'s "{cells.name}" column must hold the time to the event or to the '
            f"last visit, as numbers from 0 up. It has {listing(wrong.unique(), 3)} (first in "
            f"sample {wrong.index[0]}). Mend or empty those cells, and load the study again."
        )
    return times


def _events(cells: pd.Series) -> pd.Series:
    # cBioPortal writes the code before its meaning, as in 1:DECEASED.
    words = cells.astype(str).str.casefold().str.replace(r"^([01])(\.0|\s*:.*)$", r"\1", regex=True)
    unknown = words[~words.isin(EVENTS)].str.removesuffix(".0")
    if len(unknown):
        raise RegugraphError(
            f'The sample sheet\'s "{cells.name}" column has {listing(unknown.unique(), 3)}, which '
            "could mean an event or none. Write 1 for an event and 0 for a censored time (or "
            "Dead and Alive, or TRUE and FALSE), and load the study again."
        )
    return words.map(EVENTS)
