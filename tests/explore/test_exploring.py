import json

import networkx as nx
import pandas as pd
import pytest

import regugraph
from regugraph_messages import RegugraphError
from tests.small_study import NAME, TRUTH

CHAIN = pd.DataFrame(
    [
        ("ALPHA", "BETA", 1, "11;12"),
        ("BETA", "GAMMA", -1, "13"),
        ("GAMMA", "ALPHA", None, ""),
        ("GAMMA", "DELTA", 1, ""),
        ("OMEGA", "ALPHA", 1, ""),
        ("O'NEIL`", "OMEGA", 1, ""),
    ],
    columns=["source", "target", "weight", "pmids"],
)


@pytest.fixture
def chain(graph):
    regugraph.load_network(CHAIN, name="chain")


@pytest.mark.parametrize("depth", [1, 2, 9])
def test_walks_agree_with_networkx(chain, depth):
    network = nx.from_pandas_edgelist(CHAIN, create_using=nx.DiGraph)
    for direction, walked in (("down", network), ("up", network.reverse())):
        steps = nx.single_source_shortest_path_length(walked, "ALPHA", cutoff=depth - 1)
        expected = {(near, far, steps[near] + 1) for near in steps for far in walked[near]}
        ends = ["regulator", "target"] if direction == "down" else ["target", "regulator"]
        found = regugraph.neighbours("ALPHA", direction=direction, depth=depth)
        assert sorted(map(tuple, found[[*ends, "depth"]].values)) == sorted(expected)


def test_neighbours_give_sign_and_pmids(chain, cli):
    rows = json.loads(cli("neighbours", "alpha", "--format", "json").stdout)
    assert [(r["regulator"], r["target"], r["sign"], r["pmids"]) for r in rows] == [
        ("ALPHA", "BETA", 1, ["11", "12"]),
        ("GAMMA", "ALPHA", None, []),
        ("OMEGA", "ALPHA", 1, []),
    ]
    assert regugraph.neighbours("O'NEIL`")["target"].tolist() == ["OMEGA"]


def test_an_unknown_name_gets_suggestions(small, cli):
    result = cli("neighbours", "SIMR01")
    assert result.exit_code == 1
    assert "Did you mean" in result.stderr and "SIM-R01" in result.stderr


def test_a_study_adds_each_regulator_s_activity(small):
    driver = TRUTH.drivers["A"][0]
    scores = regugraph.show("regulators", NAME, regulator=driver).set_index("sample")["score"]
    found = regugraph.neighbours(driver, study=NAME).iloc[0]
    assert found["activity"] == pytest.approx(scores.mean())
    alone = regugraph.neighbours(driver, study=NAME, sample="T01").iloc[0]
    assert alone["activity"] == pytest.approx(scores["T01"])


def test_a_query_takes_parameters_and_returns_plain_values(chain, cli):
    text = """
    MATCH path = (a:Entity {name: $name})-[e:EXPRESSION]->()
    RETURN e.sign AS sign, a, e, path, $n + 1 AS next ORDER BY sign
    """
    result = cli("query", text, "--param", "name=GAMMA", "--param", "n=2", "--format", "json")
    first, second = json.loads(result.stdout)
    assert (first["sign"], second["sign"], first["next"]) == (1, None, 3)
    assert (first["a"]["name"], first["e"]["type"]) == ("GAMMA", "EXPRESSION")
    assert first["path"][2]["name"] == "DELTA"
    assert cli("query", "MATCH (n:Nothing) RETURN n", "--format", "json").stdout == "[]\n"


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Note)",
        "MATCH (n) CALL (n) { SET n.seen = true } RETURN 1",
        "CREATE INDEX notes FOR (n:Note) ON (n.text)",
        "LOAD CSV FROM 'file:///notes.csv' AS row RETURN row",
        "CALL dbms.listConfig()",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_a_query_only_reads(graph, text):
    with pytest.raises(RegugraphError, match="--write"):
        regugraph.query(text)


def test_write_allows_it_and_limits_are_errors(graph):
    regugraph.query("CREATE (:Note {text: $text})", {"text": "' DELETE"}, write=True)
    assert regugraph.query("CALL db.labels() YIELD label RETURN label")["label"].eq("Note").any()
    with pytest.raises(RegugraphError, match="more than 5 rows"):
        regugraph.query("UNWIND range(1, 6) AS n RETURN n", most_rows=5)
    with pytest.raises(RegugraphError, match="Invalid input"):
        regugraph.query("MATCH (n RETURN n")


def test_show_names_the_analysis_and_refuses_what_does_not_apply(small, cli):
    regugraph.subtype(NAME, k=2, method="published")
    assert 'Analysis "subtypes-published"' in cli("show", "subtypes", NAME).stderr
    assert regugraph.show("subtypes", NAME, analysis="subtypes")["subtype"].nunique() == 3
    assert "Leave out --sample" in cli("show", "pan", NAME, "--sample", "T01").stderr
    assert "Did you mean subtypes" in cli("show", "subtype", NAME).stderr
    assert "It has: small" in cli("show", "subtypes", "smal").stderr
    assert cli("show", "subtypes").exit_code == 2
