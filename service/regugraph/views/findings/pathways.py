"""The findings of a comparison of two classes by their pathways."""

from collections.abc import Iterator
from math import comb

import pandas as pd

from regugraph.views.findings.finding import NAMED, Finding, command
from regugraph.views.pages import readable
from regugraph.views.snapshots import Analysis, Snapshot
from regugraph_messages import counted, listing

DENSE = 0.9  # the share of all pairs that a PAN joins when it has no structure left to show


def of_pathways(snapshot: Snapshot, analysis: Analysis) -> Iterator[Finding]:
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
    yield from _both_assays(analysis)
    kept = analysis.table("pathways")
    if len(kept) and not analysis.descriptive and analysis.table("accuracy").empty:
        detail = "The effects and the rules' confidence are in-sample: new samples would give less."
        yield Finding("Not cross-validated.", detail, command=command("validate", analysis))


def _outdated_subtypes(snapshot: Snapshot, analysis: Analysis) -> Iterator[Finding]:
    current = {other.run.id for other in snapshot.analyses}
    if analysis.run.properties.get("subtypes_run") not in current:
        detail = "They have been fitted again or removed since this comparison was made."
        yield Finding("These are earlier subtypes.", detail, True, command("refit", analysis))


def _pathways(analysis: Analysis, assay: str) -> Finding:
    (case, control), fdr = analysis.classes, analysis.run.settings["fdr"]
    kept, tested = analysis.table("pathways", assay), analysis.table("enrichment", assay)
    own, sets = kept[kept["rank"].notna()], counted(len(tested), "gene set")
    if own.empty:
        misses = tested.head(NAMED).itertuples()
        nearest = ", ".join(f"{row.pathway} (q = {readable(row.q)})" for row in misses)
        return Finding(
            f"No pathway passed for {case} against {control} in {assay}.",
            f"None of {sets} reached q < {fdr:g}. The nearest: {nearest}.",
        )
    points = tuple(
        f"{len(rows):,} {way} in {case}, led by {_leaders(rows)}."
        for way, rows in own.groupby("direction", sort=False)
    )
    if analysis.descriptive:
        headline = f"The {len(own):,} of {sets} that differ most between {case} and {control}"
        return Finding(headline, f"in {assay}:", points=points)
    passed = int((tested["q"] < fdr).sum())
    broad = " So broad a difference says little about any one set." * (2 * passed > len(tested))
    best = f" The best {len(own):,} were kept." * (len(own) < passed)
    return Finding(
        f"{passed:,} of {sets} differ between {case} and {control} in {assay}",
        f"(q < {fdr:g}, by permuting the labels).{broad}{best}",
        points=points,
    )


def _leaders(pathways: pd.DataFrame) -> str:
    """With their genes, since a pathway's activity may rest on a single one."""
    rows = pathways.head(NAMED).itertuples()
    return "; ".join(f"{row.pathway} (through {listing(row.genes, NAMED)})" for row in rows)


def _networks(analysis: Analysis, assay: str) -> Iterator[Finding]:
    if (kept := analysis.table("pathways", assay)).empty:
        return
    rules, edges = analysis.table("rules", assay), analysis.table("pan", assay)
    if rules.empty:
        yield Finding("No set of those pathways marks a class", "well enough to make a rule.")
        return
    points = []
    for name in analysis.classes:
        count = (rules["class"] == name).sum()
        best = "the best " if count == analysis.run.settings["top"] else ""
        alone = counted(edges["exclusive"][edges["class"] == name].sum(), "pair")
        points.append(f"{name}: {best}{counted(count, 'set')}, with {alone} found only there.")
    dense = len(kept) > 2 * NAMED and len(edges) >= DENSE * 2 * comb(len(kept), 2)
    block = "Nearly every pair is joined in both classes: the pathways move as one block."
    yield Finding("Sets of those pathways mark the classes.", block * dense, points=tuple(points))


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


def _both_assays(analysis: Analysis) -> Iterator[Finding]:
    kept = analysis.table("pathways")
    if not kept["pathway"].duplicated().any():
        return
    up = kept.pivot(index="pathway", columns="assay", values="direction").dropna() == "up"
    one, other = up.mean()
    by_chance = len(up) * (one * (1 - other) + other * (1 - one))
    apart = analysis.table("opposite")["pathway"].nunique()
    yield Finding(
        f"Expression and methylation move in opposite directions in {apart:,}",
        f"of the {counted(len(up), 'pathway')} measured in both. Were the two unrelated, about "
        f"{by_chance:.0f} would.",
    )
