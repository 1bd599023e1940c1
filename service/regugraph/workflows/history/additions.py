"""`add` and `predict`: new samples under a study's frozen models."""

from dataclasses import replace as with_fields

import numpy as np
import pandas as pd

from regugraph.workflows import analyses
from regugraph.workflows.analyses import Scoring
from regugraph.workflows.connection import connect
from regugraph.workflows.history.drift import warn_of_drift
from regugraph.workflows.history.removal import retire_results
from regugraph.workflows.history.runs import refit_runs
from regugraph.workflows.studies import read_new_samples
from regugraph_cypher import runs, studies
from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import publishing
from regugraph_cypher.studies import EXPRESSION, Assay, Cohort, Study
from regugraph_loaders.studies.matrix import Scale
from regugraph_loaders.studies.names import match_names, other_spellings
from regugraph_loaders.tables import Source
from regugraph_messages import RegugraphError, counted, listing, note


def add(
    study: str,
    matrix: Source,
    *,
    samples: Source | None = None,
    probes: Source | None = None,
    scale: Scale | None = None,
    assay: str = EXPRESSION,
    replace: bool = False,
    refit: bool = False,
) -> pd.DataFrame:
    """Store samples and score them with every current run. No earlier result moves.

    With `refit`, each analysis is then fitted again with its stored settings.
    Returns a row for each sample.
    """
    graph = connect()
    with study_lock(graph, study):
        found = studies.find_study(graph, study)
        cohort = read_new_samples(
            graph, found, matrix, samples=samples, probes=probes, scale=scale, assay=assay
        )
        cohort, stored = _under_stored_names(graph, found, cohort)
        cohort = _with_stored_sheet(cohort, stored)
        current = runs.current_runs(graph, found)
        scorings = analyses.score(graph, current, cohort)
        _store(graph, found, cohort, stored, scorings, replace)
        if refit:
            refit_runs(current)
            scorings = analyses.score(graph, runs.current_runs(graph, found), cohort)
        else:
            warn_of_drift(graph, runs.current_runs(graph, found))
    return _answers(cohort, scorings)


def predict(
    study: str,
    matrix: Source,
    *,
    samples: Source | None = None,
    probes: Source | None = None,
    scale: Scale | None = None,
    assay: str = EXPRESSION,
    analysis: str | None = None,
) -> pd.DataFrame:
    """What `add` would answer, for every current run or one `analysis`. Nothing is stored."""
    graph = connect()
    found = studies.find_study(graph, study)
    current = runs.chosen_runs(graph, found, analysis)
    cohort = read_new_samples(
        graph, found, matrix, samples=samples, probes=probes, scale=scale, assay=assay
    )
    if not (scorings := analyses.score(graph, current, cohort)):
        raise RegugraphError(f'No current analysis of "{found.name}" has a model for {assay}.')
    return _answers(cohort, scorings)


def _under_stored_names(graph: Graph, study: Study, cohort: Cohort) -> tuple[Cohort, pd.DataFrame]:
    """`TCGA.AB` is the study's `TCGA-AB`, not a second patient. Also gives those that it knows."""
    spellings = {form for name in cohort.samples.index for form in other_spellings(name)}
    stored = studies.read_samples(graph, study, sorted(spellings))
    matches = match_names(cohort.samples.index, stored.index)
    if rewritten := [f"{ours} as {name}" for ours, name in sorted(matches.items()) if ours != name]:
        note(f"Matched to the study's samples: {listing(rewritten, 3)}.")
    renamed = with_fields(cohort, samples=cohort.samples.rename(index=matches))
    return renamed, stored[stored.index.isin(matches.values())]


def _with_stored_sheet(cohort: Cohort, stored: pd.DataFrame) -> Cohort:
    """A sample that the study knows keeps its node, and the facts that the new sheet omits."""
    known = stored.astype(object).reindex(cohort.samples.index)
    return with_fields(cohort, samples=cohort.samples.astype(object).combine_first(known))


