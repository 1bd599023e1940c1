"""Alterations beside regulators: how often each is altered, and how in one sample."""

from typing import Any

import numpy as np
import pandas as pd

from regugraph_cypher.alterations import MUTATIONS, Screen, read_screen
from regugraph_cypher.graph import Graph
from regugraph_cypher.studies import Study
from regugraph_loaders.identifiers import Resolver, stored_resolver

NOT_PROFILED = "not profiled"


def annotate(graph: Graph, study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """Add how often each row's regulator is altered, and its alterations in the row's sample."""
    stored = graph.rows("alterations/screens", study=study.key) if "regulator" in table else []
    if not stored or table.empty:
        return table
    regulators = table["regulator"].dropna().unique().tolist()
    others = set(graph.table("alterations/not_genes", names=regulators)["name"])
    genes = [name for name in regulators if name not in others]
    resolver = stored_resolver(graph)
    for reference, prefix in ((False, ""), (True, "reference_")):
        rows = [row for row in stored if row["reference"] == reference]
        if not rows:
            continue
        screens = [_read(graph, row, genes, resolver) for row in rows]
        table = table.join(_frequencies(screens).add_prefix(prefix), on="regulator")
        if "sample" in table and not reference:
            table = table.assign(alterations=_own_alterations(screens, table))
    return table


def _read(graph: Graph, stored: dict[str, Any], genes: list[str], resolver: Resolver) -> Screen:
    """The screen over exactly `genes`. Either may have been named before the gene table came."""
    asked = pd.DataFrame({"gene": genes, "meant": resolver.resolve(genes).names}).dropna()
    held = pd.DataFrame(
        {"written": stored["genes"], "meant": resolver.resolve(stored["genes"]).names}
    )
    links = asked.astype(str).merge(held.dropna().astype(str))
    wanted = links["written"].unique().tolist()
    screen = read_screen(graph, stored["key"], stored["kind"], pd.Index(stored["genes"]), wanted)
    index = pd.Index(genes, dtype=str)
    covered = np.repeat(screen.exome_wide[:, None], len(genes), axis=1)
    for gene, written in zip(links["gene"], links["written"], strict=True):
        covered[:, index.get_loc(gene)] |= screen.covered[:, screen.genes.get_loc(written)]
    events = screen.events.rename(columns={"gene": "written"}).merge(links)
    return Screen(screen.kind, screen.samples, index, covered, screen.exome_wide, events)


def _frequencies(screens: list[Screen]) -> pd.DataFrame:
    """`altered` is a share of the samples that had every kind of test that the gene had at all."""
    genes = screens[0].genes
    samples = pd.Index(sorted({sample for screen in screens for sample in screen.samples}))
    complete = np.ones((len(samples), len(genes)), bool)
    tested, altered = np.zeros(len(genes), bool), np.zeros_like(complete)
    counts: dict[str, list[str]] = {gene: [] for gene in genes}
    for screen in screens:
        covered, events, totals = np.zeros_like(complete), screen.events, screen.covered.sum(axis=0)
        covered[samples.get_indexer(screen.samples)] = screen.covered
        complete &= covered | (totals == 0)
        tested |= totals > 0
        altered[samples.get_indexer(events["sample"]), genes.get_indexer(events["gene"])] = True
        for gene, text in _counts(screen, dict(zip(genes, totals, strict=True))):
            counts[gene].append(text)
    profiled = pd.Series((complete & tested).sum(axis=0), index=genes)
    return pd.DataFrame(
        {
            "altered": (altered & complete).sum(axis=0) / profiled.where(profiled > 0),
            "profiled": profiled.astype("Int64"),
            "frequency": ["; ".join(counts[gene]) or NOT_PROFILED for gene in genes],
        }
    )


def _counts(screen: Screen, totals: dict[str, int]) -> list[tuple[str, str]]:
    """Such as (`TP53`, `mutation 133/240`), for each gene that was profiled."""
    mutations = screen.kind == MUTATIONS
    events = screen.events.assign(change="mutation") if mutations else screen.events
    carriers = events.groupby(["gene", "change"])["sample"].nunique()
    found = [(gene, f"{change} {n}/{totals[gene]}") for (gene, change), n in carriers.items()]
    hit, none = set(events["gene"]), "mutation" if mutations else "copy-number change"
    return found + [(gene, f"{none} 0/{n}") for gene, n in totals.items() if n and gene not in hit]


def _own_alterations(screens: list[Screen], table: pd.DataFrame) -> list[str | None]:
    """Each row's changes; `none` only where the sample had every kind of test for that gene."""
    findings = [_findings(screen, table) for screen in screens]
    texts: list[str | None] = []
    for is_gene, *row in zip(table["regulator"].isin(screens[0].genes), *findings, strict=True):
        lacking = [s.kind for s, changes in zip(screens, row, strict=True) if changes is None]
        found = "; ".join(filter(None, row)) or "none"
        if not is_gene:
            texts.append(None)
        elif len(lacking) == len(screens):
            texts.append(NOT_PROFILED)
        else:
            texts.append(f"{found} ({lacking[0]} {NOT_PROFILED})" if lacking else found)
    return texts


def _findings(screen: Screen, table: pd.DataFrame) -> list[str | None]:
    """For each row, the changes in this screen, or None where it did not look."""
    rows = screen.samples.get_indexer(table["sample"])
    columns = screen.genes.get_indexer(table["regulator"])
    # Position -1, of a sample or gene that is not there, falls on the padding.
    covered = np.pad(screen.covered, ((0, 1), (0, 1)))[rows, columns]
    changes = screen.events.groupby(["sample", "gene"])["change"].agg("; ".join).to_dict()
    pairs = zip(table["sample"].tolist(), table["regulator"].tolist(), strict=True)
    return [changes.get(p, "") if seen else None for p, seen in zip(pairs, covered, strict=True)]
