"""GEO's formats: series matrix, GDS, SOFT family and platform annotation."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from regugraph_loaders.studies.formats.delimited import read_body
from regugraph_loaders.studies.formats.layout import Layout
from regugraph_loaders.studies.matrix import Matrix, as_values, check_size
from regugraph_loaders.tables import File, Row, find_column, label, read_lines, to_numbers
from regugraph_loaders.tables.grid import grid_of_lines
from regugraph_loaders.tables.headers import as_table
from regugraph_loaders.tables.rows import find_separator, trimmed
from regugraph_messages import RegugraphError, choose, counted, listing

SERIES_MATRIX = re.compile(r'"?!(Series_|Sample_|series_matrix_table_begin)\w*"?[\t,;\n]')
SOFT = re.compile(r"\^(DATABASE|SERIES|PLATFORM|SAMPLE|DATASET|Annotation)\b", re.IGNORECASE)

_TABLE_MARK = re.compile(r'"?!\w+_table_(begin|end)', re.IGNORECASE)
_DESCRIBING = {"title": "title", "source_name": "source name", "description": "description"}

Attributes = dict[str, list[str]]


@dataclass(frozen=True)
class Record:
    """One `^KIND = name` section of a SOFT file. `table` holds its lines, not yet split."""

    kind: str
    name: str
    attributes: Attributes = field(default_factory=lambda: defaultdict(list))
    table: list[str] = field(default_factory=list)

    def value(self, attribute: str) -> str:
        return next(iter(self.attributes[attribute]), "")

    def as_table(self) -> pd.DataFrame:
        rows = ([cell.strip() for cell in line.split("\t")] for line in self.table)
        return as_table(next(rows, []), rows)


def read_series_matrix(path: File) -> Matrix:
    source = label(path)
    separator, lines = find_separator(read_lines(path))
    series, samples = _series_preamble(lines, separator)
    grid = grid_of_lines(path, _table_lines(source, lines), separator)
    header = trimmed(next(grid.rows, [])) or [""]
    matrix = read_body(source, Layout(header, 0, [], list(range(1, len(header)))), grid.blocks)
    if not matrix.identifiers:
        raise _no_values(source, series)
    described = {name: each for each in samples for name in each["geo_accession"]}
    platform = next((name for each in samples for name in each["platform_id"]), None)
    sheet = _sheet(described.get(name, {}) for name in matrix.samples)
    return replace(matrix, sheet=sheet, platform=platform)


def read_series_sheet(path: File) -> pd.DataFrame:
    """A series matrix's description of its samples, as the sheet for a table of counts."""
    separator, lines = find_separator(read_lines(path))
    _, samples = _series_preamble(lines, separator)
    accessions = ["".join(each["geo_accession"]) for each in samples]
    return _sheet(samples).assign(geo_accession=accessions)


def read_soft(path: File, platform: str | None) -> Matrix:
    """A GDS, or the samples of a family file that were measured on one platform."""
    source = label(path)
    records = list(read_records(path))
    if dataset := next((r for r in records if r.kind == "dataset" and r.table), None):
        return _dataset(source, dataset, records)
    samples = [record for record in records if record.kind == "sample" and record.table[1:]]
    if not samples:
        raise _no_values(source, next((r.attributes for r in records if r.kind == "series"), {}))
    platform = _one_platform(source, samples, platform)
    samples = [sample for sample in samples if sample.value("platform_id") == platform]
    values = _joined_values(source, samples)
    matrix = Matrix(
        source,
        identifiers=values.index.tolist(),
        samples=[sample.name for sample in samples],
        values=values.to_numpy(np.float32),
        sheet=_sheet(sample.attributes for sample in samples),
        platform=platform,
    )
    for record in records:
        if record.kind == "platform" and record.name == platform and record.table:
            table = record.as_table()
            table = table.drop_duplicates(table.columns[0]).set_index(table.columns[0])
            annotations = table.reindex(values.index, fill_value="").reset_index(drop=True)
            return replace(matrix, annotations=annotations)
    return matrix


def read_records(path: File) -> Iterator[Record]:
    record = Record("", "")
    lines = read_lines(path)
    for line in lines:
        key, _, value = (part.strip() for part in line[1:].partition("="))
        if line.startswith("^"):
            yield record
            record = Record(key.lower(), value)
        elif _TABLE_MARK.match(line):
            record.table.extend(_table_lines(label(path), lines))
        elif line.startswith("!"):
            record.attributes[key.partition("_")[2].lower()].append(value)
    yield record


