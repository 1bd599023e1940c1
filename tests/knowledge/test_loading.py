import json

import pandas as pd
import pytest

import regugraph
from regugraph_cypher import knowledge
from regugraph_cypher.keys import entity_key
from regugraph_cypher.knowledge import COLLECTION, NETWORK, read_genesets, read_loads
from regugraph_cypher.publishing import publishing
from regugraph_loaders.identifiers import require_known_genes, stored_resolver
from regugraph_loaders.knowledge import store_network
from regugraph_loaders.knowledge.loads import retire_load, tidy_knowledge
from regugraph_messages import RegugraphError


def load(name, *rows, **options):
    columns = ["source", "target", "sign", "pmids"][: len(rows[0])]
    return regugraph.load_network(pd.DataFrame(rows, columns=columns), name=name, **options)


def load_sets(name, sets, **options):
    rows = [(each, gene) for each, genes in sets.items() for gene in genes]
    table = pd.DataFrame(rows, columns=["set", "gene"])
    return regugraph.load_genesets(table, name=name, **options)


def edges(graph, *names, **options):
    table, _ = knowledge.read_network(graph, names, **options)
    return list(table.fillna(0).itertuples(False, None))


def values(cypher):
    return regugraph.query(cypher).to_numpy().tolist()


def everything():
    """Each node's key and labels, and each edge."""
    return values(
        "MATCH (a:Regugraph) OPTIONAL MATCH (a)-[e]->(b) WITH * WHERE NOT a:Format "
        "RETURN a.key, labels(a), a.tf, type(e), b.key ORDER BY a.key, b.key, type(e)"
    )


def remove(graph, label, name):
    with publishing(graph) as change:
        retire_load(change, label, read_loads(graph, label)[name])


def test_the_graph_has_the_documented_shape(graph, cli, gene_table, write):
    rows = "source,target,weight,PMID\np53,4193,1,CollecTRI:22;3\nAP1,it's `x`,,\n"
    assert cli("load", "genes", gene_table).exit_code == 0
    result = cli("load", "network", write("mine.csv", rows), "--tf", "--format", "json")
    assert json.loads(result.stdout)[0]["edges"] == 2
    assert "1 mapped from ids" in result.stderr
    assert cli("load", "genesets", write("sets.gmt", "=SUM(A1)\tna\t7157\n")).exit_code == 0
    assert values(
        "MATCH (a:Entity)-[e:EXPRESSION]->(b:Gene) RETURN a.name, a:Complex, a.tf, b.name, "
        "e.network, coalesce(e.sign, 0), e.pmids ORDER BY a.name"
    ) == [
        ["AP1", True, True, "it's `x`", "mine", 0, []],
        ["TP53", False, True, "MDM2", "mine", 1, ["3", "22"]],
    ]
    assert values(
        "MATCH (g:Gene)-[:IN_SET]->(s:GeneSet) RETURN g.name, g.entrez, s.name, s.collection"
    ) == [["TP53", "7157", "=SUM(A1)", "sets"]]


def test_the_same_again_changes_nothing_and_something_else_needs_replace(graph, gene_table):
    def load_all(**options):
        return [
            regugraph.load_genes(gene_table, **options),
            load("net", ("TP53", "MYC", 1), ("TP53", "JUN", 1), **options),
            load_sets("sets", {"A": ["MYC", "JUN"]}, **options),
        ]

    load_all()
    before = everything()
    assert not any(each["changed"].item() for each in load_all() + load_all(replace=True))
    for other in (
        lambda: regugraph.load_genes(pd.DataFrame({"symbol": ["JUN"], "entrez": [3725]})),
        lambda: load("NET", ("TP53", "MYC", -1), ("TP53", "JUN", 1)),
        lambda: load_sets("sets", {"A": ["MYC"]}),
    ):
        with pytest.raises(RegugraphError, match="--replace"):
            other()
    assert everything() == before


def test_replacing_leaves_nothing_of_the_old(graph):
    load("net", ("A", "B", 1), ("C", "D", 1), tf=True)
    load("net", ("A", "E", -1), replace=True)
    load_sets("sets", {"S": ["F"]})
    load_sets("sets", {"T": ["E"]}, replace=True)
    assert edges(graph) == [("A", "E", -1)]
    assert read_genesets(graph)[0] == {"T": ["E"]}
    assert values("MATCH (e:Entity|GeneSet) RETURN e.name, e.tf IS NULL ORDER BY e.name") == [
        [name, True] for name in "AET"
    ]
    remove(graph, NETWORK, "net")
    remove(graph, COLLECTION, "sets")
    assert everything() == []


