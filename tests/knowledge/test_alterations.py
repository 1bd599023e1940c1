import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.workflows.alterations import annotate
from regugraph_cypher.studies import find_study
from regugraph_loaders.alterations.screens import build_screens, of_samples
from regugraph_loaders.alterations.sources import read_findings
from regugraph_loaders.identifiers import Resolver
from regugraph_messages import RegugraphError

SAMPLES = ["s1", "s2", "s3", "s4"]
MUTATIONS = """\
#version 2.4
Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tHGVSp_Short
TP53\tMissense_Mutation\ts1\tp.R175H
TP53\tSplice_Site\ts1\t
TP53\tSilent\ts2\tp.P72=
ARNTL\tNonsense_Mutation\ts2\tp.Q10*
TP53\tMissense_Mutation\tstranger\tp.R273H
"""
COPY_NUMBERS = (
    "Hugo_Symbol\tEntrez_Gene_Id\ts1\ts2\ts3\nTP53\t7157\t-2\t-1\t0\nMYC\t4609\t2\tNA\t1\n"
)
PANELS = {
    "data_gene_panel_matrix.txt": "SAMPLE_ID\tmutations\ns1\tsmall\ns2\tlarge\ns3\tsmall\n",
    "data_gene_panel_small.txt": "stable_id: small\ngene_list: TP53\tMYC\n",
    "data_gene_panel_large.txt": "stable_id: large\ngene_list:\tTP53\tMYC\tARNTL\tMDM2\n",
}


@pytest.fixture
def shown(graph):
    """Loads a study, and gives a function that annotates rows as `show` would."""
    values = np.random.default_rng(0).normal(8, 1, (200, len(SAMPLES)))
    matrix = pd.DataFrame(values, [f"GENE{number}" for number in range(200)], SAMPLES)
    regugraph.load_study("cohort", matrix)

    def shown(regulators, samples=None):
        table = pd.DataFrame({"regulator": regulators, **({"sample": samples} if samples else {})})
        return annotate(graph, find_study(graph, "cohort"), table)

    return shown


@pytest.fixture
def folder(write):
    for name, text in PANELS.items():
        write(f"study/{name}", text)
    write("study/data_cna.txt", COPY_NUMBERS)
    return write("study/data_mutations.txt", MUTATIONS).parent


def test_own_samples_on_panels(shown, folder, cli, gene_table):
    assert list(shown(["TP53"]).columns) == ["regulator"]
    assert cli("load", "alterations", "cohort", folder).exit_code == 0
    table = shown(["TP53", "MYC", "ARNTL", "JUN"])
    assert table["altered"].tolist() == pytest.approx([1 / 3, 1 / 2, 1, np.nan], nan_ok=True)
    assert table["profiled"].tolist() == [3, 2, 1, 0]
    assert table["frequency"].tolist() == [
        "mutation 1/3; deep deletion 1/3",
        "mutation 0/3; amplification 1/2",
        "mutation 1/1",
        "not profiled",
    ]
    assert shown("TP53", SAMPLES)["alterations"].tolist() == [
        "Splice_Site; p.R175H; deep deletion",
        "none",
        "none",
        "not profiled",
    ]
    assert shown("MYC", ["s2"])["alterations"].item() == "none (copy number not profiled)"
    regugraph.load_genes(gene_table)
    assert shown("BMAL1", ["s1", "s2"])["alterations"].tolist() == [
        "not profiled",
        "p.Q10* (copy number not profiled)",
    ]
    owned = regugraph.query("MATCH (a:Alterations) RETURN COUNT { (a)-[:OF]->(:Sample) } AS n")
    assert owned["n"].tolist() == [1] * 6


