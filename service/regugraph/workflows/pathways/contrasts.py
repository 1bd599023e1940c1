"""A study's assays as contrasts of two classes, with their patients and blocks."""

from collections.abc import Mapping
from itertools import count
from math import comb

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Indices
from regugraph.analytics.evidence.sheet import patient_numbers
from regugraph.analytics.pathways.permutations import Design, exchanges
from regugraph.analytics.pathways.screening import Contrast
from regugraph.workflows.pathways.classes import Classes
from regugraph_cypher.studies import Cohort
from regugraph_messages import RegugraphError, choose, counted, note

FEWEST_SAMPLES = 3
NO_BLOCK = "none"


def find_block(sheet: pd.DataFrame, block: str | None) -> str | None:
    """The column to permute within: the one asked for, else `batch` if the sheet has it."""
    if block is None:
        return _column(sheet, "batch")
    if block.strip().casefold() == NO_BLOCK:
        return None
    return choose(block, sheet.columns.drop("key"), "column", "The sample sheet")


def build_contrasts(
    cohorts: Mapping[str, Cohort],
    sheet: pd.DataFrame,
    is_case: pd.Series,
    block: str | None,
    *,
    unpaired: bool = False,
) -> dict[str, Contrast]:
    """Each assay's samples among those of `is_case`. A sample with no patient is its own."""
    patients, blocks = patient_numbers(sheet).to_numpy(), _codes(sheet, block)
    contrasts = {}
    for assay, cohort in cohorts.items():
        columns = np.flatnonzero(cohort.samples.index.isin(is_case.index))
        names = cohort.samples.index[columns]
        rows = sheet.index.get_indexer(names)
        design = Design(is_case[names].to_numpy(bool), patients[rows], blocks[rows], unpaired)
        betas = assay == "methylation"
        contrasts[assay] = Contrast(cohort.genes, cohort.values, columns, design, betas)
    return contrasts


def check_design(design: Design, classes: Classes, block: str | None, fdr: float) -> None:
    """Refuse a contrast whose labels cannot be permuted enough for any pathway to pass."""
    cases, controls = int(design.is_case.sum()), int((~design.is_case).sum())
    sizes = f'"{classes.case}" has {counted(cases, "sample")} and "{classes.control}" {controls}'
    if min(cases, controls) < FEWEST_SAMPLES:
        needed = _samples_needed(max(cases, controls), fdr)
        raise RegugraphError(f"{sizes}, too few to permute. Each class needs at least {needed}.")
    allowed = exchanges(design)
    if allowed.count == 1:
        raise RegugraphError(
            f'No "{block}" has both "{classes.case}" and "{classes.control}" samples whose labels '
            f'could be swapped, so the classes cannot be told from "{block}". If that column '
            f"does not matter, pass --block {NO_BLOCK}."
        )
    if allowed.smallest_p >= fdr and not classes.descriptive:
        larger = max(allowed.is_case.sum(), (~allowed.is_case).sum())
        needs = [f"at least {_samples_needed(larger, fdr)} patients in each class"]
        if block:
            needs[0] += f' within one "{block}"'
        if design.pairs:
            needs.append(f"{next(n for n in count(1) if 2 / 2**n < fdr)} patients who have both")
        raise RegugraphError(
            f"{sizes}. Their labels can be arranged in only {allowed.count} ways, too few for a "
            f"p-value below {fdr:g}. That needs {', or '.join(needs)}."
        )


def note_design(assay: str, design: Design, classes: Classes, block: str | None) -> None:
    """Say what is compared, and how its labels are permuted."""
    cases, controls = design.is_case.sum(), (~design.is_case).sum()
    text = f'{assay.capitalize()}: {cases} "{classes.case}" against {controls} "{classes.control}".'
    if design.pairs:
        text += f" Paired: labels are swapped within {counted(design.pairs, 'patient')}."
    elif design.unpaired:
        text += " Pairs are ignored."
    elif len(set(design.patients.tolist())) < len(design.patients):
        text += " A patient's samples are permuted together."
    if block:
        text += f' Labels are permuted within "{block}".'
    if (smallest := exchanges(design).smallest_p) > 0.001:
        text += f" With so few samples, no p-value can be below {smallest:.2g}."
        if design.pairs:
            text += " --unpaired allows smaller ones."
    note(text)


def _column(sheet: pd.DataFrame, name: str) -> str | None:
    return next((column for column in sheet.columns if column.casefold() == name), None)


def _codes(sheet: pd.DataFrame, column: str | None) -> Indices:
    """A number for each value of the column; -1 where there is none."""
    return np.asarray(pd.factorize(sheet[column])[0] if column else np.full(len(sheet), -1))


def _samples_needed(larger: int, fdr: float) -> int:
    """The smallest class that, against one of `larger` or its own size, can reach `fdr`."""

    def smallest_p(size: int) -> float:
        return (2 if size >= larger else 1) / comb(size + max(size, int(larger)), size)

    return next(size for size in count(FEWEST_SAMPLES) if smallest_p(size) < fdr)
