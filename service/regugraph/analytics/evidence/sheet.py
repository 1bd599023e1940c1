"""What the columns of a sample sheet hold, as users fill them in."""

import re

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Indices

# Clinical exports write these for "nobody knows": [Not Available], '--, unknown.
UNKNOWN = r"(?i)|\[[a-z ]+\]|'?--+|\?|n/?a|nan|unknown|missing|not (available|reported|applicable)"
TECHNICAL = re.compile(
    r"batch|source site|\b(center|centre|chip|flow ?cell|instrument|lab|lane|operator|plate"
    r"|platform|run|scan|sentrix|sequencer|slide|tss)( (barcode|code|date|id|name|no|number))?$"
)
IDENTIFYING = re.compile(r"\b(accession|barcode|donor|id|patient|subject)$")
# Ours, cBioPortal's, and those of the TCGA clinical data resource.
TIME_AND_EVENT = [("time", "event"), ("os_months", "os_status"), ("os.time", "os")]


def known(column: pd.Series) -> pd.Series:
    """The cells that say something: as numbers where all of them are, else as text."""
    text = column.dropna().astype(str).str.strip()
    text = text[~text.str.fullmatch(UNKNOWN).astype(bool)]
    numbers = pd.to_numeric(text, errors="coerce")
    return numbers.astype(float) if np.isfinite(numbers).all() else text


def is_technical(name: str) -> bool:
    """Whether a column's name says how the samples were processed."""
    return bool(TECHNICAL.search(_words(name)))


def is_identifier(name: str, cells: pd.Series) -> bool:
    """Whether a column holds names, of which most belong to a sample or two."""
    named = IDENTIFYING.search(_words(name)) or is_technical(name)
    measured = pd.api.types.is_numeric_dtype(cells) and not named
    return not measured and bool(cells.nunique() >= len(cells) / 2)


def survival_columns(sheet: pd.DataFrame) -> list[str]:
    """The sheet's time and event columns, in any letter case; none unless it has both."""
    names = {name.strip().casefold(): name for name in sheet.columns}
    pairs = ([names.get(time), names.get(event)] for time, event in TIME_AND_EVENT)
    return next(([time, event] for time, event in pairs if time and event), [])


def one_per_patient(cells: pd.Series, sheet: pd.DataFrame) -> pd.Series:
    """Each patient's first cell, where it is a fact about the patient: it must not count twice."""
    patients = patient_numbers(sheet)[cells.index]
    return cells if (cells.groupby(patients).nunique() > 1).any() else cells[~patients.duplicated()]


def patient_numbers(sheet: pd.DataFrame) -> pd.Series:
    """Each sample's patient, as a number. A sample with no `patient` is its own."""
    names = sheet.get("patient", pd.Series(None, sheet.index))
    numbers = pd.factorize(names.where(names.index.isin(known(names).index)))[0]
    own = len(sheet) + np.arange(len(sheet))
    return pd.Series(np.where(numbers < 0, own, numbers), sheet.index)


def origins(sheet: pd.DataFrame) -> Indices:
    """A number for each sample, which replicates share: those of one patient and one group."""
    return np.asarray(sheet.groupby([patient_numbers(sheet), "group"], dropna=False).ngroup())


def _words(name: str) -> str:
    """`ScanDate` and `scan_date` as `scan date`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
