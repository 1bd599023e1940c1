"""Real files. The counts are from before names are resolved, so `awk` gives them too."""

import pytest

from regugraph_loaders.alterations.screens import build_screens
from regugraph_loaders.alterations.sources import read_findings
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.identifiers.gene_table import read_gene_table, table_resolver
from regugraph_loaders.knowledge.genesets import read_gene_lists
from regugraph_loaders.knowledge.networks import read_network_source
from regugraph_messages import RegugraphError

E, P = "EXPRESSION", "PROMOTER_BINDING"


@pytest.mark.parametrize(
    ("file", "rows", "signed", "relation", "tf"),
    [
        ("knowledge/networks/collectri.csv.gz", 43_178, 43_178, E, True),
        ("knowledge/networks/dorothea_hs.csv.gz", 454_504, 454_504, E, True),
        ("knowledge/networks/trrust_rawdata.human.tsv", 9_396, 5_071, E, True),
        ("knowledge/networks/signor_transcriptional.tsv.gz", 3_808, 3_808, E, False),
        ("knowledge/networks/evex_expression_nichenet2018.tsv.gz", 12_851, 0, E, False),
        ("knowledge/networks/PathwayCommons9.All.hgnc.sif.gz", 122_785, 0, E, False),
        ("knowledge/networks/chea3_Literature_ChIP-seq.gmt.gz", 388_084, 0, P, True),
        ("formats/aracne/bcellaracne.adj.gz", 6_013, 0, E, False),
        ("formats/aracne/consensus_network_3col_.txt", 107_674, 0, E, False),
        ("formats/sif/galFiltered.sif", 108, 0, P, False),
    ],
)
def test_networks(shared, file, rows, signed, relation, tf):
    network = read_network_source(shared / file)
    edges = network.edges
    assert (len(edges), edges["sign"].count(), network.tf) == (rows, signed, tf)
    assert edges["relation"].unique().tolist() == [relation]


def test_famplex(shared):
    network = read_network_source(shared / "knowledge/networks/famplex_relations.csv")
    assert len(network.members) == 770
    assert network.members["NFkappaB"] == ["NFKB1", "NFKB2", "REL", "RELA", "RELB"]


@pytest.mark.parametrize(
    ("file", "sets", "members"),
    [
        ("knowledge/genesets/ReactomePathways.gmt.gz", 2_504, 121_184),
        ("knowledge/genesets/c2.cp.v2023.2.Hs.symbols.gmt.gz", 3_795, 165_068),
        ("knowledge/genesets/c2.cp.v3.0.symbols.rebuilt.gmt", 880, 39_962),
        ("knowledge/genesets/h.all.v7.0.symbols.gmt", 50, 7_322),
        ("knowledge/genesets/wikipathways-20220610-gmt-Homo_sapiens.gmt", 746, 30_871),
        ("knowledge/truth/chea3_TFpertGEOdn.gmt.gz", 946, 249_495),
        ("knowledge/truth/chea3_TFpertGEOup.gmt.gz", 946, 259_571),
        ("formats/gmt/h.all.v7.0.symbols.gmt", 50, 7_322),
        ("formats/gmx/lm_probes.gmx", 3, 2_743),
    ],
)
def test_gene_sets(shared, file, sets, members):
    lists = read_gene_lists(shared / file)
    assert (len(lists), sum(len(each.genes) for each in lists)) == (sets, members)


def test_hgnc(shared):
    genes = read_gene_table(shared / "knowledge/annotations/hgnc_complete_set.txt.gz")
    written = ["ARNTL", "ENSG00000141510.5", "7157.0", "02-Sep", "01-Mar", "NA", "HGNC:5"]
    assert len(genes) == 43_882
    resolved = table_resolver(genes).resolve(written).names
    assert resolved == ["BMAL1", "TP53", "TP53", "SEPTIN2", None, "NA", "A1BG"]


@pytest.mark.parametrize(
    ("folder", "counts"),
    [("cbioportal", [(21, 34), (788, 63)]), ("cbioportal_panel_study", [(240, 2_512), (240, 447)])],
)
def test_alterations(shared, folder, counts):
    screens = build_screens(read_findings([shared / "formats" / folder]), Resolver())
    assert [(len(screen.samples), len(screen.events)) for screen in screens] == counts


@pytest.mark.parametrize("read", [read_network_source, read_gene_lists])
@pytest.mark.parametrize(
    "file",
    [
        "knowledge/truth/nichenet_ligand_treatments.tsv.gz",
        "knowledge/annotations/GPL570_probe2symbol.tsv.gz",
        "formats/rnk/gsea_data.gsea_data.rnk",
        "formats/htseq/counts.tsv",
        "formats/counts_table/SRP029880.raw_counts.tsv",
    ],
)
def test_files_of_other_kinds_are_refused(shared, read, file):
    with pytest.raises(RegugraphError, match="does not look like"):
        read(shared / file)
