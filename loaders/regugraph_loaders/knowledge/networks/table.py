"""A table with a row for each edge: CollecTRI, DoRothEA, SIGNOR, EVEX, ARACNe, VIPER and others."""

import re

import numpy as np
import pandas as pd

from regugraph_loaders.knowledge.networks.edges import EXPRESSION, Network, edge_table
from regugraph_loaders.knowledge.networks.terms import kind_of, note_left_out, relation_of, sign_of
from regugraph_loaders.tables import find_column, fold, to_numbers
from regugraph_messages import RegugraphError, listing, note

# In order of preference: in EVEX `source` is a database, and in OmniPath a UniProt id.
REGULATOR = (
    "regulator", "tf", "transcription factor", "from", "entity a", "participant a",
    "source genesymbol", "source symbol", "regulatory gene", "regulator gene", "source gene",
    "source node", "source",
)  # fmt: skip
TARGET = (
    "target genesymbol", "target symbol", "target", "to", "entity b", "participant b",
    "target gene", "target node", "gene",
)  # fmt: skip
_SIGN = ("sign", "mor", "tfmode", "mode", "mode of regulation", "effect", "regulation", "direction")
_SIGN_OR_STRENGTH = ("weight", "spearman", "rho", "correlation")
_SIGN_OR_RELATION = ("interaction", "interaction type", "relation", "relationship", "type")
_RELATION = ("mechanism", "control type")
_PMIDS = ("pmids", "pmid", "pubmed", "pubmed id", "interaction pubmed id", "references")
_YES_OR_NO = ("", "true", "false", "yes", "no", "1", "0", "na")
_KINDS = (("type a", "source type", "regulator type"), ("type b", "target type"))


def read_edge_table(table: pd.DataFrame, source: str, confidence: str | None = None) -> Network:
    """`table` is text, and has one of the REGULATOR and one of the TARGET columns."""
    table = _confident(table, confidence, source)
    named = [column for name in REGULATOR if (column := find_column(table, name))]
    # Beside `source`, a column `tf` may hold yes or no rather than a name.
    regulator = next(
        (c for c in named if not table[c].str.lower().isin(_YES_OR_NO).all()), named[0]
    )
    ends = [regulator, find_column(table, *TARGET)]
    table, relation = _regulation(table, source)
    table, kinds = _molecules(table, ends, source)
    edges = edge_table(
        table[ends],
        relation=relation if isinstance(relation, str) else relation.loc[table.index],
        sign=_signs(table, source),
        pmids=_pmids(table),
    )
    return Network(edges, kinds, tf=fold(regulator) in ("tf", "transcriptionfactor"))


def _confident(table: pd.DataFrame, levels: str | None, source: str) -> pd.DataFrame:
    column = find_column(table, "confidence", "dorothea level")
    if not levels:
        if column and table[column].isin(["D", "E"]).any():
            note(f"{source}: loading every level of confidence. --confidence ABC keeps the best.")
        return table
    if not column:
        raise RegugraphError(f"{source} has no confidence column. Leave out --confidence.")
    if not re.fullmatch(r"[A-E]([-, ]*[A-E])*", levels, re.IGNORECASE):
        raise RegugraphError(f'--confidence takes levels from A to E, such as ABC, not "{levels}".')
    spans = re.findall(r"([A-E])(?:-([A-E]))?", levels.upper())
    wanted = [level for level in "ABCDE" if any(a <= level <= (b or a) for a, b in spans)]
    best = table[column].str.upper().str[:1]
    note_left_out(source, best[~best.isin(wanted)], "of other confidence")
    return table[best.isin(wanted)]