def _store(
    graph: Graph,
    study: Study,
    cohort: Cohort,
    stored: pd.DataFrame,
    scorings: list[Scoring],
    replace: bool,
) -> None:
    assay = studies.find_assay(graph, study, cohort.assay)
    profiles = graph.table("history/profiles", assay=assay.key, samples=stored["key"].tolist())
    profiles = profiles.set_index("sample")
    other_values, other_facts = _differences(cohort, stored, profiles["checksum"])
    if (differing := other_values.union(other_facts)).size and not replace:
        what = "values" if other_values.size else "entries in the sheet"
        raise RegugraphError(
            f'"{study.name}" has {listing(differing, 5)} already, with other {what}. Rename '
            "them, or pass --replace to replace them and their results. Nothing was added."
        )
    unchanged = profiles.index.difference(differing)
    new = cohort.take(np.flatnonzero(~cohort.samples.index.isin(unchanged)))
    if unchanged.size:
        note(f"Already in the study, with the same values: {listing(unchanged, 5)}.")
        scorings = analyses.score(graph, [s.run for s in scorings], new) if len(new.samples) else []
    completed = _with_new_entries(cohort, stored.loc[unchanged])
    if completed.size:
        note(f"Filled in what the sheet had not said of {listing(completed, 5)}.")
    elif new.samples.empty:
        return
    with publishing(graph) as change:
        for _, facts in cohort.samples.drop(unchanged.difference(completed)).iterrows():
            if pd.notna(facts["key"]):
                change.update(facts["key"], **facts.dropna().to_dict())
        if new.samples.empty:
            return
        replaced = profiles.index.intersection(differing)
        change.retire(profiles.loc[replaced, "key"])
        retire_results(change, stored.loc[replaced, "key"], assay.name)
        _stage(change, study, assay, new, scorings)
    note(f'Added {counted(len(new.samples), "sample")} to "{study.name}".')


def _differences(
    cohort: Cohort, stored: pd.DataFrame, checksums: pd.Series
) -> tuple[pd.Index, pd.Index]:
    """The names in use that come with other values, and those with other entries in the sheet."""
    positions = cohort.samples.index.get_indexer(checksums.index)
    incoming = [studies.checksum(cohort.profile(position)) for position in positions]
    sheet = cohort.samples.loc[stored.index, stored.columns]
    contradicted = (stored.notna() & stored.astype(object).ne(sheet)).any(axis="columns")
    # A group decides how a sample is scored, so it is no entry to fill in afterwards.
    grouped = stored["group"].isna() & sheet["group"].notna() & sheet.index.isin(checksums.index)
    return checksums.index[checksums != incoming], stored.index[contradicted | grouped]


def _with_new_entries(cohort: Cohort, stored: pd.DataFrame) -> pd.Index:
    entries = cohort.samples.loc[stored.index].count(axis="columns")
    return stored.index[entries > stored.count(axis="columns")]


def _stage(
    change: Change, study: Study, assay: Assay, cohort: Cohort, scorings: list[Scoring]
) -> None:
    keys = studies.stage_cohort(change, study, assay, cohort).samples["key"]
    for scoring in scorings:
        scoring.store(change, keys)
    [addition] = change.nodes("Addition", [{"created": runs.now(), "assay": assay.name}])
    change.edges("OWNS", [study.key], [addition])
    change.edges("ADDED", [addition] * len(keys), keys)
    groups = {*study.properties.get("groups", ()), *cohort.samples["group"].dropna()}
    change.update(study.key, groups=sorted(groups))


def _answers(cohort: Cohort, scorings: list[Scoring]) -> pd.DataFrame:
    """A row for each sample. Only the latest analysis of a kind has plain column names."""
    answers = cohort.samples[["group"]].rename_axis("sample")
    named = set()
    # Subtypes of patients come before those of diagnoses, even if they are older.
    ordered = sorted(scorings, key=lambda scoring: not scoring.run.settings.get("by_group"))
    for scoring in reversed(ordered):
        columns = scoring.table.set_index("sample").drop(columns=["group", "role"], errors="ignore")
        if scoring.run.kind in named:
            columns = columns.add_prefix(f"{scoring.run.analysis}: ")
        else:
            note(f'{listing(columns)}: from "{scoring.run.analysis}".')
        named.add(scoring.run.kind)
        answers = answers.join(columns)
    return answers.reset_index()
