"""`pathways`: fit a contrast, and publish the run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from itertools import count, islice
from typing import Any

import pandas as pd

from regugraph.analytics.pathways.findings import Findings, describe
from regugraph.analytics.pathways.fit import fit
from regugraph.analytics.pathways.resemblance import Resemblance
from regugraph.analytics.pathways.screening import Contrast
from regugraph.analytics.pathways.settings import Settings
from regugraph.workflows.connection import connect
from regugraph.workflows.pathways import tables
from regugraph.workflows.pathways.classes import Classes, find_classes
from regugraph.workflows.pathways.contrasts import (
    build_contrasts,
    check_design,
    find_block,
    note_design,
)
from regugraph.workflows.pathways.scoring import StoredModel, apply_model, store_scores
from regugraph.workflows.pathways.storing import store_findings
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import read_genesets
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import publishing
from regugraph_cypher.runs import Run, current_run, stage_model, stage_run
from regugraph_cypher.studies import (
    Study,
    assay_checksum,
    find_study,
    read_assays,
    read_cohort,
    read_samples,
)
from regugraph_messages import RegugraphError, counted, listing, note, warn


def pathways(
    study: str,
    *,
    case: str,
    control: str,
    genesets: str | Sequence[str] | None = None,
    method: str | None = None,
    name: str | None = None,
    subtypes: str | None = None,
    block: str | None = None,
    unpaired: bool | None = None,
    fdr: float | None = None,
    permutations: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    max_pathways: int | None = None,
    support: float | None = None,
    confidence: float | None = None,
    lift: float | None = None,
    top: int | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """Find the pathways, rules and PANs that tell `case` from `control`; return the pathways.

    A class is a group or a discovered subtype, and `control` may be "rest". With no setting but
    the contrast and the method, an analysis that exists is refitted with its stored settings.
    """
    options = {
        "genesets": [genesets] if isinstance(genesets, str) else genesets or None,
        "block": block,
        "unpaired": unpaired,
        "fdr": fdr,
        "permutations": permutations,
        "min_size": min_size,
        "max_size": max_size,
        "max_pathways": max_pathways,
        "support": support,
        "confidence": confidence,
        "lift": lift,
        "top": top,
        "seed": seed,
    }
    given = {option: value for option, value in options.items() if value is not None}
    graph = connect()
    with study_lock(graph, study):
        found = find_study(graph, study)
        sheet = read_samples(graph, found)
        classes = find_classes(graph, found, sheet["group"], case, control, subtypes)
        analysis = name or _default_name(classes, method)
        earlier = current_run(graph, found, analysis)
        if earlier and earlier.kind == "pathways" and not given:
            given = dict(earlier.settings)
            note(f'Refitting "{analysis}" with its stored settings. Give any to start afresh.')
        if method:
            given["method"] = method
        run = _fit_and_publish(graph, found, sheet, classes, analysis, given)
        return tables.pathways(graph, run)


def fit_settings(options: Mapping[str, Any]) -> Settings:
    """Those of a run's options that the fit itself reads."""
    return Settings(**{f.name: options[f.name] for f in fields(Settings) if f.name in options})


def _default_name(classes: Classes, method: str | None) -> str:
    """Subtypes of two analyses may share names, so any but the usual analysis is named too."""
    parts = [classes.case, "vs", classes.control]
    if classes.subtypes and classes.subtypes.analysis != "subtypes":
        parts += ["of", classes.subtypes.analysis]
    return "-".join(parts + (["published"] if method == "published" else []))


