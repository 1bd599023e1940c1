"""The tasks that take files."""

from collections.abc import Callable
from operator import methodcaller
from types import ModuleType
from typing import Annotated, Any, ClassVar, Literal, Self

import pandas as pd
from fastapi import UploadFile
from pydantic import Field, model_validator

from regugraph.web.tasks.task import Study, Task, Text, asked, rarely

Scale = Literal["counts", "linear", "log"]
Assay = Literal["expression", "methylation"]
Accession = Annotated[str, Field(pattern=r"^(GSE|gse)[0-9]{1,9}(-(GPL|gpl)[0-9]{1,9})?$")]

MATRIX = "Genes by samples, as text, Excel, GCT, GEO, h5ad or Parquet; or a file for each sample."
SHEET = "A row for each sample, with its name and its group."
PROBES = "For an array whose rows are probes: each probe's gene."
SCALE = "Default: told from the values."
REPLACE = "Replace what has this name"


class _FileOrDownload(Task):
    """The Python API takes either in one argument, where text could also be a path."""

    argument: ClassVar[str] = "source"

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(bool(getattr(self, name)) for name in (self.argument, "download")) != 1:
            raise ValueError("give either a file or something to download")
        return self

    def _bind(self, keywords: dict[str, Any]) -> Callable[[ModuleType], pd.DataFrame]:
        if download := keywords.pop("download", None):
            keywords[self.argument] = download
        return super()._bind(keywords)


class LoadGenes(_FileOrDownload, function="load_genes", action="Load a gene table"):
    """It maps old symbols, Entrez and Ensembl ids to one name. Load it before all else."""

    source: UploadFile | None = asked("File", "HGNC's table, or one like it.")
    download: Literal["hgnc"] | None = asked("Or download")
    replace: bool = asked("Replace the gene table that is loaded", default=False)


class LoadNetwork(_FileOrDownload, function="load_network", action="Load a network"):
    """Regulators and their targets. Subtypes need one."""

    source: UploadFile | None = asked("File", "A table of source and target, SIF, GMT or RNEF.")
    download: Literal["collectri", "trrust"] | None = asked("Or download")
    name: Text | None = asked("Name", "Default: the file's.")
    relation: Literal["expression", "promoter-binding"] | None = rarely(
        "Type of its edges", "Default: the file's own, else expression."
    )
    confidence: Text | None = rarely("DoRothEA's levels to keep", "As ABC. Default: all.")
    tf: bool | None = rarely("Its regulators are transcription factors", "Default: if known to be.")
    replace: bool = rarely(REPLACE, default=False)


class LoadGenesets(_FileOrDownload, function="load_genesets", action="Load gene sets"):
    """A collection of pathways. A pathway analysis needs one."""

    source: UploadFile | None = asked("File", "GMT, GMX, or a table of set and gene.")
    download: Literal["reactome", "msigdb", "hallmark"] | None = asked("Or download")
    name: Text | None = asked("Name", "Default: the file's.")
    replace: bool = rarely(REPLACE, default=False)


class LoadStudy(_FileOrDownload, function="load_study", action="Upload a study"):
    """A matrix and its sample sheet, as a new study or as a study's second assay."""

    argument = "matrix"

    study: Study
    matrix: list[UploadFile] = asked("Matrix", MATRIX, default=[])
    samples: UploadFile | None = asked("Sample sheet", SHEET)
    control: Text | None = asked("Control group", "The group that the others are set against.")
    download: Accession | None = rarely("GEO series", "To download in place of a matrix: GSE4183.")
    group_column: Text | None = rarely("The sheet's column of groups")
    probes: UploadFile | None = asked("Probes", PROBES)
    platform: Text | None = rarely("Platform", "The one to take, of a SOFT file's.")
    scale: Scale | None = rarely("Scale", SCALE)
    collapse: Literal["max", "mean"] | None = rarely(
        "A gene's probes", "Default: the brightest; for methylation, their mean."
    )
    assay: Assay = rarely("Assay", default="expression")
    replace: bool = rarely(REPLACE, default=False)


class LoadContrast(Task, function="load_contrast", action="Upload a contrast"):
    """A ready contrast, as a study of one profile. Its regulators are called at once."""

    study: Study
    table: UploadFile = asked("Table", "From DESeq2, limma or edgeR, or an RNK file.", default=...)
    networks: list[Text] = asked("Networks", "Default: the only one loaded.", default=[])
    probes: UploadFile | None = asked("Probes", PROBES)
    replace: bool = rarely(REPLACE, default=False)


class LoadAlterations(Task, function="load_alterations", action="Add genetic alterations"):
    """Mutations and copy numbers, which the tables then put beside each regulator."""

    study: Study
    files: list[UploadFile] = asked(
        "Files", "cBioPortal's mutation, copy-number and panel files.", default=...
    )
    reference: bool = asked("They are another cohort's, not the study's", default=False)
    whole_exome: bool = asked("Samples on no panel had every gene sequenced", default=False)
    replace: bool = rarely("Replace those that are loaded", default=False)

    def _bind(self, keywords: dict[str, Any]) -> Callable[[ModuleType], pd.DataFrame]:
        return methodcaller(self.function, keywords.pop("study"), keywords.pop("files"), **keywords)


class _NewSamples(Task):
    study: Study
    matrix: list[UploadFile] = asked("Matrix", MATRIX, default=...)
    samples: UploadFile | None = asked("Sample sheet", f"{SHEET} It may be left out.")
    probes: UploadFile | None = asked("Probes", PROBES)
    scale: Scale | None = rarely("Scale", SCALE)
    assay: Assay = rarely("Assay", default="expression")


class Add(_NewSamples, function="add", action="Add samples"):
    """Store one sample or many, and score them with every current run. No earlier result moves."""

    refit: bool = asked("Then fit each analysis again", default=False)
    replace: bool = rarely("Replace samples whose names are in use", default=False)


class Predict(_NewSamples, function="predict", action="Score samples"):
    """Score other samples with the study's models, and store nothing."""

    analysis: Text | None = rarely("Only this analysis")
