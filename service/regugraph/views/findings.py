"""What each analysis found, in plain words, with whatever should make a reader careful."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from shlex import quote

import pandas as pd

from regugraph.analytics.evidence.associations import ALPHA, NOTABLE
from regugraph.analytics.subtypes.number import CLEAR
from regugraph.views.pages import readable
from regugraph.views.snapshots import Analysis, Snapshot
from regugraph.workflows.evidence.validation import STABLE
from regugraph.workflows.subtypes.settings import AUTO
from regugraph_messages import counted, listing

NAMED = 3  # regulators or pathways in a sentence
DENSE = 0.9  # the share of all pairs that a PAN joins when it has no structure left to show


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    caution: bool = False
    command: str | None = None
    points: tuple[str, ...] = ()


def findings(snapshot: Snapshot, analysis: Analysis) -> list[Finding]:
    found = []
    if analysis.refit:
        why = f"{'; '.join(analysis.refit)}."
        found.append(Finding("A refit is due:", why, True, _command("refit", analysis)))
    if analysis.run.kind == "pathways":
        return [*found, *_of_pathways(snapshot, analysis)]
    if not analysis.clustered:
        return [*found, _regulators_alone(analysis)]
    found.append(_subtypes(analysis))
    for more in (_sheet, _resampling, _survival, _added):
        found.extend(more(analysis))
    return found


def _command(name: str, analysis: Analysis) -> str:
    return f"regugraph {name} {quote(analysis.run.study.name)}"


def _regulators_alone(analysis: Analysis) -> Finding:
    [summary] = analysis.table("summary").itertuples()
    scored = f"{counted(summary.regulators, 'regulator')} were scored"
    if not analysis.run.study.properties.get("contrast"):
        points = tuple(f"{name}: {text}" for name, text in _activated(analysis, "group").items())
        return Finding(f"{scored} in {counted(summary.patients, 'patient')}.", points=points)
    calls = analysis.table("regulators", sample=analysis.run.study.name)
    points = tuple(
        f"Most {way}: {', '.join(rows['regulator'].head(2 * NAMED))}."
        for way, rows in calls.groupby("direction", sort=False)
    )
    return Finding(
        f"{scored} in the contrast.", "The scores rank them, and are no test.", points=points
    )


def _activated(analysis: Analysis, kind: str) -> pd.Series:
    drivers = analysis.table("drivers")
    up = drivers[(drivers["of"] == kind) & (drivers["score"] > 0)].groupby("name")["regulator"]
    return up.agg(lambda names: f"most activated: {', '.join(names.head(NAMED))}.")


def _subtypes(analysis: Analysis) -> Finding:
    [summary] = analysis.table("summary").itertuples()
    patients, z = counted(summary.patients, "patient"), summary.structure_z
    if not summary.subtypes:
        return Finding(
            f"No clear subtypes among the {patients}.",
            f"They fall into groups hardly better than draws from one Gaussian (z = {z:.1f}; it "
            f"takes {CLEAR:g}). Each patient's regulators were scored all the same.",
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
    for name, rows in counts.groupby("subtype"):
        known = rows.dropna(subset="group").sort_values("patients", ascending=False, kind="stable")
        groups = listing((f"{row.group}: {row.patients:,}" for row in known.itertuples()), 4)
        who = f" ({groups})" if groups and counts["group"].nunique() > 1 else ""
        yield f"{name}: {counted(rows['patients'].sum(), 'patient')}{who}; {activated.get(name, '')}"


def _sheet(analysis: Analysis) -> Iterator[Finding]:
    tests = analysis.table("associations")
    tests = tests[(tests["q"] < ALPHA) & (tests["effect"] >= NOTABLE)]
    technical = tests["technical"].astype(bool)
    for test in tests[technical].itertuples():
        yield Finding(
            f'The subtypes follow "{test.column}"',
            f"(Cramér's V {test.effect:.2f}, q = {readable(test.q)}). They may show how the "
            "samples were processed, and not their biology.",
            caution=True,
        )
    if len(others := tests[~technical]):
        named = (f"{test.column} (q = {readable(test.q)})" for test in others.itertuples())
        yield Finding("In the sample sheet, they go with", f"{listing(named, 6)}.")


def _resampling(analysis: Analysis) -> Iterator[Finding]:
    table = analysis.table("stability")
    if table.empty:
        detail = (
            "Nothing here says yet whether this result would survive the loss of a few patients."
        )
        yield Finding("Not resampled.", detail, command=_command("validate", analysis))
        return
    own = table[table["current"]]
    chosen = own["chosen"].max()
    again = (
        "" if pd.isna(chosen) else f" {chosen:.0%} of the refits gave the same number of subtypes."
    )
    scores = ", ".join(f"{row.subtype} {row.stability:.2f}" for row in own.itertuples())
    refits = f"in refits on 90% of the patients (Jaccard index: {scores}).{again}"
    if own["stability"].isna().all():
        yield Finding(
            f"{chosen:.0%} of the refits", "found no clear subtypes either.", chosen < 0.5
        )
    elif shaky := own["subtype"][own["stability"] < STABLE].tolist():
        yield Finding(f"{listing(shaky)} came back poorly", refits, caution=True)
    else:
        yield Finding("Every subtype came back", refits, caution=bool(chosen < 0.5))
    if len(methods := analysis.table("agreement")):
        ours, *rivals = methods.itertuples()
        others = " and ".join(f"{rival.ari:.2f} for {rival.method}" for rival in rivals)
        yield Finding(
            f"Agreement with the known groups is {ours.ari:.2f}",
            f"(adjusted Rand index; 0 is chance, 1 is perfect), against {others} on the same draws.",
        )


def _survival(analysis: Analysis) -> Iterator[Finding]:
    if refusal := analysis.refusal("survival"):
        yield Finding("Survival was not compared.", refusal, caution=True)
    elif (table := analysis.table("survival"))["p"].notna().any():
        p, size = table["p"].iloc[0], counted(table["patients"].sum(), "patient")
        yield Finding(
            "Survival differs between the subtypes"
            if p < ALPHA
            else "No clear difference in survival",
            f"(log-rank p = {readable(p)}, {size}), with no adjustment for age, stage or treatment.",
        )


def _added(analysis: Analysis) -> Iterator[Finding]:
    patients = analysis.table("subtypes")
    if len(later := patients[~patients["fitted"]]):
        counts = later["subtype"].value_counts().sort_index()
        placed = listing(f"{name}: {count:,}" for name, count in counts.items())
        yield Finding(
            f"{counted(len(later), 'patient')} added since the fit",
            f"{f'({placed}) ' if placed else ''}had no part in any test or summary here.",
        )


def _of_pathways(snapshot: Snapshot, analysis: Analysis) -> Iterator[Finding]:
    if analysis.descriptive:
        yield Finding(
            "This comparison is descriptive.",
            "The subtypes were found in these same values, so they differ by construction: there "
            "are effect sizes, and no q-values or accuracy.",
            caution=True,
        )
        yield from _outdated_subtypes(snapshot, analysis)
    for assay in analysis.assays:
        yield _pathways(analysis, assay)
        yield from _networks(analysis, assay)
        yield from _accuracy(analysis, assay)
    kept = analysis.table("pathways")["pathway"]
    if both := kept.duplicated().sum():
        apart = analysis.table("opposite")["pathway"].nunique()
        yield Finding(
            f"Expression and methylation move in opposite directions in {apart:,}",
            f"of the {counted(both, 'pathway')} measured in both. Chance alone would give half.",
        )
    if len(kept) and not analysis.descriptive and analysis.table("accuracy").empty:
        detail = "The effects and the rules' confidence are in-sample, and so flatter."
        yield Finding("Not cross-validated.", detail, command=_command("validate", analysis))


def _outdated_subtypes(snapshot: Snapshot, analysis: Analysis) -> Iterator[Finding]:
    current = {other.run.id for other in snapshot.analyses}
    if analysis.run.properties.get("subtypes_run") not in current:
        detail = "They have been fitted again or removed since this comparison was made."
        yield Finding("These are earlier subtypes.", detail, True, _command("refit", analysis))


def _pathways(analysis: Analysis, assay: str) -> Finding:
    (case, control), fdr = analysis.classes, analysis.run.settings["fdr"]
    kept, tested = analysis.table("pathways", assay), analysis.table("enrichment", assay)
    own, sets = kept[kept["rank"].notna()], counted(len(tested), "gene set")
    if own.empty:
        nearest = (
            f"{row.pathway} (q = {readable(row.q)})" for row in tested.head(NAMED).itertuples()
        )
        return Finding(
            f"No pathway tells {case} from {control} in {assay}.",
            f"None of {sets} passed at q < {fdr:g}. The nearest: {', '.join(nearest)}.",
        )
    points = tuple(
        f"{str(way).title()} in {case} ({len(rows):,}), led by: {'; '.join(rows['pathway'].head(NAMED))}."
        for way, rows in reversed(list(own.groupby("direction")))
    )
    if analysis.descriptive:
        headline = (
            f"{counted(len(own), 'pathway')} of {sets} best describe {case} against {control}."
        )
        return Finding(
            headline, f"This is in {assay}." if len(analysis.assays) > 1 else "", points=points
        )
    return Finding(
        f"{(tested['q'] < fdr).sum():,} of {sets} differ between {case} and {control} in {assay}",
        f"(q < {fdr:g}, by permuting the labels). The analysis goes on with {len(own):,} of them.",
        points=points,
    )


def _networks(analysis: Analysis, assay: str) -> Iterator[Finding]:
    if (kept := analysis.table("pathways", assay)).empty:
        return
    rules, edges = analysis.table("rules", assay), analysis.table("pan", assay)
    if rules.empty:
        yield Finding(
            "No set of pathways marks either class", "often and surely enough for a rule."
        )
        return
    points = []
    for name in analysis.classes:
        own, count = edges[edges["class"] == name], (rules["class"] == name).sum()
        alone = counted(own["exclusive"].sum(), "pair")
        points.append(f"{name}: {counted(count, 'rule')}; {alone} of pathways in this class only.")
    dense = len(kept) > 2 * NAMED and len(edges) >= DENSE * 2 * comb(len(kept), 2)
    block = "Nearly every pair shares a rule in both classes: the pathways move as one block."
    headline = f"{counted(len(rules), 'set')} of those pathways mark one class or the other."
    yield Finding(headline, block if dense else "", points=tuple(points))


def _accuracy(analysis: Analysis, assay: str) -> Iterator[Finding]:
    if (table := analysis.table("accuracy", assay)).empty:
        return
    # The mean over the classifiers: the best of four would flatter.
    means = table.groupby("markers")["accuracy"].mean()
    samples = analysis.table("predictions", assay)["compared_as"]
    larger = samples.value_counts(normalize=True).max()
    yield Finding(
        f"Pathway-sets classify {means['pathway-sets']:.0%} of held-out samples correctly",
        f"in {assay}, single pathways {means['pathways']:.0%} and genes {means['genes']:.0%} (the "
        f"mean of four classifiers). Always answering the larger class would give {larger:.0%}.",
        caution=bool(means["pathway-sets"] <= larger),
    )
