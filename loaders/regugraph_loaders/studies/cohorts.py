"""A study's files as a prepared cohort, and new samples prepared as that cohort was."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regugraph_cypher.studies import EXPRESSION, Cohort
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies.axes import genes_in_rows
from regugraph_loaders.studies.formats import read_matrix
from regugraph_loaders.studies.genes import link_genes, own_probes, row_names
from regugraph_loaders.studies.matrix import Matrix, Scale
from regugraph_loaders.studies.preparation import (
    Collapse,
    Preparation,
    Selection,
    Settings,
    fit,
    prepare,
    sizes,
)
from regugraph_loaders.studies.probes import read_probes
from regugraph_loaders.studies.scales import Extent, Traits, check_scale, check_unit, choose_scale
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
    sheet = None if samples is None else read_sheet(samples)
    probe_map = None if probes is None else read_probes(probes)
    raw = matrix if isinstance(matrix, Matrix) else read_matrix(matrix)
    sheet = sheet or _clinical(raw)
    raw = genes_in_rows(raw, sheet, [resolver.lookup, probe_map or ()], group_column)
    if len(raw.samples) < FEWEST_SAMPLES:
        raise RegugraphError(
            f"{raw.source} has too few samples for a study: only {listing(raw.samples)}. For one "
            "file a sample, give their folder; `regugraph add` puts a sample into a study."
        )
    described, group_column = describe_samples(raw, sheet, group_column, control)
    # With no groups of its own, this may be a second assay, whose control is among the study's.
    if control and described["group"].notna().any():
        control = find_group(sheet.source if sheet else raw.source, described["group"], control)
    names = row_names(raw)
    if probe_map is None:
        probe_map = own_probes(raw, names, resolver)
    links = link_genes(raw.source, names, probe_map, resolver, methylation)
    traits = Traits.of(raw.values)
    settings = Settings(
        scale=choose_scale(raw, traits, scale, methylation),
        collapse=collapse or ("mean" if methylation else "max"),
        methylation=methylation,
        of_probes=probe_map is not None,
        extent=Extent.of(traits),
    )
    preparation = fit(raw.values, names, links, described.index.argsort(), settings)
    cohort = _cohort(preparation, Selection.of(preparation.rows, names), raw, described)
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
    """New samples in a study's gene order. `resolver` is called only if some rows are lacking."""
    settings = preparation.settings
    raw = read_matrix(matrix)
    sheet = _clinical(raw) if samples is None else read_sheet(samples)
    raw = genes_in_rows(raw, sheet, [{*preparation.rows, *preparation.genes}], group_column)
    if group_column and not find_column(sheet.table if sheet else raw.sheet, group_column):
        group_column = None
    described, _ = describe_samples(raw, sheet, group_column, None)
    names = row_names(raw)
    selection = Selection.of(preparation.rows, names)
    # On the study's own platform a probe that is lacking stays missing: another has another level.
    if len(selection.found) < selection.size * (0.5 if settings.of_probes else 1):
        selection = _by_gene(preparation, raw, names, probes, resolver())
    _check_genes(preparation, selection, raw)
    check_scale(raw, scale, settings.scale, settings.extent)
    if settings.scale == "linear" and not scale:
        check_unit(raw, sizes(preparation, selection, raw.values), settings.extent)
    cohort = _cohort(preparation, selection, raw, described)
    _check_gaps(cohort, raw.source, settings.extent)
    return cohort


def _clinical(raw: Matrix) -> Sheet | None:
    return read_sheet(raw.clinical) if raw.clinical else None


def _cohort(
    preparation: Preparation, selection: Selection, raw: Matrix, samples: pd.DataFrame
) -> Cohort:
    assay = METHYLATION if preparation.settings.methylation else EXPRESSION
    order = samples.index.argsort()
    values = prepare(preparation, selection, raw.values, order)
    return Cohort(assay, pd.Index(preparation.genes), samples.iloc[order], values)


def _by_gene(
    preparation: Preparation,
    raw: Matrix,
    names: list[str],
    probes: Source | None,
    resolver: Resolver,
) -> Selection:
    """For a file with other identifiers: a row that it lacks is stood in for by that row's gene."""
    probe_map = own_probes(raw, names, resolver) if probes is None else read_probes(probes)
    links = link_genes(raw.source, names, probe_map, resolver, preparation.settings.methylation)
    lines = pd.DataFrame({"row": names, "line": range(len(names))})
    links = links.merge(lines, on="row")
    present = set(names)
    pairs = zip(preparation.rows, preparation.targets, strict=True)
    # A tab, which no identifier has at its start, keeps the genes apart from the rows' names.
    wanted = [row if row in present else "\t" + preparation.genes[gene] for row, gene in pairs]
    offered = [*names, *("\t" + links["gene"])]
    return Selection.of(wanted, offered, [*lines["line"], *links["line"]])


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


def _check_gaps(cohort: Cohort, source: str, extent: Extent) -> None:
    measured = 1 - np.isnan(cohort.values).mean(axis=0)
    if (sparse := measured < FEWEST_GENES * extent.measured).any():
        raise RegugraphError(
            f"In {source}, too few of the study's genes have a value for "
            f"{listing(cohort.samples.index[sparse])}: as few as {measured.min():.0%}."
        )