def test_a_run_keeps_what_it_needs_until_it_goes(graph):
    load("net", ("A", "B", 1))
    load_sets("sets", {"S": ["C"], "T": ["D"]})
    inputs = json.dumps(knowledge.read_network(graph)[1])
    with publishing(graph) as change:
        run = change.nodes("Run", [{"inputs": inputs}])
        result = change.nodes("PathwayResult", [{}])
        change.edges("OF", result, [read_genesets(graph)[1]["S"]])
    remove(graph, NETWORK, "net")
    remove(graph, COLLECTION, "sets")
    assert values("MATCH (e:Entity) RETURN e.name ORDER BY e.name") == [["A"], ["C"]]
    assert values("MATCH (s:GeneSet) RETURN s.name, s.collection") == [["S", "sets (former)"]]
    with publishing(graph) as change:
        change.retire(run + result)
        tidy_knowledge(change)
    assert everything() == []


def test_a_load_that_fails_half_way_leaves_the_graph_as_it_was(graph, monkeypatch):
    load("net", ("A", "B", 1))
    before = everything()

    def fail_after_one(steps, *_):
        yield steps[0]
        assert edges(graph) == [("A", "B", 1)]
        raise OSError("the disk is full")

    monkeypatch.setattr(store_network, "EDGES_A_STEP", 2)
    monkeypatch.setattr(store_network, "track", fail_after_one)
    with pytest.raises(OSError, match="full"):
        load("net", ("A", "B", -1), ("A", "C", 1), ("B", "A", 1), replace=True, tf=True)
    assert everything() == before


def test_a_pair_counts_once_across_networks(graph):
    load("one", ("A", "B", 1, "1"), ("A", "C", 1, ""), ("A", "D", None, "5"), tf=True)
    load("two", ("A", "B", -1, "2"), ("A", "C", None, ""), relation="promoter-binding")
    assert edges(graph, "one", "two") == [("A", "B", 0), ("A", "C", 1), ("A", "D", 0)]
    pairs = pd.DataFrame({"regulator": "A", "target": ["C", "B"]})
    assert knowledge.read_pmids(graph, ["one", "two", "gone"], pairs).tolist() == [[], ["1", "2"]]
    assert knowledge.read_tf(graph, "AB") == {"A": True, "B": None}
    with pytest.raises(RegugraphError, match="More than one network is loaded: one, two"):
        edges(graph)
    remove(graph, NETWORK, "one")
    assert edges(graph) == [("A", "B", -1), ("A", "C", 0)]
    assert knowledge.read_tf(graph, "A") == {"A": None}


def test_collections_may_share_a_name(graph):
    load_sets("one", {"S": ["A"], "T": ["B"]})
    load_sets("two", {"S": ["C"], "T": ["B"]})
    sets = read_genesets(graph, ["two", "one"])[0]
    assert sets == {"S (one)": ["A"], "S (two)": ["C"], "T": ["B"]}


def test_the_demo_is_in_no_one_s_way(graph):
    load("demo", ("SIM-TF1", "SIM-G1", 1), demo=True)
    require_known_genes(graph, ["TP53"], "mine")
    with pytest.raises(RegugraphError, match="No network is loaded"):
        edges(graph)
    load("net", ("A", "B", 1))
    assert edges(graph) == [("A", "B", 1)]
    assert edges(graph, demo=True) == [("SIM-TF1", "SIM-G1", 1)]
    with pytest.raises(RegugraphError, match="is yours"):
        load("net", ("SIM-TF1", "SIM-G1", 1), demo=True, replace=True)


