"""Subtypes against the columns of the sample sheet."""

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.evidence.sheet import (
    is_identifier,
    is_technical,
    known,
    one_per_patient,
    survival_columns,
)
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph_messages import warn

ALPHA = 0.05
NOTABLE = 0.2  # in thousands of samples even a trivial effect is significant
RANDOM_TABLES = 10_000
COLUMNS = ["column", "type", "samples", "effect", "p", "q", "technical", "finding"]


def associations(subtypes: pd.Series, sheet: pd.DataFrame) -> pd.DataFrame:
    """One test for each column that varies and is no identifier, the strongest first.

    `subtypes` and `sheet` are indexed by sample. `effect` runs from 0 to 1, and q is
    Benjamini-Hochberg over the columns.
    """
    subtypes = subtypes.dropna()
    names = sheet.columns.difference(survival_columns(sheet))  # censored: for the log-rank test
    rows = [_associate(name, subtypes, sheet) for name in names]
    table = pd.DataFrame([row for row in rows if row], columns=COLUMNS)
    table["q"] = benjamini_hochberg(table["p"].to_numpy(float))
    return table.sort_values(["p", "effect"], ascending=[True, False], ignore_index=True)


def warn_of_batches(subtypes: pd.Series, sheet: pd.DataFrame) -> None:
    """Say so when the subtypes follow a technical column. With no such column it costs nothing."""
    technical = [name for name in sheet.columns if is_technical(name)]
    if not technical:
        return
    table = associations(subtypes, sheet.filter([*technical, "patient"]))
    for row in table[(table["q"] < ALPHA) & (table["effect"] >= NOTABLE)].itertuples():
        warn(
            f'The subtypes follow "{row.column}" (Cramér\'s V {row.effect:.2f}, p = {row.p:.2g}): '
            "they may show how the samples were processed, and not their biology. Correct the "
            "matrix for it, or subtype one batch alone, before you rely on them."
        )


def _associate(name: str, subtypes: pd.Series, sheet: pd.DataFrame) -> dict[str, object] | None:
    cells = known(sheet.loc[subtypes.index, name])
    if is_identifier(name, cells):
        return None
    cells = one_per_patient(cells, sheet)
    subtypes = subtypes[cells.index]
    if cells.nunique() < 2 or not 2 <= subtypes.nunique() < len(cells):
        return None
    technical = is_technical(name)
    # Batches 1, 2, 3 have no order, and two values are two classes however they are written.
    numeric = pd.api.types.is_numeric_dtype(cells) and cells.nunique() > 2 and not technical
    effect, p, finding = (_kruskal if numeric else _contingency)(subtypes, cells)
    return {
        "column": name,
        "type": "numeric" if numeric else "categorical",
        "samples": len(cells),
        "effect": effect,
        "p": p,
        "technical": technical,
        "finding": finding,
    }


def _kruskal(subtypes: pd.Series, numbers: pd.Series) -> tuple[float, float, str]:
    """The Kruskal-Wallis test, with the square root of its eta squared."""
    from scipy.stats import kruskal

    groups = numbers.groupby(subtypes)
    statistic, p = kruskal(*(values for _, values in groups))
    explained = (statistic - groups.ngroups + 1) / (len(numbers) - groups.ngroups)
    medians = groups.median().sort_values(kind="stable").iloc[[0, -1]]
    ends = [f"{median:.4g} in {subtype}" for subtype, median in medians.items()]
    return float(np.sqrt(max(explained, 0))), p, f"median from {ends[0]} to {ends[1]}"


def _contingency(subtypes: pd.Series, cells: pd.Series) -> tuple[float, float, str]:
    """Pearson's chi-squared test, with Cramér's V less its small-sample bias (Bergsma 2013)."""
    from scipy.stats import chi2_contingency

    counts = pd.crosstab(subtypes, _classes(cells))
    statistic, p, freedom, expected = chi2_contingency(counts, correction=False)
    if expected.min() < 5:  # too sparse for the chi-squared distribution
        p = _simulated_p(statistic, counts, expected)
    samples, side = len(cells), min(counts.shape) - 1
    excess = max(statistic / samples - freedom / (samples - 1), 0)
    effect = min(np.sqrt(excess / (side - side**2 / (samples - 1))), 1)
    subtype, level = ((counts - expected) / np.sqrt(expected)).stack().idxmax()
    inside, size = counts.loc[subtype, level], counts.loc[subtype].sum()
    outside = f"{counts[level].sum() - inside} of {samples - size} elsewhere"
    return effect, p, f"{level}: {inside} of {size} in {subtype}, {outside}"


def _simulated_p(statistic: float, counts: pd.DataFrame, expected: Matrix) -> float:
    """The share of random tables with the same margins that stray as far from `expected`."""
    from scipy.stats import random_table

    tables = random_table(counts.sum(axis=1), counts.sum(axis=0), seed=0)
    batches = (tables.rvs(100) for _ in range(RANDOM_TABLES // 100))  # a column may have 500 plates
    null = np.concatenate([((few - expected) ** 2 / expected).sum(axis=(1, 2)) for few in batches])
    return float(1 + (null >= statistic * (1 - 1e-9)).sum()) / (1 + len(null))


def _classes(cells: pd.Series) -> pd.Series:
    """The cells as text, with `Male` and `male` spelled alike."""
    text = cells.astype(str).str.removesuffix(".0")
    return text.groupby(text.str.casefold()).transform("min")
