"""The files of one cohort, each recognised by what it holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import pandas as pd

from regugraph_loaders.alterations import calls
from regugraph_loaders.alterations.calls import BARCODE, CHANGE, ENTREZ, SAMPLE, SYMBOL
from regugraph_loaders.alterations.panels import PANEL, PANEL_OF_KIND, Panels
from regugraph_loaders.knowledge.pairs import first_rows, has_header
from regugraph_loaders.tables import Source, fold, label
from regugraph_messages import RegugraphError, listing, note

# cBioPortal's names, current and former, in order of preference.
_MUTATION_FILES = ("data_mutations.*", "data_mutations_extended.*")
_COPY_NUMBER_FILES = ("data_cna.*", "data_CNA.*", "data_cna_discrete*")
_COMPANIONS = (
    "data_clinical_sample*.txt",
    "data_gene_matrix.txt",
    "data_gene_panel_*.txt",
    "gene_panels/*.txt",
    "case_lists/cases_sequenced.txt",
)


@dataclass
class Findings:
    mutations: list[calls.Mutations] = field(default_factory=list)
    copy_numbers: list[calls.CopyNumbers] = field(default_factory=list)
    panels: Panels = field(default_factory=Panels)


def read_findings(sources: Iterable[Source]) -> Findings:
    """Read files, DataFrames and study folders, with the panel files that lie beside them."""
    given = [each for source in sources for each in _unfolded(source)]
    findings = Findings()
    if companions := _companions(given):
        note(f"Looking for gene panels in {listing(path.name for path in companions)}.")
    for path in companions:
        if not findings.panels.read_fields(path):
            findings.panels.read_sheet(path)
    for source in given:
        if isinstance(source, pd.DataFrame) or not findings.panels.read_fields(source):
            _read_table(source, findings)
    if not (findings.mutations or findings.copy_numbers):
        raise RegugraphError("Give a mutation file or a copy-number file, or a study's folder.")
    if len(findings.copy_numbers) > 1:
        raise RegugraphError("Give one copy-number file for a cohort, not several.")
    return findings


def _unfolded(source: Source) -> list[Source]:
    if isinstance(source, pd.DataFrame) or not Path(source).is_dir():
        return [source]
    found: list[Source] = []
    for patterns in (_MUTATION_FILES, _COPY_NUMBER_FILES):
        found += [path for name in patterns for path in sorted(Path(source).glob(name))][:1]
    if not found:
        raise RegugraphError(
            f"{source} has neither data_mutations.txt nor data_cna.txt. Name the files themselves."
        )
    return found


def _companions(given: list[Source]) -> list[Path]:
    paths = {Path(each).resolve() for each in given if not isinstance(each, pd.DataFrame)}
    folders = sorted({path.parent for path in paths})
    found = [
        path for name in _COMPANIONS for folder in folders for path in sorted(folder.glob(name))
    ]
    return [path for path in found if path not in paths]


def _read_table(source: Source, findings: Findings) -> None:
    rows, genes = first_rows(source), SYMBOL + ENTREZ
    cells = set(map(fold, set(chain(*rows))))
    panels = PANEL + tuple(name for names in PANEL_OF_KIND.values() for name in names)
    if has_header(rows, genes, ["value"]) and has_header(rows, genes, SAMPLE):
        findings.copy_numbers.append(calls.read_long_copy_numbers(source))
    elif has_header(rows, genes, (*BARCODE, *CHANGE, "variant classification")):
        findings.mutations.append(calls.read_mutations(source))
    elif has_header(rows, SAMPLE + BARCODE, panels):
        findings.panels.read_sheet(source)
    elif cells & set(map(fold, genes)):
        findings.copy_numbers.append(calls.read_copy_numbers(source))
    elif "sampleid" in cells:
        note(f"{label(source)} names no gene panels, so it was not used.")
    else:
        raise RegugraphError(
            f"{label(source)} is none of: mutations (Hugo_Symbol and Tumor_Sample_Barcode), copy "
            "numbers (Hugo_Symbol and a column for each sample), a gene panel or a panel matrix."
        )
