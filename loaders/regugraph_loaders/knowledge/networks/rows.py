"""Networks with no header: SIF, ARACNe's adjacency lists, TRRUST and bare pairs."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from regugraph_loaders.knowledge.networks.edges import EXPRESSION, Network, edge_table
from regugraph_loaders.knowledge.networks.table import read_edge_table
from regugraph_loaders.knowledge.networks.terms import relation_of, sign_of
from regugraph_loaders.tables import File, Row, label, read_rows, read_table
from regugraph_loaders.tables.headers import is_comment
from regugraph_messages import RegugraphError, counted, listing, note

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_SIF_RELATION = re.compile(r"pp|[a-z]+(-[a-z]+)+")
_TRRUST_MODES = {"activation", "repression", "unknown"}


def is_sif(rows: list[Row]) -> bool:
    def is_relation(word: str) -> bool:
        return bool(_SIF_RELATION.fullmatch(word) or _is_regulation(word))

    return all(len(row) > 2 and is_relation(row[1]) for row in rows)


def read_sif(path: File) -> Network:
    """`A relation B C` is two edges. Most relations in such files are not regulation."""
    edges: list[tuple[str, str, str]] = []
    words: Counter[str] = Counter()
    regulation: dict[str, bool] = {}
    for row in read_rows(path):
        if len(row) < 3 or is_comment(row):
            continue
        if row[1] not in regulation:
            regulation[row[1]] = _is_regulation(row[1])
        if regulation[row[1]]:
            edges.extend((row[0], target, row[1]) for target in row[2:] if target)
        else:
            words[row[1]] += 1
    others = listing((f"{word} ({count:,})" for word, count in words.most_common()), 4)
    if not edges:
        raise RegugraphError(
            f"{label(path)} has no regulation of expression (controls-expression-of, pd, "
            f"activates or represses), only: {others or 'nothing'}."
        )
    if words:
        rows = counted(words.total(), "row")
        note(f"{label(path)}: left out {rows} that are not about expression: {others}.")
    table = pd.DataFrame(edges, columns=["regulator", "target", "word"])
    kept = [word for word in regulation if regulation[word]]
    return Network(
        edge_table(
            table[["regulator", "target"]],
            relation=table["word"].map({w: relation_of(w) or EXPRESSION for w in kept}),
            sign=table["word"].map({word: sign_of(word) for word in kept}),
        )
    )


def _is_regulation(word: str) -> bool:
    return bool(relation_of(word)) or sign_of(word) in (1, -1)


def is_adjacency(rows: list[Row]) -> bool:
    """Whether each row is a regulator, then pairs of a target and its mutual information."""
    lists = [row for row in rows if not row[0].startswith(">")]
    paired = all(len(row) % 2 and all(map(_NUMBER.fullmatch, row[2::2])) for row in lists)
    decimals = any(_NUMBER.fullmatch(c) and not c.isdigit() for row in lists for c in row[1::2])
    return paired and not decimals and len({len(row) for row in lists}) > 1


def read_adjacency(path: File) -> Network:
    """ARACNe's `.adj`. Lines that start with `>` hold its settings."""
    rows = (row for row in read_rows(path) if not row[0].startswith((">", "#")))
    return Network(edge_table((row[0], target) for row in rows for target in row[1::2]))


def is_bare_table(rows: list[Row]) -> bool:
    """Whether the rows are regulator and target, then perhaps a sign or a weight, then PMIDs."""
    thirds = [row[2] for row in rows if len(row) > 2]
    signs = all(sign_of(cell) is not None or _NUMBER.fullmatch(cell) for cell in thirds)
    return signs and all(len(row) <= 4 for row in rows)


def read_bare_table(path: File) -> Network:
    table = read_table(path, headerless=("regulator", "target", "weight", "pmids"))
    trrust = set(table["weight"].str.lower()) <= _TRRUST_MODES and table["pmids"].ne("").any()
    return replace(read_edge_table(table, label(path)), tf=bool(trrust))
