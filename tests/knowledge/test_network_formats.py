import gzip

import pandas as pd
import pytest

from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.knowledge.networks import read_network_source
from regugraph_loaders.knowledge.store_network import network_checksum, resolve_network
from regugraph_messages import RegugraphError

SIGNED = {("TP53", "MDM2", 1), ("TP53", "MYC", -1), ("MYC", "TF", 1)}
UNSIGNED = {(regulator, target, 0) for regulator, target, _ in SIGNED}


def edges_of(source, **options):
    """(regulator, target, sign), with 0 for no sign."""
    network = resolve_network(read_network_source(source, **options), Resolver(), "test")
    return set(network.edges[["regulator", "target", "sign"]].fillna(0).itertuples(False, None))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "source,target,weight\nTP53,MDM2,1\nTP53,MYC,-1\nMYC,TF,1\n"),
        ("a.csv", "My network\n\nTarget;Source;Weight\nMDM2;TP53;0,5\nMYC;TP53;-0,2\nTF;MYC;2\n"),
        ("a.csv", '"","tf","target","mor"\n1,TP53,MDM2,1\n2,TP53,MYC,-1\n3,MYC,TF,1\n'),
        ("a.csv", "from,to,source,effect\nTP53,MDM2,x,+\nTP53,MYC,x,-\nMYC,TF,x,+\n"),
        ("a.csv", "source,target,interaction\nTP53,MDM2,up\nTP53,MYC,inhibits\nMYC,TF,up\n"),
        ("a.csv", "Regulator,Target,tfmode,likelihood\nTP53,MDM2,.9,1\nTP53,MYC,-1,1\nMYC,TF,1,1"),
        ("a.tsv", "TP53\tMDM2\tActivation\t1\nTP53\tMYC\tRepression\t2\nMYC\tTF\tActivation\t3\n"),
        ("a.csv", "source,tf,target,sign\nTP53,yes,MDM2,1\nTP53,yes,MYC,-1\nMYC,no,TF,1\n"),
        ("a.txt", "TP53 MDM2 1\nTP53 MYC -1\nMYC TF 1\n"),
        ("a.sif", "TP53 activates MDM2\nTP53 inhibits MYC\nMYC activates TF\nMYC pp MAX\nJUN\n"),
        (
            "omnipath.csv",
            "source,target,source_genesymbol,target_genesymbol,is_stimulation,is_inhibition\n"
            "P1,P2,TP53,MDM2,True,False\nP1,P3,TP53,MYC,0,1\nP3,P4,MYC,TF,1,0\n",
        ),
        (
            "signor.csv",
            "ENTITYA,TYPEA,ENTITYB,TYPEB,EFFECT,MECHANISM\n"
            "TP53,protein,MDM2,protein,up-regulates quantity,transcriptional regulation\n"
            "TP53,protein,MYC,protein,down-regulates quantity,transcriptional regulation\n"
            "MYC,protein,TF,protein,up-regulates,transcriptional regulation\n"
            "MYC,protein,Growth,phenotype,up-regulates,transcriptional regulation\n"
            "ATM,protein,TP53,protein,up-regulates activity,phosphorylation\n",
        ),
    ],
)
def test_signed_layouts(write, name, text):
    assert edges_of(write(name, text)) == SIGNED


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "TP53,MDM2\nTP53,MYC\nMYC,TF\n"),
        ("a.csv", "source,target,weight\nTP53,MDM2,0.3\nTP53,MYC,12\nMYC,TF,1\n"),
        ("a.csv", "Regulator,Target,MI,pvalue\nTP53,MDM2,0.3,0\nTP53,MYC,0.1,0\nMYC,TF,1,0\n"),
        ("a.csv", "source,target,sign\nTP53,MDM2,0\nTP53,MYC,NA\nMYC,TF,\n"),
        ("a.adj", "> MI threshold 0\nTP53\tMDM2\t0.9\tMYC\t0.2\nMYC\tTF\t0.4\n"),
        ("a.txt", "TP53\tMDM2\t0.9\tMYC\t0.2\nMYC\tTF\t0.4\n"),
        ("a.txt", "TP53\tcontrols-expression-of\tMDM2\tMYC\nMYC\tcontrols-expression-of\tTF\n"),
        ("a.gmt", "TP53_exp1\tna\tMDM2\nTP53_exp2\tna\tMDM2\tMYC\nMYC(+)\tna\tTF\n"),
        ("a.gmt", "TP53_1_CHIPSEQ\tMDM2\tMYC\nMYC_2_CHIPSEQ\tTF\n"),
    ],
)
def test_unsigned_layouts(write, name, text):
    assert edges_of(write(name, text)) == UNSIGNED


def test_a_dataframe_a_workbook_and_a_packed_file_are_one_network(tmp_path):
    frame = pd.DataFrame(sorted(SIGNED), columns=["source", "target", "weight"])
    frame[::-1].to_excel(tmp_path / "a.xlsx", index=False)
    (tmp_path / "a.gz").write_bytes(gzip.compress(frame.to_csv(sep="\t").encode("utf-16")))
    sources = [frame, tmp_path / "a.xlsx", tmp_path / "a.gz"]
    assert edges_of(frame) == SIGNED
    assert len({network_checksum(read_network_source(source)) for source in sources}) == 1


def test_rows_of_one_pair_merge_and_a_conflict_has_no_sign(write):
    rows = "A\tB\tActivation\t1\nA\tB\tUnknown\t2\nA\tC\tActivation\t3\nA\tC\tRepression\t4\n"
    assert edges_of(write("a.tsv", rows)) == {("A", "B", 1), ("A", "C", 0)}


