"""The findings of a search for regulators and subtypes."""

from collections.abc import Iterator

import pandas as pd

from regugraph.analytics.evidence.associations import ALPHA
from regugraph.analytics.subtypes.number import CLEAR
from regugraph.views.findings.finding import NAMED, Finding, chance, command
from regugraph.views.snapshots import Analysis
from regugraph.workflows.evidence.tables import STABLE
from regugraph.workflows.subtypes.settings import AUTO
from regugraph_messages import counted, listing

MOST_GROUPS = 12


def of_subtypes(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.clustered:
        yield _regulators_alone(analysis)
        return
    yield _subtypes(analysis)
    for more in (_sheet, _resampling, _agreement, _survival, _added):
        yield from more(analysis)


def _regulators_alone(analysis: Analysis) -> Finding:
    [summary] = analysis.table("summary").itertuples()
    scored = f"{counted(summary.regulators, 'regulator')} were scored"
    if not analysis.run.study.properties.get("contrast"):
        patients = counted(summary.patients, "patient")
        return Finding(f"{scored} in {patients}.", points=_of_groups(analysis))
    calls = analysis.table("regulators", sample=analysis.run.study.name)
    points = tuple(
        f"Most {way}: {', '.join(rows['regulator'].head(2 * NAMED))}."
        for way, rows in calls.groupby("direction", sort=False)
    )
    return Finding(
        f"{scored} in the contrast.", "The scores rank them, and are no test.", points=points
    )


def _of_groups(analysis: Analysis) -> tuple[str, ...]:
    activated = _activated(analysis, "group").head(MOST_GROUPS)
    return tuple(f"Most activated in {group}: {names}." for group, names in activated.items())


def _activated(analysis: Analysis, kind: str) -> pd.Series:
    drivers = analysis.table("drivers")
    up = drivers[(drivers["of"] == kind) & (drivers["score"] > 0)].groupby("name")["regulator"]
    return up.agg(lambda names: ", ".join(names.head(NAMED)))


def _subtypes(analysis: Analysis) -> Finding:
    [summary] = analysis.table("summary").itertuples()
    patients, z = counted(summary.patients, "patient"), summary.structure_z
    if not summary.subtypes:
        return Finding(
            f"No clear subtypes among the {patients}.",
            f"They fall into groups hardly better than draws from one Gaussian (z = {z:.1f}; it "
            f"takes {CLEAR:g}). Each patient's regulators were scored all the same.",
            points=_of_groups(analysis),
        )
    subtypes = counted(summary.subtypes, "subtype")
    if analysis.run.settings["k"] != AUTO:
        headline = f"The {patients} were split into {subtypes}."
        detail = "That number was asked for, so the split is no evidence that subtypes exist."
    elif pd.isna(z):
        headline = f"The {patients} were split into {subtypes}."
        detail = "That number has the best silhouette, which does not test that subtypes exist."
    else:
        headline = f"The {patients} fall into {subtypes}."
        detail = f"They group more clearly than draws from one Gaussian (z = {z:.1f})."
    if analysis.run.settings["by_group"]:
        detail += " Whole groups were clustered, each as its average patient."
    return Finding(headline, detail, points=tuple(_portraits(analysis)))


def _portraits(analysis: Analysis) -> Iterator[str]:
    counts, activated = analysis.table("groups"), _activated(analysis, "subtype")
    for name in analysis.subtypes:
        rows = counts[counts["subtype"] == name]
        known = rows.dropna(subset="group").sort_values("patients", ascending=False, kind="stable")
        groups = listing((f"{row.group}: {row.patients:,}" for row in known.itertuples()), 4)
        who = f" ({groups})" if groups and counts["group"].nunique() > 1 else ""
        size = counted(rows["patients"].sum(), "patient")
        yield f"{name}: {size}{who}; most activated: {activated.get(name, 'none')}."


def _sheet(analysis: Analysis) -> Iterator[Finding]:
    for test in analysis.associated(technical=True).itertuples():
        yield Finding(
            f'The subtypes follow "{test.column}"',
            f"(Cramér's V {test.effect:.2f}, {chance('q', test.q)}). They may show how the "
            "samples were processed, and not their biology.",
            caution=True,
        )
    if len(others := analysis.associated(technical=False)):
        named = (f"{test.column} ({chance('q', test.q)})" for test in others.itertuples())
        yield Finding("In the sample sheet, the subtypes go with", f"{listing(named, 6)}.")


def _resampling(analysis: Analysis) -> Iterator[Finding]:
    table = analysis.table("stability")
    if table.empty:
        detail = "Nothing says yet whether this would survive the loss of a few patients."
        yield Finding("Not resampled.", detail, command=command("validate", analysis))
        return
    own = table[table["current"]]
    chosen = own["chosen"].max()
    wavering = bool(chosen < 0.5)
    if not analysis.subtypes:
        yield Finding(f"{chosen:.0%} of the refits", "found no clear subtypes either.", wavering)
        return
    scores = ", ".join(f"{row.subtype} {row.stability:.2f}" for row in own.itertuples())
    detail = f"in refits on 90% of the patients (Jaccard index: {scores})."
    if pd.notna(chosen):
        detail += f" {chosen:.0%} of the refits gave the same number of subtypes."
    if shaky := own["subtype"][own["stability"] < STABLE].tolist():
        yield Finding(f"{listing(shaky)} came back poorly", detail, caution=True)
    else:
        yield Finding("Every subtype came back", detail, caution=wavering)


def _agreement(analysis: Analysis) -> Iterator[Finding]:
    if len(methods := analysis.table("agreement")):
        ours, *rivals = methods.itertuples()
        others = " and ".join(f"{rival.ari:.2f} for {rival.method}" for rival in rivals)
        yield Finding(
            f"Agreement with the known groups is {ours.ari:.2f}",
            f"(adjusted Rand index: 0 is chance, 1 is perfect), against {others}.",
        )


def _survival(analysis: Analysis) -> Iterator[Finding]:
    if refusal := analysis.refusal("survival"):
        yield Finding("Survival was not compared.", refusal, caution=True)
    elif (table := analysis.table("survival"))["p"].notna().any():
        p, size = table["p"].iloc[0], counted(table["patients"].sum(), "patient")
        verdict = "Survival differs" if p < ALPHA else "Survival does not clearly differ"
        yield Finding(
            f"{verdict} between the subtypes",
            f"(log-rank {chance('p', p)}, {size}), with no adjustment for age or stage.",
        )


def _added(analysis: Analysis) -> Iterator[Finding]:
    patients = analysis.table("subtypes")
    if len(later := patients[~patients["fitted"]]):
        counts = later["subtype"].value_counts().sort_index()
        placed = listing(f"{name}: {count:,}" for name, count in counts.items())
        where = f"({placed}) " if placed else ""
        yield Finding(
            f"{counted(len(later), 'patient')} added since the fit",
            f"{where}had no part in any test or summary here.",
        )
