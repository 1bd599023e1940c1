import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from regugraph_loaders.studies import prepare_study
from regugraph_loaders.studies.formats import gct, read_matrix
from regugraph_loaders.studies.probes import read_probes
from regugraph_messages import RegugraphError
from tests.studies import files
from tests.studies.files import GROUPS, SAMPLES, as_frame, log_matrix, tsv

M = log_matrix()
TOTALS = pd.concat([M, M.sum().to_frame("Total").T])
SAVED = {
    "csv": M.to_csv(),
    "decimal commas": M.to_csv(sep=";", decimal=","),
    "quoted decimal commas": M.to_csv(decimal=","),
    "R's write.table": M.to_csv(sep=" ", index_label=False, quoting=2),
    "R's write.csv": M.rename_axis("").to_csv(quoting=2),
    "samples in rows": tsv(M.T),
    "titles and gaps": "Table S1, final\n\n" + tsv(M).replace("\n", "\t\n\t\t\n") + "Our source\n",
    "padded details above": "Exported\t2021\t\t\t\t\t\n" + tsv(M),
    "a commented header": "#" + tsv(M),
    "running numbers": M.reset_index().to_csv(),
    "genes last": M.assign(gene=M.index).to_csv(index=False),
    "annotation": tsv(M.assign(Length=1500, Description="a, b", logFC=1.5, t=2.5)),
    "totals": tsv(TOTALS.assign(Mean=TOTALS.mean(axis=1))),
    "shuffled": tsv(M.iloc[::-1, ::-1]),
    "gct": files.gct(M),
}


def assert_is_the_matrix(cohort):
    pd.testing.assert_frame_equal(as_frame(cohort), M.astype("float32"), check_names=False)


@pytest.mark.parametrize("form", SAVED)
def test_a_matrix_is_the_same_however_it_is_saved(save, form):
    assert_is_the_matrix(prepare_study(save(SAVED[form])).cohort)


@pytest.mark.parametrize("frame", [M, M.reset_index(), M.T, M.astype(str)])
def test_frames_workbooks_and_parquet(tmp_path, frame):
    frame.to_excel(tmp_path / "m.xlsx")
    frame.to_parquet(tmp_path / "m.parquet")
    for source in (frame, tmp_path / "m.xlsx", tmp_path / "m.parquet"):
        assert_is_the_matrix(prepare_study(source).cohort)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_brings_its_sheet(tmp_path, layout):
    with anndata.settings.override(allow_write_nullable_strings=True):
        groups = pd.Categorical(GROUPS, pd.Index(["tumor", "normal"], object))
        obs = pd.DataFrame({"condition": groups, "age": range(6)}, pd.Index(SAMPLES, object))
        var = pd.DataFrame(index=pd.Index(files.GENES, object))
        anndata.AnnData(layout(M.T.to_numpy()), obs, var).write_h5ad(tmp_path / "m.h5ad")
    cohort = prepare_study(tmp_path / "m.h5ad").cohort
    assert_is_the_matrix(cohort)
    assert cohort.samples.to_dict("list") == {"group": GROUPS, "age": [0, 1, 2, 3, 4, 5]}


def test_h5ad_may_not_point_into_another_file(tmp_path, save):
    other = save(bytes(8), "other.bin")
    with h5py.File(tmp_path / "link.h5ad", "w") as file:
        file["X"] = h5py.ExternalLink(str(other), "/X")
    with h5py.File(tmp_path / "storage.h5ad", "w") as file:
        file.create_dataset("X", (2,), "f4", external=[(str(other), 0, 8)])
    for name in ("link.h5ad", "storage.h5ad"):
        with pytest.raises(RegugraphError, match='keeps "X" elsewhere'):
            read_matrix(tmp_path / name)


