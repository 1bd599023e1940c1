"""What the user is told about a fit that has just been published."""

from typing import Any

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix
from regugraph.analytics.regulators.calibration import FEWEST_CONTROLS
from regugraph.analytics.subtypes.clusters import MOST_CLUSTERS
from regugraph.analytics.subtypes.dendrograms import nested
from regugraph.analytics.subtypes.model import SubtypeModel, split
from regugraph.analytics.subtypes.number import CLEAR, candidates
from regugraph.workflows.subtypes.outcome import Outcome
from regugraph.workflows.subtypes.settings import AUTO
from regugraph.workflows.subtypes.trees import group_trees
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import Cohort
from regugraph_messages import counted, listing, note, warn


def report(run: Run, outcome: Outcome, cohort: Cohort) -> None:
    _report_calls(run, outcome)
    if isinstance(model := outcome.analysis.model, SubtypeModel):
        _report_clusters(run, model)
        _report_number(run, model)
        patients = outcome.patients.table.set_index("sample")
        for subtype in outcome.subtypes:
            _report_subtype(run, subtype, patients)
        if model.k and run.settings["k"] == AUTO and not run.settings["by_group"]:
            _report_alternatives(run, model, outcome.patients.activities.to_numpy())
        if outcome.outliers:
            note(f"Far from the other patients, though clustered: {listing(outcome.outliers)}.")
        if run.settings["by_group"]:
            for name, (tree, groups) in group_trees(model, cohort, patients["group"]).items():
                note(f"The {name}: {nested(tree, groups)}")
    note(f'Stored as run {run.id} of the analysis "{run.analysis}".')


def _report_calls(run: Run, outcome: Outcome) -> None:
    found = outcome.findings
    scored = f"Scored {counted(found['regulators'], 'regulator')}"
    patients, controls = (
        counted(found["patients"], "patient"),
        counted(found["controls"], "control"),
    )
    if outcome.analysis.regulators.reference is None:
        note(f"{scored} in the contrast.")
    elif found["controls"]:
        note(f"{scored} in {patients}, against the mean of {controls}.")
    else:
        note(f"{scored} in {patients}, against the cohort's own mean: there are no controls.")

    if run.method == "robust" and found["controls"] < FEWEST_CONTROLS:
        note("With fewer than three controls, a regulator has a rank and a score, but no p or q.")
    if found["controls_called"] is not None:
        note(
            f"Regulators at q < 0.05: {outcome.patients.table['significant'].median():g} in the "
            f"median patient; any in {found['controls_called']} of {controls}, each scored "
            "against the others."
        )
    if (steady := found.get("steady_genes")) is not None:
        check = f"{steady:.1%} of genes vary less within the controls than across the patients"
        if steady < 0.5:
            warn(f"Only {check}, so the controls' mean is a rough reference.")
        else:
            note(f"{check}.")


def _report_clusters(run: Run, model: SubtypeModel) -> None:
    count, members = len(model.clusters.names), (model.clusters.membership >= 0).sum()
    at_edge = run.method == "published" and count == MOST_CLUSTERS
    edge = ", the most that are tried: the best silhouette may lie beyond" if at_edge else ""
    note(f"Grouped {counted(members, 'regulator')} into {counted(count, 'cluster')}{edge}.")


def _report_number(run: Run, model: SubtypeModel) -> None:
    asked = run.settings["k"]
    if model.structure and model.structure.clear:
        note(f"Chose {model.k} subtypes (z = {model.structure.z:.1f} against one Gaussian).")
    elif model.structure:
        note(
            "No clear subtypes: the patients fall into groups hardly better than draws from one "
            f"Gaussian (z = {model.structure.z:.1f}; it takes {CLEAR:g}). --k splits them anyway."
        )
    elif asked == AUTO:
        note(f"Chose {model.k} subtypes by silhouette, which does not test that there are any.")
    elif model.k < asked:
        warn(f"The patients fill only {model.k} of the {asked} subtypes that were asked for.")


def _report_alternatives(run: Run, model: SubtypeModel, activities: Matrix) -> None:
    for name, k in (("coarser", model.k - 1), ("finer", model.k + 1)):
        if k in candidates(activities.shape[1]):
            sizes = np.bincount(split(model, activities, k)[1])
            note(f"The {name} solution, --k {k}, has subtypes of {listing(sizes)} patients.")
    note(f"`regugraph show solutions {run.study.name}` gives each patient's subtype for every k.")


def _report_subtype(run: Run, subtype: dict[str, Any], patients: pd.DataFrame) -> None:
    members = patients[patients["subtype"] == subtype["name"]]
    who = counted(len(members), "patient")
    if run.settings["by_group"]:
        who = listing(sorted(set(members["group"])), 20)
    note(f"{subtype['name']}: {who}; most activated: {listing(subtype['activated']) or 'none'}.")