def test_without_panels_only_genes_with_a_finding_were_profiled(shown, write, said):
    regugraph.load_network(pd.DataFrame({"source": ["AP1"], "target": ["GENE1"]}), name="net")
    path = write("calls.maf", MUTATIONS)
    regugraph.load_alterations("cohort", path)
    assert "Nothing says which genes were sequenced" in said()
    assert shown(["TP53", "JUN"], "s2")["alterations"].tolist() == ["none", "not profiled"]
    assert not regugraph.load_alterations("cohort", path)["changed"].item()
    with pytest.raises(RegugraphError, match="--replace"):
        regugraph.load_alterations("cohort", path, whole_exome=True)
    regugraph.load_alterations("cohort", path, whole_exome=True, replace=True)
    table = shown(["JUN", "JUN", "AP1"], ["s2", "s3", "s2"])
    assert table["alterations"].fillna("no gene").tolist() == ["none", "not profiled", "no gene"]
    assert len(regugraph.query("MATCH (a:Alterations) RETURN a.sample")) == 2


def test_a_reference_cohort_gives_frequencies_only(shown, shared):
    folder = shared / "formats/cbioportal_panel_study"
    with pytest.raises(RegugraphError, match="--reference"):
        regugraph.load_alterations("cohort", folder)
    regugraph.load_alterations("cohort", folder / "data_mutations.txt", reference=True)
    maf = pd.read_csv(folder / "data_mutations.txt", sep="\t").query("Hugo_Symbol == 'KRAS'")
    table = shown(["KRAS", "SP1"], "s1")
    assert "alterations" not in table
    assert table["reference_altered"][0] == maf["Tumor_Sample_Barcode"].nunique() / 240
    assert table["reference_frequency"][1] == "not profiled"


def screens_of(*sources):
    return build_screens(read_findings(sources), Resolver())


def test_a_zero_off_the_panel_is_not_a_call(write):
    sheet = write("samples.txt", "SAMPLE_ID\tGENE_PANEL\ns1\tA\ns2\tB\ns3\tA\n")
    calls = write("cna.txt", "Hugo_Symbol\ts1\ts2\ts3\nMYC\t2\t0\t0\n")
    [screen] = screens_of(calls, sheet)
    assert screen.covered.ravel().tolist() == [True, False, True]


def test_sequenced_samples_without_a_mutation_count(write):
    cases = write("cases.txt", "stable_id: x_sequenced\ncase_list_ids: s1\ts5\n")
    [screen] = screens_of(write("a.maf", "#sequenced_samples: s6\n" + MUTATIONS), cases)
    assert screen.samples.tolist() == ["s1", "s2", "s5", "s6", "stranger"]


def test_long_and_wide_copy_numbers_agree(write):
    wide = pd.read_csv(write("cna.txt", COPY_NUMBERS), sep="\t", index_col=[0, 1])
    long = wide.rename_axis(columns="Sample_Id").stack().rename("Value").reset_index()
    [first], [second] = screens_of(wide.reset_index()), screens_of(long)
    assert first.checksum() == second.checksum()


def test_samples_match_across_tcga_aliquots_and_r_s_spelling():
    barcodes = ["TCGA-AA-0001-01A-11D", "TCGA-AA-0002-01", "TCGA-AA-0003-01", "1-a"]
    [screen] = screens_of(pd.DataFrame({"Hugo_Symbol": "MYC", "Tumor_Sample_Barcode": barcodes}))
    samples = ["TCGA.AA.0001.01A.11R", "TCGA-AA-0002-11", "X1.a"]
    samples += ["TCGA-AA-0003-01A", "TCGA-AA-0003-01B"]
    assert of_samples(screen, samples).samples.tolist() == ["TCGA.AA.0001.01A.11R", "X1.a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hugo_Symbol\ts1\nMYC\t0.37\n", "not log ratios"),
        ("Hugo_Symbol\ts1\ts1\nMYC\t0\t2\n", "two columns for s1"),
        ("Hugo_Symbol\tSample_Id\tValue\nMYC\ts1\t2\n", "lists no gene as unchanged"),
        ("Hugo_Symbol\tTumor_Sample_Barcode\nMYC\t\n", "each with a Tumor_Sample_Barcode"),
        ("stable_id: small\ngene_list: TP53\n", "Give a mutation file"),
        ("a\tb\n1\t2\n", "is none of"),
    ],
)
def test_refusals_name_the_cause(write, text, cause):
    with pytest.raises(RegugraphError, match=cause):
        screens_of(write("a.txt", text))
