"""Which gene each row of a matrix measures."""

from collections.abc import Callable

import pandas as pd

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.identifiers.spelling import is_accession, plain
from regugraph_loaders.studies.matrix import Matrix, spread
from regugraph_loaders.studies.probes import ProbeMap, gene_column, map_probes
from regugraph_loaders.studies.vocabulary import ACCESSION_COLUMNS, is_probe
from regugraph_loaders.tables import find_column, fold
from regugraph_messages import RegugraphError, counted, listing, note, warn


def row_names(matrix: Matrix) -> list[str]:
    """The identifiers in the form in which they are looked up again in a later file."""
    names = matrix.identifiers
    # cBioPortal leaves the symbol out where it has only an Entrez id.
    if column := find_column(matrix.annotations, *ACCESSION_COLUMNS):
        names = [
            name or other for name, other in zip(names, matrix.annotations[column], strict=True)
        ]
    return [plain(name) for name in names]


def link_genes(
    source: str, rows: list[str], probes: ProbeMap | None, resolver: Resolver, methylation: bool
) -> pd.DataFrame:
    """Pairs of a `row` name and its `gene`, each once.

    A CpG in the promoters of two genes counts for both. An expression probe of two genes is
    dropped, since their signals cannot be told apart.
    """
    if probes is None:
        pairs = [(row, row) for row in rows]
    elif methylation:
        pairs = [(row, gene) for row in _mapped(source, rows, probes) for gene in probes[row]]
    else:
        pairs = [(row, " /// ".join(probes[row])) for row in _mapped(source, rows, probes)]
    resolution = resolver.resolve(text for _, text in pairs)
    resolution.report(source)
    links = pd.DataFrame({"row": [row for row, _ in pairs], "gene": resolution.names}).dropna()
    if links.empty:
        raise RegugraphError(f"No row of {source} names a gene.")
    return links.drop_duplicates()


def _mapped(source: str, rows: list[str], probes: ProbeMap) -> list[str]:
    mapped = [row for row in rows if row in probes]
    if not mapped:
        raise RegugraphError(
            f"The probe map ({listing(probes, 3) or 'empty'}) has none of the rows of {source} "
            f"({listing(rows, 3)}). Is it of another platform?"
        )
    if dropped := len(rows) - len(mapped):
        tell = warn if dropped > 0.8 * len(rows) else note
        tell(f"{source}: dropped {counted(dropped, 'row')} with no gene in the probe map.")
    return mapped


def own_probes(matrix: Matrix, rows: list[str], resolver: Resolver) -> ProbeMap | None:
    """The genes that the file gives beside its rows, where the rows' own names will not do."""

    def most(test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, spread(rows))) > len(spread(rows))

    numbered = most(str.isdigit) and fold(matrix.corner) not in ACCESSION_COLUMNS
    of_probes = most(is_probe) or (numbered and bool(matrix.platform))
    known = most(lambda row: row.upper() in resolver.lookup) and not numbered
    column = gene_column(matrix.annotations)
    if column is None and not known and most(is_accession):
        # GTEx puts the symbol in GCT's Description.
        column = gene_column(matrix.annotations.rename(columns={"Description": "symbol"}))
        column = column and "Description"
    gives_symbols = column is not None and fold(column) not in ACCESSION_COLUMNS
    if column and (of_probes or matrix.platform or (gives_symbols and not known)):
        return map_probes(matrix.source, rows, matrix.annotations, column)
    if of_probes and matrix.platform:
        raise RegugraphError(
            f"The rows of {matrix.source} are probes of {matrix.platform} ({listing(rows, 3)}). "
            f"Pass --probes {matrix.platform} to fetch its annotation, or --probes with a file."
        )
    if of_probes:
        warn(f"The rows of {matrix.source} look like probes; --probes maps them to genes.")
    return None