def _regulation(table: pd.DataFrame, source: str) -> tuple[pd.DataFrame, pd.Series | str]:
    """The rows that are regulation of expression, and the relation of each."""
    for name in _RELATION + _SIGN_OR_RELATION:
        if not (column := find_column(table, name)):
            continue
        words = table[column].unique().tolist()
        relations = {word: relation_of(word) for word in words}
        if name not in _RELATION and (_are_signs(words) or _are_numbers(words)):
            continue
        if name == "type" and not any(relations.values()):
            continue
        relation = table[column].map({**relations, "": None if name in _RELATION else EXPRESSION})
        if relation.isna().all():
            raise RegugraphError(
                f'No row of {source} is regulation of expression: its "{column}" has '
                f'{listing(words)}. Write "expression" or "promoter-binding" there, or, if all '
                "rows are regulation, remove that column."
            )
        note_left_out(source, table[column][relation.isna()], "that are not about expression")
        return table[relation.notna()], relation
    return table, EXPRESSION


def _molecules(
    table: pd.DataFrame, ends: list[str | None], source: str
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The rows in which a molecule regulates a gene, and the regulators that are not genes."""
    regulator_type, target_type = (find_column(table, *names) for names in _KINDS)
    if target_type:
        genes = table[target_type].map(kind_of) == "Gene"
        note_left_out(source, table[target_type][~genes], "whose target is not a gene")
        table = table[genes]
    if not regulator_type:
        return table, {}
    kinds = table[regulator_type].map(kind_of)
    note_left_out(source, table[regulator_type][kinds.isna()], "whose regulator is no molecule")
    others = kinds.notna() & (kinds != "Gene")
    return table[kinds.notna()], dict(zip(table[ends[0]][others], kinds[others], strict=True))


def _pmids(table: pd.DataFrame) -> pd.Series | str:
    if not (column := find_column(table, *_PMIDS)):
        return ""
    # A spreadsheet shows a lone PMID as 22,909,821, which is not three of them.
    cells = table[column]
    grouped = cells.str.fullmatch(r"\d{1,2}([^\d;|]\d{3})+")
    return cells.mask(grouped, cells[grouped].str.replace(r"\D", "", regex=True))


def _signs(table: pd.DataFrame, source: str) -> object:
    up, down = find_column(table, "is stimulation"), find_column(table, "is inhibition")
    if up and down and not find_column(table, *_SIGN, *_SIGN_OR_STRENGTH):
        said = table[[up, down]].apply(lambda cells: cells.str.lower().isin(["1", "true"]))
        return (said[up].astype(float) - said[down]).replace(0, np.nan)
    for name in _SIGN + _SIGN_OR_STRENGTH + _SIGN_OR_RELATION:
        if not (column := find_column(table, name)):
            continue
        words = table[column].unique().tolist()
        if name in _SIGN_OR_RELATION and not (_are_signs(words) or _are_numbers(words)):
            continue
        signs = _signs_of(words, f'{source}, in the column "{column}",', name in _SIGN)
        if signs is not None:
            return table[column].map(signs)
        note(f'{source}: "{column}" is never negative, so it was taken for a strength, not a sign.')
    return np.nan


def _signs_of(words: list[str], where: str, surely_signs: bool) -> dict[str, float] | None:
    named = {word: sign for word in words if (sign := sign_of(word)) is not None}
    if "-" in named and "+" not in named and len(words) > 1:
        named["-"] = np.nan  # beside numbers or words, a dash is an empty cell
    rest = [word for word in words if word not in named]
    if odd := [word for word in rest if not _are_numbers([word])]:
        raise RegugraphError(
            f'{where} has "{odd[0][:40]}", which is no sign. Write a number, "activation" or '
            '"repression" there, or nothing.'
        )
    numbers = to_numbers(rest, where)
    if not surely_signs and np.all(numbers >= 0) and np.any(numbers != 1):
        return None
    signs = np.where(numbers == 0, np.nan, np.sign(numbers))
    return named | dict(zip(rest, signs.tolist(), strict=True))


def _are_signs(words: list[str]) -> bool:
    return all(sign_of(word) is not None for word in words)


def _are_numbers(words: list[str]) -> bool:
    return all(re.fullmatch(r"[-+\N{MINUS SIGN}\d.,eE ]*|NA", word) for word in words)
