"""GCT 1.2 and 1.3, the Broad Institute's matrices, and CLS, their class labels."""

import re
from dataclasses import replace
from itertools import islice

import pandas as pd

from regugraph_loaders.studies.formats.delimited import read_body
from regugraph_loaders.studies.formats.layout import Layout
from regugraph_loaders.studies.matrix import Matrix
from regugraph_loaders.tables import File, label, read_lines
from regugraph_loaders.tables.grid import Grid
from regugraph_loaders.tables.rows import tidy, trimmed
from regugraph_messages import RegugraphError, counted, listing

GCT = re.compile(r"#1\.[23]\b")
CLS = re.compile(r"\s*\d+[\s,;]+\d+[\s,;]+1[\s,;]*$|#numeric")


def read_gct(source: str, grid: Grid) -> Matrix:
    rows = (trimmed([tidy(cell) for cell in row]) for row in filter(trimmed, grid.rows))
    _, sizes, header = (next(rows, []) for _ in range(3))
    sizes = " ".join(sizes).split()
    if len(sizes) not in (2, 4) or not all(re.fullmatch(r"[0-9]{1,9}", n) for n in sizes):
        raise RegugraphError(f"The second line of {source} should give the size of its matrix.")
    genes, samples, about_genes, about_samples = map(int, [*sizes, "1", "0"][:4])
    first = 1 + about_genes
    if len(header) != first + samples:
        raise RegugraphError(
            f"{source} announces {counted(samples, 'sample')}, and its header names "
            f"{max(0, len(header) - first):,}. Correct its second line."
        )
    sheet = {
        row[0]: (row[first:] + [""] * samples)[:samples] for row in islice(rows, about_samples)
    }
    layout = Layout(header, 0, list(range(1, first)), list(range(first, len(header))))
    matrix = read_body(source, layout, grid.blocks)
    if len(matrix.identifiers) != genes:
        raise RegugraphError(
            f"{source} announces {counted(genes, 'row')} and has {len(matrix.identifiers):,}. "
            "If it is not cut short, correct its second line."
        )
    return replace(matrix, sheet=pd.DataFrame(sheet, dtype=str))


def read_cls(path: File) -> list[str]:
    """Each sample's class. The format has no sample names: it goes by the matrix's order."""
    lines = [words for line in read_lines(path) if (words := re.findall(r'[^\s,;"]+', line))]
    if len(lines) < 3 or not lines[1][0].startswith("#") or lines[0][0] == "#numeric":
        raise RegugraphError(
            f"{label(path)} is not a CLS file of classes: that has the sizes, then # and the "
            "classes' names, then a label for each sample."
        )
    classes = " ".join(lines[1]).lstrip("#").split()
    labels = [word for line in lines[2:] for word in line]
    if [str(len(labels)), str(len(classes))] != lines[0][:2]:
        raise RegugraphError(
            f"{label(path)} announces {lines[0][0]} samples in {lines[0][1]} classes, and has "
            f"{len(labels):,} in {len(classes):,}."
        )
    names = _class_names(path, classes, list(dict.fromkeys(labels)))
    return [names[word] for word in labels]


def _class_names(path: File, classes: list[str], labels: list[str]) -> dict[str, str]:
    if set(labels) <= set(classes):
        return {word: word for word in labels}
    if len(labels) != len(classes):
        raise RegugraphError(
            f"The labels of {label(path)} ({listing(labels)}) are not its classes "
            f"({listing(classes)})."
        )
    numbers = [str(number) for number in range(len(classes))]
    if set(labels) == set(numbers) and labels != numbers:
        # GSEA names the labels in the order in which they appear, GenePattern by their number.
        raise RegugraphError(
            f"{label(path)} starts with the label {labels[0]} and lists {listing(classes)}, which "
            "tools read in opposite ways. Write the classes' names in place of the numbers."
        )
    return dict(zip(labels, classes, strict=True))
