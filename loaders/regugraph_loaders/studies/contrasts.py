"""A ready contrast: a table of DESeq2, limma or edgeR, or an RNK file, as one signed profile."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies.formats.layout import find_layout
from regugraph_loaders.studies.genes import link_genes, own_probes, row_names
from regugraph_loaders.studies.matrix import Matrix
from regugraph_loaders.studies.probes import read_probes
from regugraph_loaders.studies.vocabulary import FOLD_CHANGE_COLUMNS, GENE_NAMING, is_summary
from regugraph_loaders.tables import Source, find_column, label, read_table, to_numbers
from regugraph_messages import RegugraphError, counted, listing, note

Numbers = NDArray[np.float64]

FEWEST_GENES = 50
# Among genes that were all kept, some have a p above this, however strong the contrast.
HIGHEST_P_OF_A_CUT = 0.25

_STATISTICS = ("stat", "t", "z", "statistic", "t_value", "z_score", "score", "scores")
_P_VALUES = ("pvalue", "P.Value", "p_val", "pvals", "p")
_ADJUSTED = ("padj", "FDR", "adj.P.Val", "q_value", "p_val_adj", "pvals_adj")


def read_contrast(source: Source, probes: Source | None, resolver: Resolver) -> pd.Series:
    """Each gene's signed statistic, sorted by gene; the mean where several rows are of one gene."""
    name = label(source)
    expected = (*_STATISTICS, *FOLD_CHANGE_COLUMNS, *_P_VALUES, *GENE_NAMING)
    table = _without_bare_header(read_table(source, expected, headerless=("gene", "score")))
    if len(table) < FEWEST_GENES:
        raise RegugraphError(
            f"{name} has {counted(len(table), 'gene')}, too few to be the background of a test. "
            "Export every gene that was tested."
        )
    header = ["" if column.startswith("column ") else column for column in table.columns]
    header[1:] = table.columns[1:]
    layout = find_layout(header, table.head(100).to_numpy().tolist(), name)
    table = table[~table.iloc[:, layout.identifier].map(is_summary)]
    statistic = _statistic(name, table, list(table.columns[layout.values]))
    tested = ~np.isnan(statistic)
    if not tested.all():
        note(f"{name}: dropped {counted(int((~tested).sum()), 'row')} with no statistic.")
    table = table[tested]
    matrix = Matrix(
        name,
        identifiers=table.iloc[:, layout.identifier].tolist(),
        samples=[name],
        values=statistic[tested, None].astype(np.float32),
        annotations=table.iloc[:, layout.annotations],
        corner=header[layout.identifier],
    )
    names = row_names(matrix)
    probe_map = own_probes(matrix, names, resolver) if probes is None else read_probes(probes)
    links = link_genes(name, names, probe_map, resolver, methylation=False)
    rows = pd.DataFrame({"row": names, "value": matrix.values[:, 0].astype(float)})
    return links.merge(rows).sort_values("value").groupby("gene")["value"].mean()


def _without_bare_header(table: pd.DataFrame) -> pd.DataFrame:
    """An RNK file may have a header of any two words."""
    unknown = list(table.columns) == ["gene", "score"] and len(table) > 0
    return table.iloc[1:] if unknown and not any(map(str.isdigit, table.iloc[0, 1])) else table


def _statistic(name: str, table: pd.DataFrame, numeric: list[str]) -> Numbers:
    def numbers(column: str | None) -> Numbers | None:
        return to_numbers(table[column], f'{name}, column "{column}",') if column else None

    _check_single(name, table)
    column = find_column(table, *_STATISTICS) or (
        numeric[0] if len(table.columns) == 2 and numeric else None
    )
    changes = numbers(find_column(table, *FOLD_CHANGE_COLUMNS))
    p = numbers(find_column(table, *_P_VALUES))
    statistic = numbers(column)
    if "column 3" in table and "score" in table:
        statistic = None  # no header was found, and the table is too wide for an RNK file
    if statistic is not None and changes is not None and not _agree_in_sign(statistic, changes):
        statistic = None
    if p is not None and changes is not None and statistic is None:
        statistic, how = _signed_z(p, changes), "the z of each p-value, signed by the fold change"
    elif statistic is None and changes is not None:
        statistic, how = changes, "the fold changes, since it has no test statistic"
    elif statistic is None:
        raise RegugraphError(
            f"{name} has no test statistic: neither stat (DESeq2), t (limma), nor logFC with "
            f"PValue (edgeR), and it is not two columns (RNK). It has: {listing(table.columns)}."
        )
    else:
        how = f'"{column}"'
    adjusted = numbers(find_column(table, *_ADJUSTED))
    _check_complete(name, statistic, changes, adjusted if p is None else p)
    note(f"{name}: took {how}.")
    limit = np.abs(statistic[np.isfinite(statistic)]).max(initial=0)
    return np.clip(statistic, -min(limit, 1e30), min(limit, 1e30))


def _check_single(name: str, table: pd.DataFrame) -> None:
    column = find_column(table, *_STATISTICS, *FOLD_CHANGE_COLUMNS)
    if column and f"{column} (2)" in table:
        raise RegugraphError(
            f'{name} has several columns called "{column}". Save each contrast as a table of its '
            "own."
        )


def _agree_in_sign(statistic: Numbers, changes: Numbers) -> bool:
    """The stat of DESeq2's likelihood-ratio test has no sign, and a `score` may be anything."""
    same, opposite = (np.count_nonzero(np.sign(statistic) * np.sign(changes) == s) for s in (1, -1))
    return bool((statistic < 0).any() and same >= 4 * opposite)


def _signed_z(p: Numbers, changes: Numbers) -> Numbers:
    from scipy.special import ndtri

    return np.asarray(-ndtri(np.clip(p, 1e-300, 1) / 2) * np.sign(changes))


def _check_complete(
    name: str, statistic: Numbers, changes: Numbers | None, p: Numbers | None
) -> None:
    cut = None
    if p is not None and 0 <= (highest := np.fmax.reduce(p)) < HIGHEST_P_OF_A_CUT:
        cut = f"its highest p-value is {highest:.2g}"
    for what, values in (("statistic", statistic), ("fold change", changes)):
        if cut is None and values is not None and (gap := _gap_at_zero(values)):
            cut = f"no {what} lies between -{gap:.2g} and {gap:.2g}"
    if cut:
        raise RegugraphError(
            f"{name} was cut down to its significant genes ({cut}), so it has no background to "
            "compare a regulator's targets with. Export every gene that was tested."
        )
    if not ((statistic > 0).any() and (statistic < 0).any()):
        raise RegugraphError(
            f"The values of {name} do not have both signs, so they give no direction. A contrast "
            "needs a signed statistic for every gene that was tested."
        )


def _gap_at_zero(values: Numbers) -> float:
    """The smallest size, if it is far larger than that of so many genes would be by chance."""
    sizes = np.abs(values[np.isfinite(values)])
    if not len(sizes):
        return 0
    return float(sizes.min()) if sizes.min() > np.median(sizes) * max(0.05, 20 / len(sizes)) else 0
