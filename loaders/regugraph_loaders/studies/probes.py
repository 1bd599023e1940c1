"""Which gene each probe measures: GPL annotation, CHIP, Illumina manifests, or two columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from regugraph_loaders.studies.formats import first_line, geo
from regugraph_loaders.studies.vocabulary import ACCESSION_COLUMNS, PROBE_COLUMNS, SYMBOL_COLUMNS
from regugraph_loaders.tables import MISSING, Source, find_column, fold, label, read_table
from regugraph_messages import RegugraphError, counted, listing, note

ProbeMap = Mapping[str, tuple[str, ...]]

PROMOTER = frozenset({"TSS1500", "TSS200", "5'UTR", "5UTR", "1stExon", "exon_1"})
_REGIONS = "UCSC_RefGene_Group"
_GENE_COLUMNS = (*SYMBOL_COLUMNS, *ACCESSION_COLUMNS)
_BETWEEN_GENES = re.compile(r"\s*(?:///|;|,)\s*")


def read_probes(source: Source) -> ProbeMap:
    """Each probe's genes, as the file spells them. A manifest gives only promoter probes."""
    table = _table(source)
    probes = find_column(table, *PROBE_COLUMNS) or next(iter(table.columns), None)
    others = table.drop(columns=probes or [])
    genes = gene_column(others) or (others.columns[0] if len(others.columns) == 1 else None)
    if probes is None or genes is None:
        raise RegugraphError(
            f"{label(source)} has no column of genes beside its probes. It has: "
            f'{listing(table.columns)}. Call the one that you mean "symbol".'
        )
    return map_probes(label(source), table[probes], others, genes)


def gene_column(annotations: pd.DataFrame) -> str | None:
    """The column that names genes best: symbols, else Entrez or Ensembl ids, never full names."""
    for name in _GENE_COLUMNS:
        if column := find_column(annotations, name):
            cells = [gene for cell in annotations[column].head(2000) for gene in _genes(cell)]
            if 2 * sum(" " not in gene for gene in cells) > len(cells):
                return column
    return None


def map_probes(source: str, probes: Iterable[str], table: pd.DataFrame, column: str) -> ProbeMap:
    regions = find_column(table, _REGIONS)
    if regions and fold(column) == "ucscrefgenename":
        cells = map(_in_promoter, table[column], table[regions])
        kind = "in a promoter"
    else:
        cells, kind = map(_genes, table[column]), "with a gene"
    found: dict[str, set[str]] = defaultdict(set)
    for probe, genes in zip(probes, cells, strict=True):
        found[probe].update(genes)
    mapped = {probe: tuple(sorted(genes)) for probe, genes in found.items() if genes}
    note(f'{source}: {counted(len(found), "probe")}, {len(mapped):,} {kind} ("{column}").')
    return mapped


def _table(source: Source) -> pd.DataFrame:
    if not isinstance(source, pd.DataFrame) and geo.SOFT.match(first_line(source)):
        records = geo.read_records(source)
        tables = [r.as_table() for r in records if r.kind in ("platform", "annotation") and r.table]
        return pd.concat(tables).fillna("") if tables else pd.DataFrame()
    expected = (*PROBE_COLUMNS, *_GENE_COLUMNS, _REGIONS)
    return read_table(source, expected, headerless=("probe", "symbol"), only_expected=True)


def _genes(cell: str) -> list[str]:
    genes = []
    for part in _BETWEEN_GENES.split(cell) if " // " not in cell else cell.split(" /// "):
        # Affymetrix's gene_assignment is `transcript // symbol // title // ...`.
        gene = part.split(" // ")[1] if " // " in part else part.removeprefix("GeneID:")
        if gene.casefold() not in MISSING and gene != "---":
            genes.append(gene.strip())
    return genes


def _in_promoter(genes: str, regions: str) -> list[str]:
    pairs = zip(genes.split(";"), regions.split(";"), strict=False)
    return [gene for gene, region in pairs if gene and region in PROMOTER]