def test_a_pmid_with_thousands_separators_is_one(write):
    path = write("a.tsv", "source\ttarget\tpmid\nA\tB\t22,909,821\nA\tC\t11111,22222\n")
    assert read_network_source(path).edges["pmids"].tolist() == ["22909821", "11111,22222"]


@pytest.mark.parametrize(
    ("levels", "targets"), [(None, "ABCDE"), ("AB", "AB"), ("a, c", "AC"), ("A-C", "ABC")]
)
def test_confidence_levels(write, levels, targets):
    rows = "".join(f"TP53,{level},{level},1\n" for level in "ABCDE")
    edges = edges_of(write("a.csv", f"tf,confidence,target,mor\n{rows}"), confidence=levels)
    assert {target for _, target, _ in edges} == set(targets)


def test_relations_come_from_the_file_unless_given(write):
    path = write("a.csv", "source,target,relation\nA,B,Expression\nA,C,PromoterBinding\n")
    assert list(read_network_source(path).edges["relation"]) == ["EXPRESSION", "PROMOTER_BINDING"]
    given = read_network_source(path, relation="promoter-binding")
    assert set(given.edges["relation"]) == {"PROMOTER_BINDING"}


@pytest.mark.parametrize(
    ("name", "header", "tf"),
    [("a.csv", "source", False), ("a.csv", "TF", True), ("CollecTRI.csv", "source", True)],
)
def test_regulators_are_transcription_factors_only_where_it_is_said(write, name, header, tf):
    assert read_network_source(write(name, f"{header},target,weight,PMID\nA,B,1,2\n")).tf is tf


FAMPLEX = "HGNC,FOS,isa,FPLX,FOSF\nHGNC,FOSB,isa,FPLX,FOSF\nFPLX,FOSF,partof,FPLX,AP1\n"


def test_famplex_is_flattened(write):
    network = read_network_source(write("relations.csv", FAMPLEX + "HGNC,JUN,partof,FPLX,AP1\n"))
    assert network.members == {"FOSF": ["FOS", "FOSB"], "AP1": ["FOS", "FOSB", "JUN"]}
    assert network.kinds == {"FOSF": "Family", "AP1": "Complex"}


def node(local_id, name, kind="Protein"):
    attributes = f'<attr name="NodeType" value="{kind}"/><attr name="Name" value="{name}"/>'
    return f'<node local_id="{local_id}">{attributes}</node>'


def control(source, target, kind, more=""):
    links = f'<link type="in" ref="{source}"/><link type="out" ref="{target}"/>'
    return f'<control>{links}<attr name="ControlType" value="{kind}"/>{more}</control>'


def resnet(nodes, controls):
    return f"<resnet><nodes>{nodes}</nodes><controls>{controls}</controls></resnet>"


def test_rnef(write):
    evidence = (
        '<attr name="Effect" value="negative"/><attr name="PMID" value="11"/>'
        '<attr name="TextRef" value="info:pmid/12#abs:3"/>'
    )
    first = resnet(
        node("N1", "TP53") + node("N2", "MYC") + node("N3", "cancer", "Disease"),
        control("N1", "N2", "Expression", evidence)
        + control("N1", "N2", "Binding")
        + control("N3", "N2", "Expression"),
    )
    second = resnet(
        node("N1", "NF-kB", "FunctionalClass") + node("N2", "IL6"),
        control("N1", "N2", "PromoterBinding"),
    )
    network = read_network_source(write("a.rnef", f"<batch>{first}{second}</batch>"))
    assert network.edges.fillna(0).to_numpy().tolist() == [
        ["TP53", "MYC", "EXPRESSION", -1, "11;12"],
        ["NF-kB", "IL6", "PROMOTER_BINDING", 0, ""],
    ]
    assert network.kinds == {"NF-kB": "Family"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "", "does not look like a network"),
        ("a.csv", "source,target\n", "has no edge"),
        ("a.csv", "source,target\nTP53,\n", "names both a regulator and a gene"),
        ("a.csv", "gene1,gene2\nTP53,MYC\n", "starts with gene1, gene2"),
        ("a.rnk", "TP53\t2.5\nMYC\t-1.25\n", "does not look like a network"),
        ("a.csv", "source,target,sign\nA,B,perhaps\n", '"perhaps"'),
        ("a.csv", "source,target,interaction\nA,B,binding\n", "regulation of expression"),
        ("a.sif", "A\tpp\tB\n", "only: pp"),
        ("a.gmt", "HALLMARK_A\tna\tMYC\nHALLMARK_B\tna\tJUN\n", "load genesets"),
        ("a.csv", FAMPLEX + "FPLX,AP1,isa,FPLX,FOSF\n", "inside itself"),
        ("a.rnef", "<batch><resnet>", "not well-formed"),
        ("a.xml", "<graphml/>", "not RNEF"),
        ("a.rnef", resnet("", control("N1", "N2", "Expression")), "does not hold"),
        ("a.rnef", "<a>" * 100, "limit of 32"),
        ("a.rnef", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
    ],
)
def test_refusals_name_the_cause(write, name, text, cause):
    with pytest.raises(RegugraphError, match=cause):
        edges_of(write(name, text))


@pytest.mark.parametrize(("header", "cause"), [("confidence", "from A to E"), ("x", "no confid")])
def test_a_confidence_that_cannot_apply_is_refused(write, header, cause):
    with pytest.raises(RegugraphError, match=cause):
        edges_of(write("a.csv", f"tf,target,{header}\nA,B,A\n"), confidence="high")
