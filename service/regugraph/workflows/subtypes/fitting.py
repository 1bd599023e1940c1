"""`subtype`: pull a study and a network, fit, and publish one run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Indices
from regugraph.analytics.evidence.associations import warn_of_batches
from regugraph.analytics.evidence.sheet import origins
from regugraph.analytics.regulators.calls import RegulatorModel, contrast_model, fit_regulators
from regugraph.analytics.regulators.regulons import Regulons, build_regulons
from regugraph.analytics.subtypes.groups import fit_groups
from regugraph.analytics.subtypes.model import Fit, fit
from regugraph.analytics.subtypes.names import keep_cluster_names, keep_subtype_names
from regugraph.workflows.connection import connect
from regugraph.workflows.subtypes import remarks
from regugraph.workflows.subtypes.outcome import Outcome, calls_outcome, fit_outcome, publish
from regugraph.workflows.subtypes.regulators import regulators
from regugraph.workflows.subtypes.scoring import is_control
from regugraph.workflows.subtypes.settings import AUTO, Settings, settle, with_known_groups
from regugraph.workflows.subtypes.stored import fitted_patients, read_model, read_samples
from regugraph.workflows.subtypes.tables import subtypes
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import read_network
from regugraph_cypher.locks import study_lock
from regugraph_cypher.runs import Run, read_runs
from regugraph_cypher.studies import Cohort, Study, assay_checksum, find_study, read_cohort
from regugraph_messages import RegugraphError, counted, listing, note, warn


def subtype(
    study: str,
    *,
    k: int | Literal["auto"] | None = None,
    groups: Sequence[str] | None = None,
    networks: Sequence[str] | None = None,
    method: str | None = None,
    by_group: bool = False,
    regulators_only: bool = False,
    name: str | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Call each sample's regulators, cluster the regulators, and find the patients' subtypes.

    Returns the `subtypes` table; with `regulators_only`, or for a contrast, the `regulators` table.
    Given none of `k`, `groups`, `networks` and `seed`, an analysis that exists is repeated with
    its stored settings; `k="auto"` goes back to choosing the number.
    """
    graph = connect()
    with study_lock(graph, study):
        found = find_study(graph, study)
        analysis, settings, earlier = settle(
            graph,
            found,
            name,
            k=k,
            groups=_names(groups),
            networks=_names(networks),
            method=method,
            by_group=by_group,
            regulators_only=regulators_only,
            seed=seed,
        )
        edges, checksums = read_network(graph, settings.networks, demo=found.demo)
        cohort = read_cohort(graph, found)
        settings = with_known_groups(settings, found, cohort.samples["group"])
        settings = replace(settings, networks=list(checksums))
        inputs = {f"network:{network}": checksum for network, checksum in checksums.items()}
        inputs[f"assay:{cohort.assay}"] = assay_checksum(graph, found)

        outcome = _analyse(
            graph, found, cohort, build_regulons(edges, cohort.genes), settings, earlier
        )
        run = publish(graph, found, analysis, settings, inputs, outcome, cohort.samples["key"])
        remarks.report(run, outcome, cohort)
        if settings.regulators_only:
            return regulators(graph, run)
        table = subtypes(graph, run)
    warn_of_batches(table.set_index("sample")["subtype"], cohort.samples)
    return table


def _names(names: Sequence[str] | None) -> list[str] | None:
    return [names] if isinstance(names, str) else list(names or ()) or None


def _analyse(
    graph: Graph,
    study: Study,
    cohort: Cohort,
    regulons: Regulons,
    settings: Settings,
    earlier: Run | None,
) -> Outcome:
    patients, controls = _roles(study, cohort, settings)
    if settings.regulators_only:
        model = _regulator_model(study, cohort, regulons, patients, controls, settings.method)
        return calls_outcome(model, cohort, patients, controls, study.control)
    found = _fit(cohort, regulons, patients, controls, settings)
    if earlier and not earlier.settings["regulators_only"]:
        found = _with_earlier_names(graph, earlier, found, cohort.samples.index[patients])
    return fit_outcome(found, cohort, patients, controls, study.control)


def _roles(study: Study, cohort: Cohort, settings: Settings) -> tuple[Indices, Indices]:
    """The positions of the patients to analyse, and of the controls."""
    samples = cohort.samples
    control = is_control(samples, study.control)
    patient = samples["group"].isin(settings.groups).to_numpy() if settings.groups else ~control
    if settings.by_group and (without := patient & samples["group"].isna().to_numpy()).any():
        names = samples.index[without]
        note(f"Left out {counted(len(names), 'sample')} with no group: {listing(names, 3)}.")
        patient = patient & ~without
    varies = np.fmax.reduce(cohort.values) > np.fmin.reduce(cohort.values)
    if len(names := samples.index[(patient | control) & ~varies]):
        warn(f"Left out {listing(names, 3)}: every gene has the same value there.")
    return np.flatnonzero(patient & varies), np.flatnonzero(control & varies)


def _regulator_model(
    study: Study,
    cohort: Cohort,
    regulons: Regulons,
    patients: Indices,
    controls: Indices,
    method: str,
) -> RegulatorModel:
    if study.properties.get("contrast"):
        return contrast_model(regulons, method)
    if len(patients) < (1 if len(controls) else 2):
        raise RegugraphError(
            f'Too few samples: "{study.name}" has {counted(len(patients), "patient")} and '
            f"{counted(len(controls), 'control')}. A patient needs a control, or another patient, "
            "to be compared with."
        )
    return fit_regulators(
        cohort.values, regulons, patients=patients, controls=controls, method=method
    )


def _fit(
    cohort: Cohort, regulons: Regulons, patients: Indices, controls: Indices, settings: Settings
) -> Fit:
    k = None if settings.k == AUTO else int(settings.k)
    shared: dict[str, Any] = {
        "patients": patients,
        "controls": controls,
        "method": settings.method,
        "k": k,
    }
    if settings.by_group:
        diagnoses, _ = pd.factorize(cohort.samples["group"].iloc[patients], sort=True)
        return fit_groups(cohort.values, regulons, diagnoses=diagnoses, **shared)
    numbers = origins(cohort.samples.iloc[patients])
    if k is None and settings.method == "robust" and (people := len(set(numbers))) < len(numbers):
        note(
            'Samples with the same "patient" and group count once in the test for subtypes: '
            f"{people:,} of {len(numbers):,}."
        )
    return fit(cohort.values, regulons, seed=settings.seed, origins=numbers, **shared)


def _with_earlier_names(graph: Graph, earlier: Run, found: Fit, patients: pd.Index) -> Fit:
    """Subtypes are matched with the last that the analysis had, even if a run since found none."""
    history = [run for run in read_runs(graph, earlier.study) if run.analysis == earlier.analysis]
    if named := [run for run in (*history, earlier) if run.properties.get("subtypes")]:
        before = fitted_patients(read_samples(graph, named[-1]))["subtype"].to_dict()
        used = graph.table("subtypes/names", runs=[run.key for run in named])["name"]
        found = keep_subtype_names(found, patients, before, set(used))
    return keep_cluster_names(found, read_model(graph, earlier))
