"""What people and tools call the columns and rows of a study's files. All names are folded."""

import re
from collections.abc import Sequence

from regugraph_loaders.tables import fold

SYMBOL_COLUMNS = (
    "genesymbol", "genesymbols", "symbol", "hugosymbol", "hgncsymbol", "mgisymbol", "genesym",
    "prgenesymbol", "externalgenename", "ucscrefgenename", "ilmngene", "featurename", "genename",
    "genenames", "geneassignment", "gene", "genes", "identifier",
)  # fmt: skip
ACCESSION_COLUMNS = (
    "entrezgeneid", "entrezid", "entrez", "entrezgene", "geneid", "geneids", "prgeneid",
    "ensemblgeneid", "ensemblid", "ensembl", "ensemblgene",
)  # fmt: skip
PROBE_COLUMNS = (
    "ilmnid", "probeid", "probesetid", "probeset", "probe", "probename", "idref", "id", "targetid",
    "compositeelementref", "cpg", "name",
)  # fmt: skip
SAMPLE_COLUMNS = (
    "sample", "sampleid", "samplename", "samples", "sampleidentifier", "geoaccession", "gsm",
    "barcode", "run",
)  # fmt: skip
GROUP_COLUMNS = (
    "group", "condition", "class", "diagnosis", "diseasestate", "phenotype", "subtype", "disease",
)  # fmt: skip
PATIENT_COLUMNS = ("patient", "patientid", "individual", "subject", "subjectid", "donor", "donorid")
FOLD_CHANGE_COLUMNS = ("log2foldchange", "logfc", "log2fc", "avglog2fc", "logfoldchanges")

GENE_NAMING = frozenset({*SYMBOL_COLUMNS, *ACCESSION_COLUMNS, *PROBE_COLUMNS, "feature", "rowname"})
NAMING = GENE_NAMING | set(SAMPLE_COLUMNS)

_ABOUT_GENES = {
    "description", "genetitle", "chr", "chrom", "chromosome", "chromosomename", "seqnames",
    "strand", "position", "mapinfo", "genomiccoordinate", "eweight", "gweight", "index", "hgncid",
    "taxid", "basemean",
}  # fmt: skip
_MEASURE_OF_GENES = re.compile(
    r"(gene|transcript|tx|exon|exonic|cds|chrom|effective|eff)?"
    r"(start|end|stop|length|len|width)(position|pos|bp|kb)?"
    r"|(percentage)?(gene)?gc(content|percent)|unnamed\d+"
)
_ABOUT_SAMPLES = {
    *GROUP_COLUMNS, *PATIENT_COLUMNS, "age", "sex", "gender", "batch", "time", "event", "stage",
    "grade", "label", "status", "purity",
}  # fmt: skip
_SUMMARIES = {"total", "totals", "grandtotal", "sum", "mean", "average", "median", "sd", "variance"}
_P_VALUE = re.compile(r"detection|pval(ue)?$|^(padj|fdr|qvalue)$")
_OF_A_CONTRAST = {"t", "b", "f", "lr", "stat", "lfcse", "aveexpr", "logcpm"}
_COUNTER = re.compile(
    r"__|N_(unmapped|multimapping|noFeature|ambiguous)$"
    r"|(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)$"
)
_PROBE = re.compile(r"_[as]t$|^(cg\d{8}|ILMN_\d|A_\d\d_P)")


def is_annotation(name: str) -> bool:
    """Whether a column of this name holds no measurements, even if it holds numbers."""
    folded = fold(name)
    known = (NAMING, _ABOUT_GENES, _ABOUT_SAMPLES, _SUMMARIES)
    patterned = _P_VALUE.search(folded) or _MEASURE_OF_GENES.fullmatch(folded)
    return bool(patterned) or any(folded in names for names in known)


def annotation_columns(header: Sequence[str]) -> list[int]:
    """Beside a fold change, `t` and `B` are statistics; elsewhere they may be samples."""
    folded = [fold(name) for name in header]
    contrast = any(name in FOLD_CHANGE_COLUMNS for name in folded)
    statistics = {*FOLD_CHANGE_COLUMNS, *_OF_A_CONTRAST} if contrast else set()
    return [n for n, name in enumerate(folded) if name in statistics or is_annotation(name)]


def is_summary(identifier: str) -> bool:
    """Whether a row is a total, or one of HTSeq's and STAR's counts of unassigned reads."""
    return identifier.casefold() in _SUMMARIES or bool(_COUNTER.match(identifier))


def is_about_samples(identifier: str) -> bool:
    return identifier.casefold() in _ABOUT_SAMPLES


def is_probe(identifier: str) -> bool:
    return bool(_PROBE.search(identifier))
