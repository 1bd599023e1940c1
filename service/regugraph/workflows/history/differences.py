"""`diff`: what moved between two runs."""

from collections.abc import Callable, Iterator

import pandas as pd

from regugraph.workflows.connection import read_graph
from regugraph.workflows.results import read_table
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run, chosen_runs, find_run, read_runs
from regugraph_cypher.studies import Study, find_study
from regugraph_messages import RegugraphError, counted, note

COLUMNS = ["analysis", "what", "name", "change", "before", "after"]

# A run, as what can be compared: (what, name) -> its state, in words.
Facts = dict[tuple[str, str], str]


def diff(
    study: str, old: str | None = None, new: str | None = None, *, analysis: str | None = None
) -> pd.DataFrame:
    """Samples that moved, and what `came` or `went`, from the run `old` to the run `new`.

    `new` defaults to the current run. With neither, each analysis (or the one named) is set
    against its run before.
    """

    def read(graph: Graph) -> pd.DataFrame:
        rows = []
        for before, after in _pairs(graph, find_study(graph, study), old, new, analysis):
            changes = list(_changes(*(_FACTS[run.kind](graph, run) for run in (before, after))))
            found = counted(len(changes), "change")
            note(f'"{after.analysis}", from run {before.id} to run {after.id}: {found}.')
            rows += [(after.analysis, *change) for change in changes]
        return pd.DataFrame(rows, columns=COLUMNS)

    return read_graph(read)


def _pairs(
    graph: Graph, study: Study, old: str | None, new: str | None, analysis: str | None
) -> list[tuple[Run, Run]]:
    if old is not None:
        before = find_run(graph, study, run=old)
        analysis = analysis or (None if new else before.analysis)
        return [(before, find_run(graph, study, before.kind, analysis=analysis, run=new))]
    history, pairs = read_runs(graph, study), []
    for after in [find_run(graph, study, run=new)] if new else chosen_runs(graph, study, analysis):
        own = [run for run in history if run.analysis == after.analysis]
        if position := [run.id for run in own].index(after.id):
            pairs.append((own[position - 1], after))
    if not pairs:
        raise RegugraphError(
            "There is no earlier run to compare with. Refit first, or name two runs from "
            f"`regugraph runs {study.name}`."
        )
    return pairs


def _changes(before: Facts, after: Facts) -> Iterator[tuple[str | None, ...]]:
    order = list(dict.fromkeys(what for what, _ in [*after, *before]))
    for fact in sorted(before.keys() | after.keys(), key=lambda f: (order.index(f[0]), f[1])):
        was, now = before.get(fact), after.get(fact)
        if was != now:
            yield *fact, "came" if was is None else "went" if now is None else "moved", was, now


def _subtype_facts(graph: Graph, run: Run) -> Facts:
    samples = read_table(graph, run, "subtypes").fillna({"subtype": "no subtype"})
    drivers = read_table(graph, run, "drivers")
    facts = {("sample", row.sample): row.subtype for row in samples.itertuples()}
    found = samples.loc[samples["fitted"] & samples["margin"].notna(), "subtype"]
    facts |= {("subtype", name): "found" for name in found}
    if not run.settings["regulators_only"]:
        clusters = read_table(graph, run, "clusters")["cluster"]
        facts |= {("cluster", name): "found" for name in clusters}
    for row in drivers.itertuples():
        facts["regulator", f"{row.regulator} in {row.of} {row.name}"] = row.direction
    return facts


def _pathway_facts(graph: Graph, run: Run) -> Facts:
    def rows(what: str) -> list[dict[str, str]]:
        return list(read_table(graph, run, what).to_dict("records"))

    facts = {}
    for row in rows("predictions"):
        state = row["class"] if pd.notna(row["class"]) else "no class"
        facts["sample", "{sample} ({assay})".format(**row)] = state
    for row in rows("pathways"):
        facts["pathway", "{pathway} ({assay})".format(**row)] = row["direction"]
    for row in rows("rules"):
        items = " & ".join(map(" ".join, zip(row["pathways"], row["directions"], strict=True)))
        facts["rule", f"{items} ({row['assay']})"] = row["class"]
    for row in rows("pan"):
        ends = " - ".join(sorted([row["source"], row["target"]]))
        state = "class-only" if row["exclusive"] else "shared"
        facts["pan edge", f"{ends} ({row['class']}, {row['assay']})"] = state
    return facts


_FACTS: dict[str, Callable[[Graph, Run], Facts]] = {
    "subtypes": _subtype_facts,
    "pathways": _pathway_facts,
}
