"""Every figure by name: which tables it is drawn from, and when an analysis has it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from regugraph.views.figures import dendrograms, evidence, heatmaps, pan, pathways, regulators
from regugraph.views.figures.colours import BRIGHT, SOFT, Colours, assign
from regugraph.views.figures.drawing import Drawing, styled
from regugraph.views.pages import readable
from regugraph.views.snapshots import Analysis, with_analysis
from regugraph_messages import NotFoundError, choose, listing

CONTRAST_BARS = 20

Maker = Callable[[Analysis, str], Drawing | None]


@dataclass(frozen=True)
class Entry:
    """`make` takes an analysis and an assay, and gives None where there is nothing to draw."""

    kind: str
    make: Maker
    each_assay: bool = False


def figure(
    name: str, study: str, *, analysis: str | None = None, assay: str | None = None
) -> Drawing:
    """One of the report's figures, as a matplotlib Figure. A wrong name lists the right ones."""
    name = choose(name, FIGURES, "figure", "regugraph")

    def drawn(found: Analysis) -> Drawing:
        where = f'The analysis "{found.name}"'
        chosen = assay and choose(assay, found.assays, "assay", where)
        if drawing := draw(name, found, chosen):
            return drawing
        others = listing(dict.fromkeys(other for other, _, _ in figures(found)), len(FIGURES))
        raise NotFoundError(
            f'{where} has nothing to draw for "{name}". It has: {others or "none"}.'
        )

    return with_analysis(study, FIGURES[name].kind, analysis, drawn)


def draw(name: str, analysis: Analysis, assay: str | None = None) -> Drawing | None:
    with styled():
        return FIGURES[name].make(analysis, assay or analysis.assays[0])


def figures(analysis: Analysis) -> Iterator[tuple[str, str | None, Drawing]]:
    """The name, the assay and the drawing of each figure that the analysis has."""
    for name, entry in FIGURES.items():
        if entry.kind == analysis.run.kind:
            for assay in analysis.assays if entry.each_assay else [None]:
                if drawing := draw(name, analysis, assay):
                    yield name, assay, drawing


def _subtype_colours(analysis: Analysis) -> Colours:
    return assign(analysis.subtypes, BRIGHT + SOFT)


def _commonest(values: pd.Series, palette: Sequence[str]) -> Colours:
    """Colours for as many of the values as there are colours; none for a constant."""
    counts = values.value_counts().sort_index().nlargest(len(palette))
    return assign(sorted(counts.index), palette) if len(counts) > 1 else {}


def _trees(analysis: Analysis) -> set[str]:
    return set(analysis.table("dendrograms")["tree"]) if analysis.clustered else set()


def _cluster_activities(analysis: Analysis, _: str) -> Drawing | None:
    if "samples" not in _trees(analysis):
        return None
    patients = analysis.table("subtypes")
    bars = {"subtype": _subtype_colours(analysis), "group": _commonest(patients["group"], SOFT)}
    for batch in analysis.associated(technical=True)["column"].head(1):
        cells = analysis.table("samples").set_index("sample")[batch].dropna().map(readable)
        patients = patients.join(cells, on="sample")
        bars[batch] = _commonest(patients[batch], SOFT[::-1])
    return heatmaps.cluster_activities(
        analysis.table("activities"),
        patients,
        analysis.table("dendrograms"),
        analysis.table("clusters"),
        {name: colours for name, colours in bars.items() if colours},
    )


def _group_dendrograms(analysis: Analysis, _: str) -> Drawing | None:
    if not _trees(analysis) >= dendrograms.GROUP_TREES.keys():
        return None
    nodes, groups = analysis.table("dendrograms"), analysis.table("groups")
    return dendrograms.group_dendrograms(nodes, groups, _subtype_colours(analysis))


def _drivers_of(kind: str) -> Maker:
    def make(analysis: Analysis, _: str) -> Drawing | None:
        drivers = analysis.table("drivers")
        drivers = drivers[drivers["of"] == kind]
        return regulators.leading_regulators(drivers) if len(drivers) else None

    return make