def test_families_become_seeds(graph, write):
    load("net", ("FOS", "X", 1, "7"), ("JUN", "X", -1, "8"), ("JUN", "Y", 1, ""))
    groups = {"AP": ["FOS", "JUN", "ATF2"], "APX": ["FOS", "JUN"], "Y": ["JUN", "JUNB"]}
    rows = (f"HGNC,{gene},isa,FPLX,{name}\n" for name, genes in groups.items() for gene in genes)
    regugraph.load_network(write("famplex.csv", "".join(rows)))
    own = [("FOS", "X", 1), ("JUN", "X", -1), ("JUN", "Y", 1)]
    assert edges(graph) == [("AP", "X", 0), ("AP", "Y", 1), *own]
    assert edges(graph, "net") == own
    pairs = pd.DataFrame({"regulator": ["AP"], "target": ["X"]})
    assert knowledge.read_pmids(graph, ["net", "famplex"], pairs).tolist() == [["7", "8"]]
    assert values("MATCH (:Gene {name: 'JUNB'})-[:PART_OF]->(f:Family) RETURN f.name") == [
        ["Y (family)"]
    ]


def test_a_later_gene_table_renames_nothing(graph, gene_table):
    load(
        "net",
        ("ARNTL", "MYC", 1),
        (
            "p53",
            "MYC",
            1,
        ),
        ("TP53", "MDM2", 1),
    )
    load_sets("sets", {"S": ["406", "4609"]})
    regugraph.load_genes(gene_table)
    assert stored_resolver(graph).resolve(["BMAL1", "406", "p53"]).names == [
        "ARNTL",
        "ARNTL",
        "TP53",
    ]
    assert values("MATCH (g:Gene {symbol: 'BMAL1'}) RETURN g.key, g.entrez") == [
        [entity_key("ARNTL"), "406"]
    ]
    assert edges(graph) == [("ARNTL", "MYC", 1), ("TP53", "MDM2", 1), ("TP53", "MYC", 1)]
    assert read_genesets(graph)[0] == {"S": ["ARNTL", "MYC"]}
    assert not load_sets("sets", {"S": ["406", "4609"]})["changed"].item()
    assert load_sets("sets", {"S": ["406", "4609"]}, replace=True)["changed"].item()
    assert values("MATCH (g:Gene {name: '406'}) RETURN g") == []


def test_sets_of_ids_from_before_the_table_know_a_later_study(graph, gene_table):
    load_sets("sets", {"S": ["406", "4609"]})
    with pytest.raises(RegugraphError, match="load genes hgnc"):
        require_known_genes(graph, ["BMAL1", "MYC"], "m.tsv")
    regugraph.load_genes(gene_table)
    require_known_genes(graph, ["BMAL1", "MYC"], "m.tsv")
    assert read_genesets(graph)[0] == {"S": ["BMAL1", "MYC"]}


def test_a_newer_gene_table_keeps_the_names_in_use(graph, gene_table):
    regugraph.load_genes(gene_table)
    load("net", ("TP53", "MYC", 1))
    newer = pd.DataFrame({"symbol": ["TP53X", "JUN"], "prev_symbol": ["TP53", ""]})
    regugraph.load_genes(newer, replace=True)
    assert stored_resolver(graph).name_of("TP53X") == "TP53"
    assert values("MATCH (g:Gene) RETURN g.name, coalesce(g.symbol, '') ORDER BY g.name") == [
        ["JUN", "JUN"],
        ["MYC", ""],
        ["TP53", "TP53X"],
    ]


def test_mouse_genes_need_a_mouse_network(graph, gene_table):
    mouse = ["Trp53", "Myc", "Mdm2"]
    regugraph.load_genes(gene_table)
    load("human", ("TP53", "MYC", 1), ("TP53", "MDM2", 1))
    genes = stored_resolver(graph).resolve(mouse).names
    with pytest.raises(RegugraphError, match="look like mouse symbols"):
        require_known_genes(graph, genes, "m.tsv")
    load("mouse", ("Trp53", "Myc", 1), ("Trp53", "Mdm2", 1))
    require_known_genes(graph, genes, "m.tsv")
    assert edges(graph, "mouse") == [("Trp53", "Mdm2", 1), ("Trp53", "Myc", 1)]


def test_someone_else_s_genes_are_left_alone(graph, gene_table):
    with graph.session("WRITE") as session:
        session.run("CREATE (:Gene:Entity {name: 'TP53', symbol: 'theirs'})").consume()
    load("net", ("TP53", "MYC", 1))
    regugraph.load_genes(gene_table)
    regugraph.load_genes(pd.DataFrame({"symbol": ["JUN"], "entrez": [1]}), replace=True)
    remove(graph, NETWORK, "net")
    assert values("MATCH (g:Gene&!Regugraph) RETURN g.symbol, COUNT { (g)--() }") == [["theirs", 0]]
