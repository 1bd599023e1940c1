"""Named lists of genes: GMT has one to a row, GMX one to a column."""

import re
from dataclasses import dataclass
from itertools import dropwhile, zip_longest
from pathlib import Path

from regugraph_loaders.tables import File, Row, label, read_rows
from regugraph_loaders.tables.headers import is_comment
from regugraph_messages import counted, listing, note

_SYMBOL = re.compile(r"(?!.*\d{4})[A-Z][A-Z\d-]{1,9}")
_ENRICHR_WEIGHT = re.compile(r",-?\d+\.\d+$")


@dataclass(frozen=True)
class GeneList:
    name: str
    description: str
    genes: list[str]


def has_format(path: File, suffix: str) -> bool:
    """Whether the name says so, packed or not, and also after an editor added `.txt`."""
    return suffix in map(str.lower, Path(path).suffixes)


def read_gmt(path: File) -> list[GeneList]:
    return _gene_lists([row for row in read_rows(path) if not is_comment(row)], label(path))


def read_gmx(path: File) -> list[GeneList]:
    rows = [row for row in read_rows(path) if not is_comment(row)]
    below_titles = list(dropwhile(lambda row: len(row) == 1, rows)) or rows
    columns = zip_longest(*below_titles, fillvalue="")
    return _gene_lists([list(column) for column in columns if any(column)], label(path))


def _gene_lists(rows: list[Row], source: str) -> list[GeneList]:
    start = 2
    if _lacks_descriptions(rows):
        note(f"{source} has no descriptions: the field after each name was read as a gene.")
        start = 1
    lists = [
        GeneList(
            row[0],
            "".join(row[1:start]),
            [
                _ENRICHR_WEIGHT.sub("", gene) if "," in gene else gene
                for gene in row[start:]
                if gene
            ],
        )
        for row in rows
    ]
    if empty := [each.name for each in lists if not (each.name and each.genes)]:
        note(
            f"{source}: left out {counted(len(empty), 'line')} with no genes: {listing(empty, 3)}."
        )
    return [each for each in lists if each.name and each.genes]


def _lacks_descriptions(rows: list[Row]) -> bool:
    """Whether the second fields are genes: members of other lists, or varied symbols."""
    seconds = [row[1] for row in rows if len(row) > 1]
    echoes = sum(row[0].startswith(row[1]) for row in rows if len(row) > 1)
    if len(set(seconds)) < 2 or 2 * echoes > len(seconds):
        return False
    members = {gene for row in rows for gene in row[2:]}
    if 2 * sum(second in members for second in seconds) > len(seconds):
        return True
    return all(_SYMBOL.fullmatch(second) for second in seconds)
