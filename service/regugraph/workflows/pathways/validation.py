"""Nested cross-validation of a run, stored under it."""

import numpy as np
import pandas as pd

from regugraph.analytics.pathways.crossvalidation import FOLDS, REPEATS, cross_validate
from regugraph.analytics.pathways.screening import Contrast
from regugraph.workflows.pathways import tables
from regugraph.workflows.pathways.contrasts import build_contrasts, find_block
from regugraph.workflows.pathways.fitting import fit_settings
from regugraph.workflows.pathways.storing import with_class
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import read_genesets
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run, produce
from regugraph_cypher.studies import Study, read_cohort, read_samples
from regugraph_messages import RegugraphError, note, warn


def validate_run(
    graph: Graph, study: Study, run: Run, *, repeats: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Cross-validate on the samples that the run compared, and return the `accuracy` table."""
    if run.properties["descriptive"]:
        note(f'"{run.analysis}" is descriptive: an accuracy between subtypes would be circular.')
    elif contrasts := _contrasts(graph, study, run):
        genesets, settings = _genesets(graph, run), fit_settings(run.settings)
        found = cross_validate(contrasts, genesets, settings, repeats=repeats or REPEATS, seed=seed)
        results = {
            "Accuracy": found.accuracy,
            "Comparison": found.comparisons,
            "HeldOut": with_class(run, found.held_out),
        }
        with publishing(graph) as change:
            for label, table in results.items():
                change.retire(node["key"] for node in tables.nodes(graph, run, label))
                produce(change, run, label, table.reset_index(names="row").assign(seed=seed))
        _warn_of_empty_folds(graph, run, found.accuracy)
    return tables.accuracy(graph, run)


def _warn_of_empty_folds(graph: Graph, run: Run, accuracy: pd.DataFrame) -> None:
    folds = accuracy.loc[accuracy["markers"] == "pathways", ["empty_folds", "folds"]].sum()
    if folds["empty_folds"] > folds["folds"] / 2 and len(tables.pathways(graph, run)):
        warn(
            f'"{run.analysis}" has pathways, but most folds found none in their three quarters of '
            "the patients. The pathways' accuracy is then mostly that of guessing the larger class."
        )


def _contrasts(graph: Graph, study: Study, run: Run) -> dict[str, Contrast]:
    """The run's own contrasts; none if a class has too few patients to spread over the folds."""
    compared = graph.table("pathways/compared", run=run.key)
    cohorts = {
        assay: read_cohort(graph, study, assay, names.tolist())
        for assay, names in compared.groupby("assay")["sample"]
    }
    is_case = compared.groupby("sample")["role"].first() == "case"
    sheet = read_samples(graph, study)
    block, unpaired = find_block(sheet, run.settings["block"]), bool(run.settings.get("unpaired"))
    contrasts = build_contrasts(cohorts, sheet, is_case, block, unpaired=unpaired)
    for assay, contrast in contrasts.items():
        design = contrast.design
        fewest = min(len(np.unique(design.patients[design.is_case == c])) for c in (True, False))
        if fewest < FOLDS:
            warn(
                f'"{run.analysis}" was not cross-validated: that needs {FOLDS} patients in each '
                f"class, and one has {fewest} in {assay}."
            )
            return {}
    return contrasts


def _genesets(graph: Graph, run: Run) -> dict[str, list[str]]:
    genesets, _, checksums = read_genesets(graph, run.settings["genesets"])
    for name, checksum in checksums.items():
        if run.input_checksums("genesets")[name] != checksum:
            raise RegugraphError(
                f'The gene sets "{name}" were replaced after "{run.analysis}" was fitted. '
                "Run `regugraph pathways` again, then validate."
            )
    return genesets
