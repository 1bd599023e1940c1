"""Loading a study or a ready contrast, and reading new samples as a study's own were read."""

import re
from dataclasses import replace as with_fields
from shlex import quote
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from regugraph.workflows.connection import connect
from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import NETWORK, choose_loads, read_loads
from regugraph_cypher.locks import study_lock
from regugraph_cypher.runs import current_runs
from regugraph_cypher.studies import (
    EXPRESSION,
    Cohort,
    Study,
    find_assay,
    find_study,
)
from regugraph_loaders.downloads import find_resource, locate
from regugraph_loaders.identifiers import Resolver, require_known_genes, stored_resolver
from regugraph_loaders.studies import PreparedStudy, prepare_samples, prepare_study
from regugraph_loaders.studies.contrasts import read_contrast
from regugraph_loaders.studies.formats import read_matrix
from regugraph_loaders.studies.matrix import Scale
from regugraph_loaders.studies.preparation import Collapse
from regugraph_loaders.studies.sheets import group_sizes, respell
from regugraph_loaders.studies.storing import read_preparation, store_study
from regugraph_loaders.tables import Source, label
from regugraph_messages import RegugraphError, choose, listing, note, warn

AssayName = Literal["expression", "methylation"]

MAX_NAME_LENGTH = 200


def load_study(
    study: str,
    matrix: Source | None = None,
    *,
    samples: Source | None = None,
    group_column: str | None = None,
    control: str | None = None,
    probes: Source | None = None,
    platform: str | None = None,
    scale: Scale | None = None,
    collapse: Collapse | None = None,
    assay: AssayName = "expression",
    replace: bool = False,
    demo: bool = False,
) -> pd.DataFrame:
    """Load a matrix and its sample sheet as a study, or as a study's second assay.

    `matrix` is a file, a folder, a DataFrame or a GEO accession; with none, `study` is that
    accession. Returns one row that says what was stored.
    """
    name = _checked_name(study)
    if matrix is None and not find_resource(name, "study"):
        raise RegugraphError(
            f'Give the study\'s name and then its matrix: "{name}" alone is no GEO accession.'
        )
    source = name if matrix is None else matrix
    raw = read_matrix(_located(source, "study"), platform)
    if probes is None and not isinstance(source, pd.DataFrame) and find_resource(source, "study"):
        probes = raw.platform
    graph = connect()
    prepared = prepare_study(
        raw,
        samples=_located(samples, "study"),
        probes=_located(probes, "probes"),
        resolver=Resolver() if demo else stored_resolver(graph),
        group_column=group_column,
        control=control,
        scale=_option(scale, Scale),
        collapse=_option(collapse, Collapse),
        assay=_option(assay, AssayName),
    )
    if not demo:
        require_known_genes(graph, prepared.cohort.genes, raw.source)
    origin = {"source": raw.source, "group_column": prepared.group_column}
    del raw  # as large as the study, and no longer needed
    return _store(graph, name, prepared, {"demo": demo, "contrast": False}, origin, replace)


def load_contrast(
    study: str,
    table: Source,
    *,
    probes: Source | None = None,
    networks: list[str] | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Load a DESeq2, limma or edgeR table, or an RNK file, and call its regulators."""
    name = _checked_name(study)
    graph = connect()
    statistic = read_contrast(table, _located(probes, "probes"), stored_resolver(graph))
    require_known_genes(graph, statistic.index, label(table))
    samples = pd.DataFrame({"group": [None]}, pd.Index([name], name="sample"))
    cohort = Cohort(EXPRESSION, statistic.index, samples, statistic.to_numpy(np.float32)[:, None])
    flags = {"demo": False, "contrast": True}
    prepared = PreparedStudy(cohort, None, None)
    has_network = bool(networks or read_loads(graph, NETWORK))
    if has_network:
        choose_loads(graph, NETWORK, networks)
    with study_lock(graph, name):
        loaded = _store(graph, name, prepared, flags, {"source": label(table)}, replace)
        if not has_network:
            note(f"For its regulators, load a network and run `regugraph subtype {quote(name)}`.")
        elif networks or not current_runs(graph, find_study(graph, name)):
            from regugraph.workflows.subtypes.fitting import subtype  # slow to import

            subtype(name, networks=networks)
    return loaded


def read_new_samples(
    graph: Graph,
    study: Study,
    matrix: Source,
    *,
    samples: Source | None = None,
    probes: Source | None = None,
    scale: Scale | None = None,
    assay: str = EXPRESSION,
) -> Cohort:
    """Samples prepared as the study's own were, in its gene order. Nothing is stored."""
    stored = find_assay(graph, study, _option(assay, AssayName))
    cohort = prepare_samples(
        read_preparation(graph, study, stored),
        _located(matrix, "study"),
        samples=_located(samples, "study"),
        probes=_located(probes, "probes"),
        resolver=Resolver if study.demo else lambda: stored_resolver(graph),
        group_column=stored.properties.get("group_column"),
        scale=_option(scale, Scale),
    )
    known = study.properties.get("groups", ())
    groups = respell(cohort.samples["group"], known)
    if known and (new := sorted(set(groups.dropna()) - set(known))):
        warn(f'Not among the groups of "{study.name}" ({listing(known)}): {listing(new)}.')
    return with_fields(cohort, samples=cohort.samples.assign(group=groups))


def _store(
    graph: Graph,
    name: str,
    prepared: PreparedStudy,
    flags: dict[str, bool],
    origin: dict[str, Any],
    replace: bool,
) -> pd.DataFrame:
    cohort, preparation = prepared.cohort, prepared.preparation
    if groups := group_sizes(cohort.samples["group"]):
        without = cohort.samples["group"].isna().sum()
        note(f"Groups: {groups}{f'; {without:,} with none' if without else ''}.")
    scale = preparation.settings.scale if preparation else "contrast"
    with study_lock(graph, name):
        changed = store_study(graph, name, prepared, flags, {**origin, "scale": scale}, replace)
    summary = {
        "study": name,
        "assay": cohort.assay,
        "samples": len(cohort.samples),
        "genes": len(cohort.genes),
        "scale": scale,
        "control": prepared.control,
        "changed": changed,
    }
    return pd.DataFrame([summary])


def _located(source: Any, kind: Literal["study", "probes"]) -> Any:
    return source if source is None or isinstance(source, pd.DataFrame) else locate(source, kind)


def _option(value: Any, choices: Any) -> Any:
    """Python callers get the check that the command line makes."""
    return value and choose(value, get_args(choices), "choice", "This option")


def _checked_name(study: str) -> str:
    name = study.strip()
    if not name or len(name) > MAX_NAME_LENGTH or re.search(r"[\x00-\x1f\ud800-\udfff]", name):
        raise RegugraphError(
            f"A study's name is one line of text, of 1 to {MAX_NAME_LENGTH} characters."
        )
    return name
