"""From calls and panels to screens. A gene counts as profiled only where the files show it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_cypher.alterations import COPY_NUMBER, MUTATIONS, Screen
from regugraph_loaders.alterations.calls import AMPLIFIED, DELETED, CopyNumbers
from regugraph_loaders.alterations.panels import EXOME
from regugraph_loaders.alterations.sources import Findings
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies.names import match_names
from regugraph_loaders.tables import fold
from regugraph_messages import RegugraphError, listing, warn

# More genes with a mutation than the largest panels hold.
EXOME_GENES = 3_000

Names = Mapping[str, str | None]
PanelOf = dict[str, str | None]


def build_screens(findings: Findings, resolver: Resolver, *, exome: bool = False) -> list[Screen]:
    """A screen for each kind that was read. With `exome`, a sample on no panel had all genes."""
    names = _resolve(findings, resolver)
    seen = {
        MUTATIONS: _named([each.seen for each in findings.mutations], names),
        COPY_NUMBER: _named([_events(each) for each in findings.copy_numbers], names),
    }
    panel_of: dict[str, PanelOf] = {
        MUTATIONS: _mutation_panels(findings, seen[MUTATIONS], exome),
        COPY_NUMBER: {
            sample: findings.panels.panel_of(sample, COPY_NUMBER) or EXOME
            for each in findings.copy_numbers
            for sample in each.samples
        },
    }
    panels = _panel_genes(findings, names, seen, panel_of)
    screens = []
    if findings.mutations:
        events = _named([each.events for each in findings.mutations], names)
        genes = sorted({*events["gene"].unique(), *chain(*panels.values())})
        screens.append(_screen(MUTATIONS, panel_of[MUTATIONS], panels, genes, events))
    for table in findings.copy_numbers:
        measured = pd.DataFrame(table.measured, columns=table.samples)
        measured = measured.groupby(np.array([names[gene] for gene in table.genes], object)).any()
        genes = measured.index.tolist()
        screen = _screen(COPY_NUMBER, panel_of[COPY_NUMBER], panels, genes, seen[COPY_NUMBER])
        covered = screen.covered & measured[screen.samples].to_numpy(bool).T
        screens.append(replace(screen, covered=covered, exome_wide=np.zeros(len(covered), bool)))
    return screens


def of_samples(screen: Screen, samples: Iterable[str]) -> Screen:
    """The part of a screen that is about these samples, under their names."""
    matched = match_names(screen.samples, samples)
    written = sorted(matched, key=matched.__getitem__)
    rows = screen.samples.get_indexer(written)
    events = screen.events.assign(sample=screen.events["sample"].map(matched)).dropna()
    return replace(
        screen,
        samples=pd.Index([matched[name] for name in written], dtype=str),
        covered=screen.covered[rows],
        exome_wide=screen.exome_wide[rows],
        events=_sorted(events),
    )


def _resolve(findings: Findings, resolver: Resolver) -> Names:
    lists = [
        *(each.seen["gene"].unique() for each in findings.mutations),
        *(each.genes for each in findings.copy_numbers),
        *findings.panels.genes.values(),
    ]
    written = sorted(set(chain(*lists)))
    resolution = resolver.resolve(written)
    resolution.report("The alterations")
    if not any(resolution.names):
        raise RegugraphError("No row of the alterations names a gene.")
    return dict(zip(written, resolution.names, strict=True))


def _events(table: CopyNumbers) -> pd.DataFrame:
    rows, columns = np.nonzero(np.abs(table.levels) == 2)
    return pd.DataFrame(
        {
            "sample": pd.Index(table.samples)[columns],
            "gene": pd.Index(table.genes)[rows],
            "change": np.where(table.levels[rows, columns] > 0, AMPLIFIED, DELETED),
        }
    )


def _named(tables: list[pd.DataFrame], names: Names) -> pd.DataFrame:
    table = pd.concat(tables or [pd.DataFrame(columns=["sample", "gene"], dtype=str)])
    return _sorted(table.assign(gene=table["gene"].map(names)).dropna())


def _sorted(events: pd.DataFrame) -> pd.DataFrame:
    return events.drop_duplicates().sort_values(list(events.columns), ignore_index=True)


def _mutation_panels(findings: Findings, seen: pd.DataFrame, exome: bool) -> PanelOf:
    """The panel of each sequenced sample: its name, EXOME, or None where nothing says."""
    if not findings.mutations:
        return {}
    listed = findings.panels.sequenced.union(*(each.seen["sample"] for each in findings.mutations))
    wide = set().union(*(each.exome_wide for each in findings.mutations))
    panel_of = {
        sample: findings.panels.panel_of(sample, MUTATIONS) or (EXOME if sample in wide else None)
        for sample in listed
    }
    unsaid = [sample for sample, panel in panel_of.items() if panel is None]
    if exome or seen["gene"][seen["sample"].isin(unsaid)].nunique() > EXOME_GENES:
        panel_of |= dict.fromkeys(unsaid, EXOME)
    return panel_of


def _panel_genes(
    findings: Findings,
    names: Names,
    seen: Mapping[str, pd.DataFrame],
    panel_of: Mapping[str, PanelOf],
) -> dict[str | None, set[str]]:
    """Each panel's genes: as listed, or else those in which some sample on it has a finding."""
    listed = findings.panels.genes
    used = set(chain(*(each.values() for each in panel_of.values()))) - {EXOME}
    panels = {
        panel: {name for gene in listed.get(fold(panel), ()) if (name := names[gene])}
        for panel in used
    }
    unlisted = {panel for panel in used if not panels[panel]}
    for kind, found in seen.items():
        for sample, gene in zip(found["sample"].tolist(), found["gene"].tolist(), strict=True):
            if (panel := panel_of[kind][sample]) in unlisted:
                panels[panel].add(gene)
    if None in unlisted:
        warn(
            "Nothing says which genes were sequenced, so only those with a mutation in some sample "
            "count as profiled. Add the gene panel files, or pass --whole-exome."
        )
    if named := sorted(filter(None, unlisted)):
        warn(
            f"The genes of {listing(named)} are not listed, so a panel counts as covering only "
            "those in which it found something, and rare alterations look more frequent than they "
            "are. Add cBioPortal's data_gene_panel_*.txt files."
        )
    return panels


def _screen(
    kind: str,
    panel_of: PanelOf,
    panels: Mapping[str | None, set[str]],
    genes: list[str],
    events: pd.DataFrame,
) -> Screen:
    samples, index = pd.Index(sorted(panel_of), dtype=str), pd.Index(genes, dtype=str)
    masks: dict[str | None, NDArray[np.bool_]] = {
        EXOME: np.ones(len(index), bool),
        **{panel: index.isin(members) for panel, members in panels.items()},
    }
    covered = np.array([masks[panel_of[sample]] for sample in samples])
    # A finding is proof that the gene was looked at.
    covered[samples.get_indexer(events["sample"]), index.get_indexer(events["gene"])] = True
    wide = np.array([panel_of[sample] == EXOME for sample in samples])
    return Screen(kind, samples, index, covered, wide, events)