def _contrast_regulators(analysis: Analysis, _: str) -> Drawing | None:
    if not analysis.run.study.properties.get("contrast"):
        return None
    calls = analysis.table("regulators", sample=analysis.run.study.name).head(CONTRAST_BARS)
    return regulators.leading_regulators(calls.assign(name=calls["sample"])) if len(calls) else None


def _discriminating(between: str) -> Maker:
    def make(analysis: Analysis, _: str) -> Drawing | None:
        if not analysis.clustered:
            return None
        tests = analysis.table("discriminating")
        tests = tests[tests["between"] == between]
        if not tests["significant"].fillna(True).any():
            return None
        return regulators.discriminating_clusters(tests, analysis.table("clusters"))

    return make


def _stability(analysis: Analysis, _: str) -> Drawing | None:
    table = analysis.table("stability")
    return (
        evidence.stability(table, _subtype_colours(analysis))
        if table["stability"].count()
        else None
    )


def _agreement(analysis: Analysis, _: str) -> Drawing | None:
    table = analysis.table("agreement")
    return evidence.agreement(table) if len(table) else None


def _survival(analysis: Analysis, _: str) -> Drawing | None:
    if analysis.refusal("survival") or (summary := analysis.table("survival")).empty:
        return None
    return evidence.survival(analysis.table("survival-curves"), summary, _subtype_colours(analysis))


def _pathways(analysis: Analysis, assay: str) -> Drawing | None:
    kept = analysis.table("pathways", assay)
    return pathways.effects(kept, analysis.classes) if len(kept) else None


def _pathway_activities(analysis: Analysis, assay: str) -> Drawing | None:
    if (kept := analysis.table("pathways", assay)).empty:
        return None
    rows, classes = pathways.by_effect(kept)["pathway"], assign(analysis.classes, SOFT)
    return heatmaps.pathway_activities(analysis.table("pathway-activities", assay), rows, classes)


def _pathway_sets(analysis: Analysis, assay: str) -> Drawing | None:
    if (rules := analysis.table("rules", assay)).empty:
        return None
    return pathways.pathway_sets(rules, analysis.table("pathways", assay), analysis.classes)


def _pans(class_only: bool) -> Maker:
    def make(analysis: Analysis, assay: str) -> Drawing | None:
        if (edges := analysis.table("pan", assay)).empty:
            return None
        size = "Cohen's d" if analysis.descriptive else "\N{MINUS SIGN}log2 p"
        nodes = analysis.table("hubs", assay)
        return pan.pans(nodes, edges, analysis.classes, size=size, class_only=class_only)

    return make


def _methylation(analysis: Analysis, _: str) -> Drawing | None:
    kept = analysis.table("pathways")
    if not kept["pathway"].duplicated().any():
        return None
    return pathways.both_assays(kept, analysis.table("opposite"), analysis.classes)


def _accuracy(analysis: Analysis, assay: str) -> Drawing | None:
    table = analysis.table("accuracy", assay)
    return pathways.accuracy(table) if len(table) else None


FIGURES = {
    "cluster-activities": Entry("subtypes", _cluster_activities),
    "subtype-regulators": Entry("subtypes", _drivers_of("subtype")),
    "group-regulators": Entry("subtypes", _drivers_of("group")),
    "contrast-regulators": Entry("subtypes", _contrast_regulators),
    "group-dendrograms": Entry("subtypes", _group_dendrograms),
    "discriminating-groups": Entry("subtypes", _discriminating("groups")),
    "discriminating-subtypes": Entry("subtypes", _discriminating("subtypes")),
    "stability": Entry("subtypes", _stability),
    "agreement": Entry("subtypes", _agreement),
    "survival": Entry("subtypes", _survival),
    "pathways": Entry("pathways", _pathways, each_assay=True),
    "pathway-activities": Entry("pathways", _pathway_activities, each_assay=True),
    "pathway-sets": Entry("pathways", _pathway_sets, each_assay=True),
    "pan": Entry("pathways", _pans(class_only=False), each_assay=True),
    "pan-class-only": Entry("pathways", _pans(class_only=True), each_assay=True),
    "methylation": Entry("pathways", _methylation),
    "accuracy": Entry("pathways", _accuracy, each_assay=True),
}
