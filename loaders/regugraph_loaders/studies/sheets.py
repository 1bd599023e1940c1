"""Sample sheets: reading one, matching it to a matrix by name, and finding its groups."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from regugraph_loaders.studies.formats import cbioportal, first_line, gct, geo
from regugraph_loaders.studies.matrix import Matrix
from regugraph_loaders.studies.names import match_names
from regugraph_loaders.studies.vocabulary import GROUP_COLUMNS, PATIENT_COLUMNS, SAMPLE_COLUMNS
from regugraph_loaders.tables import MISSING, Source, find_column, label, read_table, to_numbers
from regugraph_loaders.tables.cells import NotANumberError
from regugraph_loaders.tables.headers import as_table, distinct_names
from regugraph_messages import RegugraphError, counted, listing, note, warn

MAX_SHEET_COLUMNS = 2_000
# "none" and "-" can be a treatment, or a receptor's status.
_UNKNOWN = MISSING - {"none", "-"}
# Not `patient` or `disease`, which are the names of groups as often as of columns.
_HEADINGS = (*SAMPLE_COLUMNS, "id", "name", "group", "condition", "class", "patient id")
_LABELS = ("group", "patient", "batch")
_RESERVED = ("name", "key", "sample", "group", "pending_labels", "pending_in")


@dataclass(frozen=True)
class Sheet:
    """A table of text. With `positional`, as in CLS, its rows follow the matrix's columns."""

    source: str
    table: pd.DataFrame
    positional: bool = False

    @property
    def cells(self) -> set[str]:
        """Whatever in it might be the name of a sample."""
        return set() if self.positional else {*self.table.to_numpy().ravel(), *self.table.columns}


def read_sheet(source: Source) -> Sheet:
    if isinstance(source, pd.DataFrame):
        return Sheet("The sheet", read_table(source))
    opening = first_line(source)
    if gct.CLS.match(opening):
        return Sheet(label(source), pd.DataFrame({"group": gct.read_cls(source)}), positional=True)
    if geo.SERIES_MATRIX.match(opening):
        return Sheet(label(source), geo.read_series_sheet(source))
    if cbioportal.CLINICAL.match(label(source)):
        return Sheet(label(source), cbioportal.read_clinical(Path(source)))
    return Sheet(label(source), read_table(source, _HEADINGS))


def describe_samples(
    matrix: Matrix, sheet: Sheet | None, group_column: str | None, control: str | None
) -> tuple[pd.DataFrame, str | None]:
    """A row for each sample, in the matrix's order, and the column that became its `group`."""
    own = matrix.sheet.set_axis(matrix.samples) if len(matrix.sheet.columns) else None
    if sheet is None:
        table = pd.DataFrame(index=matrix.samples) if own is None else own
    else:
        table = _matched(matrix, sheet)
    source = sheet.source if sheet else matrix.source
    if len(table.columns) > MAX_SHEET_COLUMNS:
        raise RegugraphError(f"{source} is past the limit of {MAX_SHEET_COLUMNS:,} columns.")
    group = _group_column(source, table, group_column, control)
    patient = find_column(table, *PATIENT_COLUMNS)
    others = [column for column in table.columns if column not in (group, patient)]
    columns: dict[str, Sequence[object]] = {
        "group": _one_spelling(table[group]) if group else [None] * len(table)
    }
    if patient:
        columns["patient"] = _one_spelling(table[patient])
    names = distinct_names([_property_name(column) for column in others])
    columns |= {name: _typed(name, table[c]) for name, c in zip(names, others, strict=True)}
    return pd.DataFrame(columns, table.index.rename("sample"), dtype=object), group


def find_group(source: str, groups: pd.Series, control: str) -> str:
    """The control group as the sheet spells it."""
    for group in groups.dropna().unique():
        if spelling_key(group) == spelling_key(control):
            return str(group)
    if groups.isna().all():
        way_out = "Give the samples' groups with --samples, and their column with --group-column."
        raise RegugraphError(f'No sample has a group, so there is no "{control}". {way_out}')
    raise RegugraphError(
        f'{source} has no group "{control}". Its groups are: {group_sizes(groups)}. '
        "Pass one with --control."
    )


def group_sizes(groups: pd.Series) -> str:
    return listing(
        (f"{name} ({n:,})" for name, n in groups.value_counts().sort_index().items()), 12
    )


def respell(groups: pd.Series, known: Iterable[str]) -> pd.Series:
    """Groups in the letter case that a study has for them."""
    usual = {spelling_key(group): group for group in known}
    spelled = [group and usual.get(spelling_key(group), group) for group in groups]
    return pd.Series(spelled, groups.index, object)


