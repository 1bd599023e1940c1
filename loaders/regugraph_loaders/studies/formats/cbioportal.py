"""A study as cBioPortal lays it out: expression, and clinical files for samples and patients."""

import re
from pathlib import Path

import pandas as pd

from regugraph_loaders.tables import find_column, read_table
from regugraph_messages import RegugraphError, listing, note

CLINICAL = re.compile(r"data_clinical_(sample|patient)", re.IGNORECASE)
_EXPRESSION = re.compile(r"data_(mrna|expression|rna_seq)", re.IGNORECASE)
_KEYS = ("SAMPLE_ID", "PATIENT_ID")


def is_cbioportal(folder: Path) -> bool:
    return any(CLINICAL.match(p.name) or _EXPRESSION.match(p.name) for p in folder.iterdir())


def expression_file(folder: Path) -> Path:
    """The one file of expression that is not z-scores, which hide each gene's level."""
    files = sorted(path for path in folder.iterdir() if _EXPRESSION.match(path.name))
    files = [path for path in files if "zscore" not in path.name.lower()] or files
    if not files:
        raise RegugraphError(
            f"The cBioPortal study in {folder} has no expression (data_mrna_*). Its mutations and "
            "copy numbers can go with another study, through `regugraph load alterations`."
        )
    if len(files) > 1:
        names = listing(path.name for path in files)
        raise RegugraphError(f"{folder} has several files of expression: {names}. Give one.")
    return files[0]


def clinical_file(folder: Path, of: str) -> Path | None:
    return min(folder.glob(f"data_clinical_{of}*"), default=None)


def read_clinical(path: Path) -> pd.DataFrame:
    """The samples' file, joined with the patients' file beside it. Either may be given."""
    tables = {path: read_table(path, _KEYS)}
    given = "sample" if find_column(tables[path], "SAMPLE_ID") else "patient"
    other = clinical_file(path.parent, "patient" if given == "sample" else "sample")
    if other is None or other == path:
        return tables[path]
    tables[other] = read_table(other, _KEYS)
    samples, patients = tables.values() if given == "sample" else reversed(tables.values())
    if "PATIENT_ID" not in samples or "PATIENT_ID" not in patients:
        return tables[path]
    note(f"{path.name}: joined with {other.name} by PATIENT_ID.")
    patients = patients.drop_duplicates("PATIENT_ID")
    return samples.merge(patients, "left", "PATIENT_ID", suffixes=("", "_patient")).fillna("")
