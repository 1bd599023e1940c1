import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.identifiers.gene_table import read_gene_table, table_resolver
from regugraph_loaders.identifiers.naming import name_genes
from regugraph_messages import RegugraphError

HUMAN = ["TP53", "MYC", "MDM2", "CDKN1A"]


def among_symbols(resolver, identifier):
    return resolver.resolve([identifier, *HUMAN]).names[0]


@pytest.mark.parametrize(
    ("identifier", "name"),
    [
        (" TP53 ", "TP53"),
        ("tp53", "TP53"),
        ("P53", "TP53"),
        ("ARNTL", "BMAL1"),  # an old symbol outranks CDKN1A's alias
        ("MYC", "MYC"),  # a symbol outranks MDM2's alias
        ("SHARED", "SHARED"),
        ("ENSG00000141510.17", "TP53"),
        ("ENSG00000000001.2", "ENSG00000000001"),
        ("7157", "TP53"),
        ("7157.0", "TP53"),
        (7157.0, "TP53"),
        ("TP53|7157", "TP53"),
        ("?|7157", "TP53"),
        ("SHARED (406)", "BMAL1"),
        ("HLA.A", "HLA-A"),
        ("TP53 /// p53", "TP53"),
        ("TP53 /// LOC1", "TP53"),
        ("TP53 /// MYC", None),
        ("NA", "NA"),
        ("---", None),
        (None, None),
        (float("nan"), None),
        ("LOC1", "LOC1"),
        *((date, "SEPTIN2") for date in ("2-Sep", "02-sep", "Sep-02", "2021-09-02", "44441")),
        ("2021-09-02 00:00:00", "SEPTIN2"),
        ("3/3/2020", "MARCHF3"),
        ("1-Mar", None),
        ("3/9/2020", None),
    ],
)
def test_an_identifier_resolves(resolver, identifier, name):
    assert among_symbols(resolver, identifier) == name


@pytest.mark.parametrize(
    ("identifier", "name"),
    [("ARNTL", "ARNTL"), ("tp53", "tp53"), ("7157.0", "7157"), ("2-Sep", "SEPT2"), ("1-Mar", None)],
)
def test_with_no_table_names_match_as_written(identifier, name):
    assert among_symbols(Resolver(), identifier) == name


def test_among_entrez_ids_a_number_is_no_date(resolver):
    assert resolver.resolve(["44441", "7157", "4609"]).names == ["44441", "TP53", "MYC"]


def test_a_repeated_na_is_a_missing_value(resolver):
    assert resolver.resolve(["NA", "NA", "MYC"]).names == [None, None, "MYC"]


def test_mouse_symbols_are_not_upper_cased(resolver, said):
    resolution = resolver.resolve(["Myc", "Mdm2", "Trp53", "2-Sep"])
    resolution.report("mouse.tsv")
    assert resolution.names == ["Myc", "Mdm2", "Trp53", "Sept2"]
    assert "mouse genes" in said()
    assert resolver.resolve(["Myc|17869", "Mdm2|17246"]).names == ["Myc", "Mdm2"]


def test_nor_are_human_symbols_lower_cased():
    table = pd.DataFrame({"symbol": ["Myc", "Mdm2", "Trp53"], "entrez": [17869, 17246, 22059]})
    mouse = table_resolver(read_gene_table(table))
    assert mouse.resolve(HUMAN).names == HUMAN
    assert mouse.resolve(["22059"]).names == ["Trp53"]


def test_the_account_names_every_outcome(resolver, said):
    resolver.resolve(["TP53", "7157", "ARNTL", "LOC1", "1-Mar", "2-Sep", ""]).report("m.tsv")
    for part in (
        "7 identifiers gave 4 genes",
        "1 mapped from ids",
        "old symbols or aliases (ARNTL)",
        "repaired from spreadsheet dates (2-Sep)",
        "kept as written (LOC1)",
        "1 dropped for naming no gene",
        "1 merged",
        "1-Mar (MARC1 or MARCH1)",
    ):
        assert part in said()


@pytest.mark.parametrize(
    "text",
    [
        "#tax_id\tGeneID\tSymbol\tSynonyms\tdbXrefs\n"
        "9606\t7157\tTP53\tLFS1|P53\tMIM:1|HGNC:HGNC:11998|Ensembl:ENSG00000141510\n",
        "Gene stable ID,Gene name,Gene Synonym,NCBI gene (formerly Entrezgene) ID\n"
        "ENSG00000141510,TP53,LFS1,7157\nENSG00000141510,TP53,P53,7157\nENSG00000000001,,,\n",
        "Approved symbol\tStatus\tAlias symbols\tNCBI Gene ID\tEnsembl gene ID\n"
        "TP53\tApproved\tLFS1, P53\t7157.0\tENSG00000141510\nP53\tSymbol Withdrawn\t\t\t\n",
    ],
    ids=["NCBI", "BioMart", "HGNC custom"],
)
def test_gene_tables_of_other_makers(write, text):
    resolver = table_resolver(read_gene_table(write("genes.txt", text)))
    assert set(resolver.lookup) == {"TP53", "LFS1", "P53", "7157", "ENSG00000141510"}
    assert set(resolver.lookup.values()) == {"TP53"}


def test_a_table_without_identifiers_is_refused(write):
    with pytest.raises(RegugraphError, match="does not look like a gene table"):
        read_gene_table(write("genes.csv", "symbol,score\nTP53,1\n"))


@pytest.mark.parametrize(
    ("study", "network", "kept", "synonyms"),
    [
        ([], ["ARNTL"], {"BMAL1": "ARNTL"}, {}),
        (["BMAL1"], ["ARNTL"], {}, {"ARNTL": "BMAL1"}),
        (["ARNTL"], ["BMAL1"], {"BMAL1": "ARNTL"}, {"BMAL1": "ARNTL"}),
        ([], ["406"], {}, {"406": "BMAL1"}),
        (["406"], ["406"], {"BMAL1": "406"}, {}),
        ([], ["Myc", "Mdm2"], {}, {}),
    ],
)
def test_the_names_that_a_later_table_keeps(resolver, study, network, kept, synonyms):
    naming = name_genes(resolver, [study], [network])
    assert (naming.kept, naming.synonyms) == (kept, synonyms)


IDENTIFIERS = st.lists(
    st.text(max_size=12)
    | st.sampled_from([*HUMAN, "Myc", "p53", "1-Mar", "2-Sep", "NA", "7157.0", "A /// B", "44441"])
)
SMALL = Resolver({"TP53": "TP53", "P53": "TP53", "7157": "TP53", "MYC": "MYC"}, "human")


@given(IDENTIFIERS)
def test_every_identifier_is_accounted_for_in_any_order(identifiers):
    resolution = SMALL.resolve(identifiers)
    assert sum(map(len, resolution.outcomes.values())) == len(identifiers)
    assert SMALL.resolve(identifiers[::-1]).names == resolution.names[::-1]
    assert "" not in resolution.names