def spelling_key(group: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", group).casefold().split()).removesuffix(".")


def _matched(matrix: Matrix, sheet: Sheet) -> pd.DataFrame:
    if sheet.positional:
        if len(sheet.table) != len(matrix.samples):
            raise RegugraphError(
                f"{sheet.source} has {counted(len(sheet.table), 'label')}, and {matrix.source} "
                f"has {counted(len(matrix.samples), 'sample')}."
            )
        note(f"{sheet.source} names no samples, so its labels follow the order of the columns.")
        return sheet.table.set_axis(matrix.samples)
    table, column, matches = _naming_column(matrix, sheet)
    table = table[table[column] != ""].drop_duplicates()
    if repeated := sorted(set(table[column][table[column].duplicated()]) & set(matches.values())):
        raise RegugraphError(
            f"{sheet.source} has rows that differ for the same sample: {listing(repeated)}."
        )
    if rewritten := [f"{ours} as {name}" for ours, name in sorted(matches.items()) if ours != name]:
        note(f"Matched {counted(len(rewritten), 'rewritten name')}: {listing(rewritten, 3)}.")
    if extra := [name for name in matrix.samples if name not in matches]:
        warn(
            f"{counted(len(extra), 'sample')} of {matrix.source}, not in {sheet.source}, will have "
            f"no group: {listing(extra)}."
        )
    if absent := sorted(set(table[column]) - set(matches.values())):
        warn(
            f"{counted(len(absent), 'sample')} of {sheet.source}, not in {matrix.source}, will be "
            f"left out: {listing(absent)}."
        )
    names = [matches.get(name, name) for name in matrix.samples]
    return table.drop_duplicates(column).set_index(column).reindex(names, fill_value="")


def _naming_column(matrix: Matrix, sheet: Sheet) -> tuple[pd.DataFrame, str, dict[str, str]]:
    """The column that names the most of the matrix's samples, whatever it is called."""
    table = sheet.table
    if match_names(table.columns[:1], matrix.samples):  # there was no header
        header = ["sample", "group"] if len(table.columns) == 2 else ["sample"]
        table = as_table(header, [list(table.columns), *table.to_numpy().tolist()])
    elif 2 * len(match_names(table.columns, matrix.samples)) > len(table.columns):
        turned = table.T.reset_index().to_numpy().tolist()
        table = as_table(turned[0], turned[1:])
    usual = find_column(table, *SAMPLE_COLUMNS) or table.columns[0]
    matches = {column: match_names(matrix.samples, table[column]) for column in table.columns}
    best = max(matches, key=lambda column: (len(matches[column]), column == usual))
    # A column of ages, say, could match a few samples called 1, 2, 3 by accident.
    column = best if len(matches[best]) >= min(len(matrix.samples), len(table)) * 0.9 else usual
    if not matches[usual]:
        column = best
    if not matches[column]:
        raise RegugraphError(
            f"No sample of {matrix.source} ({listing(matrix.samples, 3)}) is in {sheet.source} "
            f"({listing(table[usual], 3) or 'it has no rows'}). Samples are matched by name."
        )
    return table, column, matches[column]


def _group_column(
    source: str, table: pd.DataFrame, asked: str | None, control: str | None
) -> str | None:
    if asked:
        if column := find_column(table, asked):
            return column
        raise RegugraphError(
            f'{source} has no column "{asked}". '
            + (
                f"It has: {listing(table.columns, 20)}."
                if len(table.columns)
                else "Give --samples."
            )
        )
    if column := find_column(table, "group"):
        return column
    column = _likely_group_column(table, control)
    if column:
        note(f'{source}: took the groups from "{column}"; --group-column chooses another.')
    elif len(table.columns):
        warn(
            f"{source} has no column of groups that can be told. Choose one with --group-column: "
            f"{listing(table.columns, 20)}."
        )
    return column


def _likely_group_column(table: pd.DataFrame, control: str | None) -> str | None:
    others = table.drop(columns=find_column(table, *PATIENT_COLUMNS) or [])
    others = others.drop(columns=find_column(others, "batch") or [])
    if control:
        holding = [c for c in others if spelling_key(control) in set(map(spelling_key, others[c]))]
        if holding:
            named = find_column(others[holding], *GROUP_COLUMNS)
            return named or str(others[holding].nunique().idxmin())
    if column := find_column(others, *GROUP_COLUMNS):
        return column
    if len(others.columns) != 1:
        return None
    repeats = 1 < others.iloc[:, 0].nunique() < len(others)
    words = not others.iloc[:, 0].str.fullmatch(r"[\d.,]*").all()
    return str(others.columns[0]) if control or (repeats and words) else None


def _known(cells: Collection[str]) -> list[str | None]:
    return [None if cell.casefold() in _UNKNOWN else cell for cell in cells]


def _one_spelling(cells: pd.Series) -> list[str | None]:
    """`Tumor` and `tumor` are one label, in the spelling that most samples have."""
    labels = _known(cells)
    counts = Counter(filter(None, labels))
    by_use = sorted(counts, key=lambda text: (counts[text], text))
    usual = {spelling_key(text): text for text in by_use}
    if merged := [text for text in by_use if usual[spelling_key(text)] != text]:
        note(
            "Read " + listing(f'"{text}" as "{usual[spelling_key(text)]}"' for text in merged) + "."
        )
    return [text and usual[spelling_key(text)] for text in labels]


def _property_name(column: str) -> str:
    name = re.sub(r"[\s\x00-\x1f]+", "_", column.casefold())
    return f"sheet_{name}" if name in _RESERVED else name


def _typed(name: str, cells: pd.Series) -> Sequence[object]:
    """Numbers where every cell is one, unless they are labels, as `007` is."""
    if name in _LABELS:
        return _one_spelling(cells)
    known = _known(cells)
    if any(re.match(r"0\d|\d{16}|[+-]?inf|none|-$", text, re.I) for text in known if text):
        return known
    try:
        numbers = pd.Series(to_numbers(cells, name))
    except NotANumberError:
        return known
    whole = ((numbers.dropna() % 1 == 0) & (numbers.dropna().abs() < 2**53)).all()
    return [None if pd.isna(n) else int(n) if whole else n for n in numbers]