def test_groups_inside_the_matrix_are_its_sheet(save):
    header, body = tsv(M).split("\n", 1)
    below = f"{header}\ngroup\t" + "\t".join(GROUPS) + f"\n{body}"
    for text in (below, tsv(M.T.assign(group=GROUPS, age=50))):
        cohort = prepare_study(save(text)).cohort
        assert_is_the_matrix(cohort)
        assert cohort.samples["group"].tolist() == GROUPS


@pytest.mark.parametrize("corner", ["", "gene", "Transcript"])
def test_samples_and_genes_may_both_be_numbers(save, corner):
    matrix = log_matrix(["7157.0", "672", "4609"], ["1", "2", "3", "4"]).rename_axis(corner)
    cohort = prepare_study(save(matrix.to_csv())).cohort
    assert list(cohort.genes) == ["4609", "672", "7157"]
    assert list(cohort.samples.index) == ["1", "2", "3", "4"]


def test_genes_named_like_annotation_stay_genes(save):
    matrix = log_matrix(["GC", "PVALB", "T", "TP53"])
    assert list(prepare_study(save(tsv(matrix.T))).cohort.genes) == ["GC", "PVALB", "T", "TP53"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tsv(M)[:-20], 'the row of "TP53" has 5 cells'),
        (tsv(M, header=False), "no header"),
        (tsv(M, index=False), "no column of genes"),
        (tsv(M).replace("\tS6", ""), "one more cell"),
        (tsv(M).replace("S6", "S5"), "same name: S5"),
        (tsv(M).replace("S3", ""), "Column 4"),
        (tsv(M).replace(str(M.loc["MYC", "S2"]), "low"), 'row "MYC", column "S2", has "low"'),
        (tsv(M[:0]), "no rows of numbers"),
        (tsv(M[["S1"]]), "too few samples"),
        (tsv(M.melt(var_name="sample", ignore_index=False)), "Pivot it"),
        ("gene;A;B\nMYC;987;1.234\nJUN;12;450\n", "thousands point"),
        (files.gct(M).replace("11\t6", "12\t6"), "announces 12 rows"),
        (files.series_matrix(M, GROUPS)[:-30], "cut short"),
        (files.deseq2().to_csv(), "load contrast"),
    ],
    ids=range(14),
)
def test_a_faulty_matrix_is_refused_with_the_cause(save, text, cause):
    with pytest.raises(RegugraphError, match=cause):
        prepare_study(save(text))


@st.composite
def matrices(draw):
    genes = draw(st.lists(st.from_regex(r"[A-Z]{2}\d", fullmatch=True), min_size=1, unique=True))
    samples = [f"GSM{n}" for n in range(draw(st.integers(2, 5)))]
    value = st.floats(-1e6, 1e6, width=32)
    row = st.lists(value | st.just(np.nan), min_size=len(samples), max_size=len(samples))
    values = [draw(row) for _ in genes]
    values[-1][-1] = draw(value)
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


WRITERS = {
    "tsv": lambda matrix, _: tsv(matrix),
    "R": lambda matrix, _: matrix.to_csv(na_rep="NA", quoting=2, index_label=False),
    "gct": lambda matrix, _: files.gct(matrix),
    "series matrix": files.series_matrix,
    "family": files.soft_family,
    "gds": files.gds,
}


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=30)
@given(matrix=matrices())
def test_any_matrix_comes_back(tmp_path_factory, form, matrix):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    groups = GROUPS[1 : 1 + matrix.shape[1]]
    path.write_text(WRITERS[form](matrix, groups))
    read = read_matrix(path)
    assert (read.identifiers, read.samples) == (list(matrix.index), list(matrix.columns))
    np.testing.assert_array_equal(read.values, matrix.to_numpy("float32"))
    if form in ("series matrix", "family", "gds"):
        assert read.sheet["state"].tolist() == groups


