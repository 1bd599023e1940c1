"""One file for each sample, as HTSeq, STAR, Salmon, RSEM and featureCounts write them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from regugraph_loaders.studies.matrix import Matrix, as_values, check_size
from regugraph_loaders.studies.vocabulary import GENE_NAMING, is_summary
from regugraph_loaders.tables import Row, find_column, fold, read_table, to_numbers
from regugraph_messages import RegugraphError, counted, listing, note, track

_COUNT_COLUMNS = ("NumReads", "expected_count", "est_counts", "unstranded", "count", "counts")
_STRANDS = ("unstranded", "forward", "reverse")
_ENDING = r"\.(txt|tsv|csv|tab|out|sf|results|counts?|htseq)(\.gz|\.bz2|\.xz)?$"
_TOOL_SUFFIX = re.compile(
    rf"([._-]?(ReadsPerGene|quant)|[._-](htseq|counts?|genes|features?|out))*{_ENDING}", re.I
)
# Where a tool writes several files for a sample, these are the ones with the genes' counts.
_OF_TOOL = ("ReadsPerGene.out.tab", "quant.genes.sf", ".genes.results", "quant.sf")
_TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d{11}|[NX][MR]_\d")
_NOT_A_SAMPLE = re.compile(r"readme|sheet|^samples?\.|metadata|manifest|^log\.", re.I)
STRANDED_SHARE = 0.8


def is_quantification(top: list[Row]) -> bool:
    """Whether a file's first rows are those of STAR, Salmon, RSEM or HTSeq."""
    first = top[0]
    names = [fold(cell) for cell in first]
    if all(len(row) == 2 for row in top):
        bare_count = first[1].isdigit() and first[0] != "" and names[0] not in GENE_NAMING
        return bare_count or names[1] in ("count", "counts")
    return first[0] == "N_unmapped" or not {"numreads", "expectedcount"}.isdisjoint(names)


def read_folder(folder: Path) -> Matrix:
    files = sorted(
        path
        for path in (*folder.glob("*"), *folder.glob("*/*"))
        if path.is_file() and not path.name.startswith(".") and re.search(_ENDING, path.name, re.I)
    )
    of_tools = ([path for path in files if ending in path.name] for ending in _OF_TOOL)
    chosen = next(filter(None, of_tools), None)
    if chosen is None:
        chosen = [path for path in files if not _NOT_A_SAMPLE.search(path.name)]
        if others := [path.name for path in files if path not in chosen]:
            note(f"{folder.name}: not read as samples: {listing(others)}.")
    if not chosen:
        raise RegugraphError(
            f"{folder} holds no counts. A folder needs one file for each sample, from HTSeq, "
            "STAR, Salmon, RSEM or featureCounts."
        )
    return read_quantifications(folder.resolve().name, chosen)


def read_quantifications(source: str, files: list[Path]) -> Matrix:
    columns: list[pd.Series] = []
    for path in track(files, f"Reading {source}", len(files)):
        counts = _read_counts(path)
        check_size(source, len(counts) * len(files))
        if columns and not counts.index.equals(columns[0].index):
            raise RegugraphError(
                f"{path.name} lists other genes ({len(counts):,}) than {files[0].name} "
                f"({len(columns[0]):,}). Keep only samples in the folder that were counted "
                "against one annotation."
            )
        columns.append(counts.set_axis(columns[0].index) if columns else counts)
    if strands := [column.name for column in columns if column.name in _STRANDS]:
        kinds = (f"{strand} for {counted(strands.count(strand), 'file')}" for strand in _STRANDS)
        note(
            f"{source}: took STAR's counts as " + listing(k for k in kinds if " 0 " not in k) + "."
        )
    values = np.column_stack([column.to_numpy() for column in columns])
    return Matrix(source, columns[0].index.tolist(), _sample_names(files), values, scale="counts")


def _read_counts(path: Path) -> pd.Series:
    table = read_table(path, {*GENE_NAMING, *_COUNT_COLUMNS}, headerless=("gene", *_STRANDS))
    table = table.loc[:, (table != "").any()]
    genes = table.iloc[:, 0] if table.shape[1] > 1 else pd.Series([], dtype=str)
    if genes.empty:
        raise RegugraphError(f"{path.name} has no genes with counts.")
    if genes.head(100).str.match(_TRANSCRIPT.pattern).mean() > 0.5:
        raise RegugraphError(
            f"{path.name} counts transcripts ({genes.iloc[0]}), not genes. Sum them to genes "
            "first, with tximport or with Salmon's --geneMap, which writes quant.genes.sf."
        )
    table = table[~genes.map(is_summary).astype(bool)].sort_values(table.columns[0], kind="stable")
    of_star = set(_STRANDS) <= set(table.columns)
    column = _strand(path, table) if of_star else _count_column(path, table)
    counts = as_values(to_numbers(table[column], path.name))
    return pd.Series(counts, table.iloc[:, 0], name=column if of_star else None)


def _count_column(path: Path, table: pd.DataFrame) -> str:
    if table.shape[1] == 2 or (table.shape[1] == 7 and find_column(table, "Strand")):
        return str(table.columns[-1])
    if table.columns.intersection(_STRANDS[1:]).empty and (
        column := find_column(table, *_COUNT_COLUMNS)
    ):
        return column
    raise RegugraphError(
        f"{path.name} is not one sample's counts: it has {table.shape[1]} columns. Load it by "
        "itself if it is a matrix, or else move it out of the folder."
    )


def _strand(path: Path, table: pd.DataFrame) -> str:
    """A stranded library puts nearly all of its reads in one of STAR's two stranded columns."""
    reads = {name: np.nansum(to_numbers(table[name], path.name)) for name in _STRANDS[1:]}
    ahead = (name for name in reads if reads[name] > STRANDED_SHARE * sum(reads.values()))
    return next(ahead, "unstranded")


def _sample_names(files: list[Path]) -> list[str]:
    bare = [_TOOL_SUFFIX.sub("", path.name) for path in files]
    for names in (bare, [path.resolve().parent.name for path in files]):
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{path.parent.name}/{path.name}" for path in files]
