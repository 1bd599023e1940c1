"""Real files, as their tools and archives wrote them."""

import pytest

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.studies import prepare_samples, prepare_study
from regugraph_loaders.studies.contrasts import read_contrast
from regugraph_loaders.studies.formats import read_matrix
from regugraph_loaders.studies.sheets import read_sheet
from regugraph_messages import RegugraphError

MAPS = "../knowledge/annotations"
CHIP = "chip/Human_AFFY_HG_U95_MSigDB_7_0_final.chip.gz"
HTSEQ = "htseq/Count.genes.HTseq.232902658_R1_trimmed.star1pass.10MMAligned.sortedByCoord.out.txt"
NOT_LOG = {
    "all_yeoh": "linear", "breast_gse183947": "linear", "crc_kim_fpkm": "linear",
    "prostate_gds2545": "linear", "prostate_singh": "linear", "prostate_singh_test": "linear",
    "sarcoma_nakayama": "linear", "crc_tcga_cms": "counts", "platelets_best_counts": "counts",
}  # fmt: skip


@pytest.fixture(autouse=True)
def among_the_formats(shared, monkeypatch):
    monkeypatch.chdir(shared / "formats")


def test_every_cohort_loads_on_its_scale_and_takes_its_own_samples_again(shared):
    matrices = sorted(shared.glob("cohorts/*/expression.tsv.gz"))
    assert len(matrices) >= 21
    for matrix in matrices:
        study = prepare_study(matrix, samples=matrix.with_name("samples.tsv"))
        assert study.preparation.settings.scale == NOT_LOG.get(matrix.parent.name, "log")
        assert len(study.cohort.samples) == len(read_sheet(matrix.with_name("samples.tsv")).table)
        again = prepare_samples(study.preparation, matrix)
        assert again.values.tobytes() == study.cohort.values.tobytes()


@pytest.mark.parametrize(
    ("matrix", "options", "shape", "groups"),
    [
        (
            "gct/Leukemia_hgu95av2.gct",
            {"samples": "cls/Leukemia.cls", "probes": CHIP},
            (8150, 48),
            2,
        ),
        ("gct/test_l1000.gct", {"group_column": "pert_type"}, (978, 377), 3),
        ("gds_soft/GDS507.soft.gz", {"probes": "gpl_annot/GPL97.annot.gz"}, (8411, 17), 2),
        ("soft_family/GSE19161_family.soft.gz", {"control": "censored"}, (614, 61), 2),
        ("soft_family/soft_ex_family.txt", {}, (18, 3), 0),
        (
            "series_matrix/GSE19161_series_matrix.txt.gz",
            {"probes": "soft_family/GSE19161_family.soft.gz", "group_column": "event indicator"},
            (614, 61),
            2,
        ),
        (
            "series_matrix/GSE42872_series_matrix.txt.gz",
            {"probes": f"{MAPS}/GPL6244_probe2symbol.tsv.gz"},
            (18837, 6),
            0,
        ),
        (
            "../cohorts/platelets_best_counts/expression.tsv.gz",
            {"samples": "series_matrix/GSE68086_series_matrix.txt", "group_column": "cancer type"},
            (9633, 285),
            7,
        ),
        (
            "../cohorts/kirp_methyl27k_only/methylation.tsv.gz",
            {"probes": f"{MAPS}/GPL8490_datMiniAnnotation27k.csv.gz", "assay": "methylation"},
            (13952, 21),
            0,
        ),
        ("counts_table/SRP029880.raw_counts.tsv", {}, (19079, 10), 0),
        ("featurecounts/all_features.out", {}, (100, 6), 0),
        ("xlsx/gene_expression.xlsx", {}, (461, 48), 0),
        ("cbioportal", {}, (6, 526), 5),
        ("cbioportal/data_expression_median_Zscores.txt", {}, (5, 526), 0),
    ],
)
def test_studies(matrix, options, shape, groups):
    cohort = prepare_study(matrix, **options).cohort
    assert (cohort.values.shape, cohort.samples["group"].nunique()) == (shape, groups)


def test_one_platform_of_a_family():
    assert (
        len(prepare_study(read_matrix("soft_family/GSE6344.soft.gz", "gpl97")).cohort.samples) == 20
    )


@pytest.mark.parametrize(
    ("path", "rows"),
    [
        (HTSEQ, 57773),
        ("htseq/counts.tsv", 49768),
        ("star/ERR458837_subsamp_1ReadsPerGene.out.tab", 57773),
        ("featurecounts/WT__1_S1_feature.out", 198),
    ],
)
def test_single_samples(path, rows):
    assert read_matrix(path).values.shape == (rows, 1)


@pytest.mark.parametrize(
    ("path", "rows"),
    [
        ("cls/C1OE.cls", 6),
        ("cls/ES_NT.cls", 18),
        ("cls/Supplementary_Table7_TCGA_OV_RNAseq_classes.cls", 296),
        ("cbioportal/data_clinical_patients.txt", 845),
        ("cbioportal_panel_study/data_clinical_sample.txt", 240),
        ("series_matrix/GSE52778_series_matrix.txt", 16),
    ],
)
def test_sheets(path, rows):
    assert len(read_sheet(path).table) == rows


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("series_matrix/GSE99709_series_matrix.txt.gz", "GSE99709_Stat3RNA-Seq-counts.csv.gz"),
        ("series_matrix/GSE52778_series_matrix.txt", "supplementary files"),
        ("series_matrix/GSE68086_series_matrix.txt", "supplementary files"),
        ("series_matrix/GSE42872_series_matrix.txt.gz", "--probes GPL6244"),
        ("soft_family/GSE105845_family.soft", "supplementary files"),
        ("soft_family/GSE6344.soft.gz", "--platform"),
        ("salmon/quant.sf.gz", "transcripts"),
        ("h5ad/GSE225158_BU_OUD_Striatum_refined_all_SeuratObj_N22.h5ad", "single cells"),
        ("htseq", "one annotation"),
        ("cbioportal_panel_study", "no expression"),
        ("cbioportal_panel_study/data_cna.txt", "calls, not expression"),
        ("cbioportal/data_cna_discrete.txt", "load alterations"),
        ("cbioportal/data_mutations_extended.maf", "load alterations"),
    ],
)
def test_what_is_no_study_is_refused(path, cause):
    with pytest.raises(RegugraphError, match=cause):
        prepare_study(path)


def test_contrasts():
    limma = read_contrast("de_results/deg.csv", None, Resolver())
    assert (len(limma), limma["CD36"]) == (18837, pytest.approx(79.72134))
    for path, cause in {
        "de_results/Significant_DEGs_Annotated.csv": "significant genes",
        "rnk/gsea_data.gsea_data.rnk": "between -0.12 and 0.12",
        "de_results/r_test_res.csv": "10 genes",
    }.items():
        with pytest.raises(RegugraphError, match=cause):
            read_contrast(path, None, Resolver())