def _fit_and_publish(
    graph: Graph,
    study: Study,
    sheet: pd.DataFrame,
    classes: Classes,
    analysis: str,
    options: Mapping[str, Any],
) -> Run:
    settings, block = fit_settings(options), find_block(sheet, options.get("block"))
    genesets, set_keys, collections = read_genesets(graph, options.get("genesets"), demo=study.demo)
    cohorts = {
        assay: read_cohort(graph, study, assay) for assay in sorted(read_assays(graph, study))
    }
    unpaired = bool(options.get("unpaired"))
    contrasts = build_contrasts(cohorts, sheet, classes.is_case, block, unpaired=unpaired)
    contrasts = _usable(contrasts, classes, block, settings.fdr)

    fits = fit(contrasts, genesets, settings, descriptive=classes.descriptive)
    _check_sets_were_tested({assay: len(one.tests) for assay, one in fits.items()}, settings)
    fits = {assay: one for assay, one in fits.items() if len(one.tests)}
    findings = {a: describe(f, descriptive=classes.descriptive) for a, f in fits.items()}
    names = (f"R{number}" for number in count(1))
    model = StoredModel(
        {assay: one.model for assay, one in fits.items()},
        {assay: tuple(islice(names, len(one.rules))) for assay, one in findings.items()},
        {assay: Resemblance.of(cohorts[assay].values) for assay in fits},
    )

    inputs = {f"genesets:{name}": checksum for name, checksum in collections.items()}
    inputs |= {f"assay:{assay}": assay_checksum(graph, study, assay) for assay in fits}
    repeatable = asdict(settings) | {
        "case": classes.case,
        "control": classes.control,
        "subtypes": classes.subtypes and classes.subtypes.analysis,
        "genesets": list(collections),
        "block": options.get("block") or block,
        "unpaired": unpaired,
    }
    with publishing(graph) as change:
        run = stage_run(
            change,
            study,
            analysis=analysis,
            kind="pathways",
            method=settings.method,
            settings=repeatable,
            inputs=inputs,
            descriptive=classes.descriptive,
            subtypes_run=classes.subtypes and classes.subtypes.id,
            paired=any(contrasts[assay].design.pairs for assay in fits),
        )
        stage_model(change, run, model)
        for assay, found in findings.items():
            store_findings(change, run, assay, found, model.rule_names[assay], set_keys)
            scored = apply_model(run, model, cohorts[assay])
            store_scores(change, run, scored, sheet["key"], fitted=True, is_case=classes.is_case)
    for assay, found in findings.items():
        _note_findings(run, assay, found)
    return run


def _usable(
    contrasts: dict[str, Contrast], classes: Classes, block: str | None, fdr: float
) -> dict[str, Contrast]:
    """The assays that have enough samples. If none has, the reason is an error."""
    refusals = {}
    for assay, contrast in contrasts.items():
        try:
            check_design(contrast.design, classes, block, fdr)
        except RegugraphError as refusal:
            refusals[assay] = f"In {assay}: {refusal}" if len(contrasts) > 1 else str(refusal)
        else:
            note_design(assay, contrast.design, classes, block)
    if len(refusals) == len(contrasts):
        raise RegugraphError(" ".join(refusals.values()))
    for reason in refusals.values():
        warn(f"{reason} That assay is left out.")
    return {assay: contrast for assay, contrast in contrasts.items() if assay not in refusals}


def _check_sets_were_tested(tested: dict[str, int], settings: Settings) -> None:
    problem = (
        f"No gene set has {settings.min_size} to {settings.max_size} genes that are measured and "
        f"vary in {listing(assay for assay, sets in tested.items() if not sets)}."
    )
    if not any(tested.values()):
        raise RegugraphError(
            f"{problem} Check that the sets and the study name genes alike, or lower --min-size."
        )
    if not all(tested.values()):
        warn(f"{problem} That assay is left out.")


def _note_findings(run: Run, assay: str, findings: Findings) -> None:
    sets, fdr = findings.enrichment, run.settings["fdr"]
    tested = f"{counted(len(sets), 'gene set')} in {assay}"
    if run.properties["descriptive"]:
        note(
            f"Described {tested}. Subtypes were found in the same values, so this run is "
            "descriptive: it gives effect sizes, and no q or accuracy."
        )
    elif sets["passed"].any():
        note(f"{sets['passed'].sum():,} of {tested} passed at q < {fdr:g}.")
    else:
        nearest = sets.sort_values([name for name in ("q", "p") if name in sets], kind="stable")
        misses = (f"{name} (q = {q:.2g})" for name, q in nearest[["name", "q"]].head(5).to_numpy())
        note(
            f"No pathway passed at q < {fdr:g}, of {tested}. The nearest misses: "
            f"{listing(misses)}. `regugraph show enrichment` lists them all."
        )
    if len(findings.pathways):
        note(
            f'"{run.analysis}" has {counted(len(findings.pathways), "pathway")} and '
            f"{counted(len(findings.rules), 'rule')} in {assay}."
        )