@given(st.lists(st.sampled_from(["ALL", "AML", "x1"]), min_size=1), st.booleans())
def test_any_classes_come_back(tmp_path_factory, classes, numbered):
    names = list(dict.fromkeys(classes))
    labels = [str(names.index(name)) for name in classes] if numbered else classes
    path = tmp_path_factory.getbasetemp() / "any.cls"
    path.write_text(f"{len(classes)} {len(names)} 1\n#{' '.join(names)}\n{' '.join(labels)}")
    assert gct.read_cls(path) == classes


def test_numbered_classes_that_tools_read_differently_are_refused(save):
    with pytest.raises(RegugraphError, match="opposite ways"):
        gct.read_cls(save("3 2 1\n# ALL AML\n1 0 0\n"))


def htseq(counts):
    return tsv(counts, header=False) + "__no_feature\t99999\n"


def star(counts):
    columns = pd.DataFrame({"all": counts + 1, "forward": 1, "reverse": counts})
    return "N_unmapped\t9\t9\t9\nN_noFeature\t9\t9999999\t9\n" + tsv(columns, header=False)


def salmon(counts):
    return tsv(pd.DataFrame({"Length": 9, "TPM": 0.5, "NumReads": counts}).rename_axis("Name"))


def feature_counts(counts):
    place = {"Chr": "1;1", "Start": "5;9", "End": 20, "Strand": "+", "Length": 9}
    table = pd.DataFrame({**place, "bam/x.bam": counts}).rename_axis("Geneid")
    return '# Program:featureCounts; Command:"featureCounts" "-a"\n' + tsv(table)


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (htseq, "{}.htseq.counts.txt"),
        (star, "{}_ReadsPerGene.out.tab"),
        (salmon, "{}/quant.genes.sf"),
        (feature_counts, "{}_feature.out"),
    ],
)
def test_a_folder_of_one_file_a_sample(save, tmp_path, write, name):
    counts = files.count_matrix(50, 3)
    save("Counted in March", "README.txt")
    for seed, sample in enumerate(counts):
        save(write(counts[sample].sample(frac=1, random_state=seed)), name.format(sample))
    read = read_matrix(tmp_path)
    assert (read.identifiers, read.samples) == (list(counts.index), list(counts.columns))
    assert read.scale == "counts"
    np.testing.assert_array_equal(read.values, counts)


@pytest.mark.parametrize(
    "text",
    [
        "1_at\tTP53\n2_at\tA /// B\n3_at\t---\n",
        "Probe Set ID,Gene Title,Gene Symbol\n1_at,a title,TP53\n2_at,,B\n2_at,,A\n3_at,,NA\n",
        "ID\tgene_assignment\n1_at\tNM_1 // TP53 // p53, tumour\n2_at\tx // A // y /// x // B\n",
        files.platform_annotation({"1_at": "TP53", "2_at": "A///B", "3_at": ""}),
    ],
)
def test_probe_maps(save, text):
    assert read_probes(save(text)) == {"1_at": ("TP53",), "2_at": ("A", "B")}


def test_methylation_is_averaged_over_a_manifests_promoter_probes(save):
    manifest = save(
        "Illumina, Inc.\n[Heading]\nLoci Count ,4\n[Assay]\n"
        "IlmnID,Name,CHR,UCSC_RefGene_Name,UCSC_RefGene_Group\n"
        "cg1,cg1,1,TP53;TP53;WRAP53,TSS200;Body;1stExon\ncg2,cg2,1,TP53,TSS1500\n"
        "cg3,cg3,1,TP53,Body\ncg4,cg4,1,,\n[Controls]\n27630314,STAINING,Red\n"
    )
    betas = pd.DataFrame({"A": [0.2, 0.4, 0.9], "B": [0.1, np.nan, 0.9]}, ["cg1", "cg2", "cg3"])
    cohort = prepare_study(betas, probes=manifest, assay="methylation").cohort
    assert list(cohort.genes) == ["TP53", "WRAP53"]
    np.testing.assert_allclose(cohort.values, [[0.3, 0.1], [0.2, 0.1]], rtol=1e-6)
