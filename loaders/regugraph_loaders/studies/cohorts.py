"""A study's files as a prepared cohort, and new samples prepared as that cohort was."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from regugraph_cypher.studies import EXPRESSION, Cohort
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies.axes import genes_in_rows
from regugraph_loaders.studies.formats import cbioportal, read_matrix
from regugraph_loaders.studies.genes import link_genes, row_names
from regugraph_loaders.studies.matrix import Matrix, Scale
from regugraph_loaders.studies.preparation import (
    Collapse,
    Preparation,
    Selection,
    Settings,
    fit,
    prepare,
)
from regugraph_loaders.studies.probes import read_probes
from regugraph_loaders.studies.scales import Extent, Traits, check_scale, choose_scale
from regugraph_loaders.studies.sheets import Sheet, describe_samples, find_group, read_sheet
from regugraph_loaders.tables import Source, find_column
from regugraph_messages import RegugraphError, counted, listing, note, warn

METHYLATION = "methylation"
FEWEST_SAMPLES = 2
FEWEST_GENES = 2 / 3
NEARLY_ALL = 0.9


@dataclass(frozen=True)
class PreparedStudy:
    """A ready contrast has no `preparation`."""

    cohort: Cohort
    control: str | None
    preparation: Preparation | None
    group_column: str | None = None


def prepare_study(
    matrix: Source | Matrix,
    *,
    samples: Source | None = None,
    probes: Source | None = None,
    resolver: Resolver | None = None,
    group_column: str | None = None,
    control: str | None = None,
    scale: Scale | None = None,
    collapse: Collapse | None = None,
    assay: str = EXPRESSION,
) -> PreparedStudy:
    """Read a study's files and prepare its values, with genes and samples sorted by name."""
    resolver = resolver or Resolver()
    methylation = assay == METHYLATION
    sheet = _sheet(matrix, samples)
    probe_map = None if probes is None else read_probes(probes)
    raw = matrix if isinstance(matrix, Matrix) else read_matrix(matrix)
    raw = genes_in_rows(raw, sheet, [resolver.lookup, probe_map or ()])
    if len(raw.samples) < FEWEST_SAMPLES:
        raise RegugraphError(
            f"{raw.source} has too few samples for a study: only {listing(raw.samples)}. For one "
            "file a sample, give their folder; `regugraph add` puts a sample into a study."
        )
    described, group_column = describe_samples(raw, sheet, group_column, control)
    if control is not None:
        control = find_group(sheet.source if sheet else raw.source, described["group"], control)
    names = row_names(raw)
    links = link_genes(raw, names, probe_map, resolver, shared_probes=methylation)
    traits = Traits.of(raw.values)
    settings = Settings(
        choose_scale(raw, traits, scale, methylation),
        collapse or ("mean" if methylation else "max"),
        methylation,
        Extent.of(traits),
    )
    preparation = fit(raw.values, names, links, described.index.argsort(), settings)
    selection = Selection.of(preparation.rows, names, np.arange(len(names)))
    cohort = _cohort(assay, preparation, selection, raw, described)
    return PreparedStudy(cohort, control, preparation, group_column)


def prepare_samples(
    preparation: Preparation,
    matrix: Source,
    *,
    samples: Source | None = None,
    probes: Source | None = None,
    resolver: Callable[[], Resolver] = Resolver,
    group_column: str | None = None,
    scale: Scale | None = None,
) -> Cohort:
    """New samples in a study's gene order. `resolver` is called only if the rows' names differ."""
    sheet = _sheet(matrix, samples)
    raw = genes_in_rows(read_matrix(matrix), sheet, [set(preparation.rows), set(preparation.genes)])
    settings = preparation.settings
    if group_column and find_column(sheet.table if sheet else raw.sheet, group_column) is None:
        group_column = None
    described, _ = describe_samples(raw, sheet, group_column, None)
    names = row_names(raw)
    selection = Selection.of(preparation.rows, names, np.arange(len(names)))
    if len(selection.found) < NEARLY_ALL * selection.size:
        selection = _by_gene(preparation, raw, probes, resolver())
    _check_genes(preparation, selection, raw)
    stated = None if settings.scale == "beta" and scale == "linear" else scale
    check_scale(raw, Traits.of(raw.values), stated, settings.scale, settings.extent)
    assay = METHYLATION if settings.methylation else EXPRESSION
    cohort = _cohort(assay, preparation, selection, raw, described)
    _check_gaps(preparation, cohort, raw.source)
    return cohort


def _sheet(matrix: Source | Matrix, samples: Source | None) -> Sheet | None:
    if samples is None and isinstance(matrix, str | Path) and Path(matrix).is_dir():
        samples = cbioportal.clinical_file(Path(matrix), "sample")
    return None if samples is None else read_sheet(samples)


def _cohort(
    assay: str, preparation: Preparation, selection: Selection, raw: Matrix, samples: pd.DataFrame
) -> Cohort:
    order = samples.index.argsort()
    values = prepare(preparation, selection, raw.values, order)
    return Cohort(assay, pd.Index(preparation.genes), samples.iloc[order], values)


def _by_gene(
    preparation: Preparation, raw: Matrix, probes: Source | None, resolver: Resolver
) -> Selection:
    """For a file with other identifiers: a row that it lacks is stood in for by that row's gene."""
    names = row_names(raw)
    probe_map = None if probes is None else read_probes(probes)
    links = link_genes(
        raw, names, probe_map, resolver, shared_probes=preparation.settings.methylation
    )
    lines = pd.DataFrame({"row": names, "line": range(len(names))})
    links = links.merge(lines, on="row")
    present = set(names)
    pairs = zip(preparation.rows, preparation.targets, strict=True)
    # A tab, which no identifier has at its start, keeps the genes apart from the rows' names.
    wanted = [row if row in present else "\t" + preparation.genes[gene] for row, gene in pairs]
    offered = [*names, *("\t" + links["gene"])]
    return Selection.of(wanted, offered, np.concatenate([lines["line"], links["line"]]))


def _check_genes(preparation: Preparation, selection: Selection, raw: Matrix) -> None:
    found, total = len(np.unique(preparation.targets[selection.found])), len(preparation.genes)
    has = f"{raw.source} has {found:,} of the study's {counted(total, 'gene')}"
    if found < FEWEST_GENES * total:
        raise RegugraphError(
            f"{has}, which is too few: it needs two thirds. Its rows are "
            f"{listing(raw.identifiers, 3)}, and the study's were {listing(preparation.rows, 3)}. "
            "If they are probes of another platform, pass --probes."
        )
    if found < total:
        (note if found >= NEARLY_ALL * total else warn)(f"{has}; the others count as missing.")


def _check_gaps(preparation: Preparation, cohort: Cohort, source: str) -> None:
    measured = 1 - np.isnan(cohort.values).mean(axis=0)
    if (sparse := measured < FEWEST_GENES * preparation.settings.extent.measured).any():
        raise RegugraphError(
            f"In {source}, too few of the study's genes have a value for "
            f"{listing(cohort.samples.index[sparse])}: as few as {measured.min():.0%}."
        )