def _table_lines(source: str, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if _TABLE_MARK.match(line):
            return
        if line.strip():
            yield line
    raise RegugraphError(f"{source} is cut short: its table has no end mark. Fetch it again.")


def _series_preamble(lines: Iterator[str], separator: str) -> tuple[Attributes, list[Attributes]]:
    series: Attributes = defaultdict(list)
    samples: dict[int, Attributes] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        if _TABLE_MARK.match(line):
            break
        # Line by line and leniently, because GEO does not escape quotation marks in its texts.
        key, *cells = next(csv.reader([line.strip()], delimiter=separator)) or [""]
        kind, _, attribute = key.lower().partition("_")
        for position, cell in enumerate(trimmed(cells)):
            (samples[position] if kind == "!sample" else series)[attribute].append(cell.strip())
    return series, list(samples.values())


def _sheet(samples: Iterable[Attributes]) -> pd.DataFrame:
    return pd.DataFrame([_characteristics(sample) for sample in samples], dtype=str).fillna("")


def _characteristics(sample: Attributes) -> dict[str, str]:
    """By each one's own label, since their order may differ from sample to sample."""
    found: dict[str, list[str]] = defaultdict(list)
    for attribute, texts in sample.items():
        name = attribute.removesuffix("_ch1")
        for text in filter(None, texts):
            if name in _DESCRIBING:
                found[_DESCRIBING[name]].append(text)
            elif name in ("characteristics", "characteristics_ch2"):
                key, _, value = (
                    text.partition(": ") if ": " in text else ("characteristics", "", text)
                )
                found[key.strip().lower() + name[len("characteristics") :]].append(value.strip())
    return {key: "; ".join(values) for key, values in found.items()}


def _no_values(source: str, series: Attributes) -> RegugraphError:
    files = [address for address in series.get("supplementary_file", []) if address]
    return RegugraphError(
        f"{source} has no table of values. For sequencing, GEO keeps the counts among the series' "
        f"supplementary files{f' ({listing(files, 3)})' if files else ''}. Load that table, "
        "with the series matrix as --samples."
    )


def _dataset(source: str, dataset: Record, records: list[Record]) -> Matrix:
    header: Row = [name.strip() for name in dataset.table[0].split("\t")]
    samples = [n for n, name in enumerate(header) if name.startswith("GSM")]
    layout = Layout(header, 0, [n for n in range(1, len(header)) if n not in samples], samples)
    # A GDS quotes nothing, so a quotation mark in a gene's title must not open a quoted cell.
    lines = (line.replace('"', "") for line in dataset.table[1:])
    matrix = read_body(source, layout, grid_of_lines(source, lines, "\t").blocks)
    subsets: dict[str, dict[str, str]] = defaultdict(dict)
    for subset in (record for record in records if record.kind == "subset"):
        members = subset.value("sample_id").split(",")
        subsets[subset.value("type")] |= dict.fromkeys(members, subset.value("description"))
    sheet = {kind: [of.get(name, "") for name in matrix.samples] for kind, of in subsets.items()}
    # Where a probe has no gene, its IDENTIFIER is a GenBank accession.
    genes = matrix.annotations.replace(r"^([A-Z]{1,2}_?\d{5,}|--.*)$", "", regex=True)
    return replace(matrix, annotations=genes, sheet=pd.DataFrame(sheet, dtype=str))


def _one_platform(source: str, samples: list[Record], wanted: str | None) -> str:
    platforms = [sample.value("platform_id") for sample in samples]
    if wanted:
        return choose(wanted, platforms, "platform", source)
    if len(set(platforms)) > 1:
        sizes = (f"{p} ({counted(platforms.count(p), 'sample')})" for p in sorted(set(platforms)))
        raise RegugraphError(
            f"{source} has several platforms: {listing(sizes)}. Choose one with --platform."
        )
    return platforms[0]


def _joined_values(source: str, samples: list[Record]) -> pd.DataFrame:
    columns = []
    for sample in samples:
        table = sample.as_table()
        value = find_column(table, "VALUE")
        if value is None or not table.iloc[:, 0].is_unique:
            raise RegugraphError(
                f"In {source}, the table of {sample.name} does not give one VALUE for each ID_REF."
            )
        check_size(source, len(table) * len(samples))
        numbers = to_numbers(table[value], f"{source}, sample {sample.name},")
        columns.append(pd.Series(as_values(numbers), table.iloc[:, 0]))
    return pd.concat(columns, axis="columns", sort=False)
