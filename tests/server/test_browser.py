import re
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import regugraph
from regugraph.analytics.simulation import CASE, CONTROL, simulate
from regugraph_messages import RegugraphError

STUDY = 'R&D #1 + 5% "été" \\u0022 $class'  # Each of these could cut a link or a query short.
RED, BLUE, ORANGE, GREY = "#b2182b", "#2166ac", "#e08214", "#9aa1ac"


@pytest.fixture(scope="module")
def truth(module_graph):
    truth = simulate()
    regugraph.load_network(truth.network, name="network")
    regugraph.load_genesets(truth.genesets, name="sets")
    regugraph.load_study(STUDY, truth.expression, samples=truth.sheet, control=CONTROL)
    regugraph.subtype(STUDY, k=3)
    regugraph.pathways(STUDY, case=CASE, control=CONTROL)
    return truth


@pytest.fixture
def page(server, chromium):
    if not server.browser_url:
        pytest.skip("only the local server has a styled Browser")
    with chromium.new_page() as page:
        page.set_default_timeout(120_000)
        yield page


def drawn(page, selector, script):
    return page.locator(f"svg.neod3viz {selector}").evaluate_all(f"all => all.map({script})")


def test_browser_logs_in_and_draws_the_pan_as_the_graph_has_it(truth, page, server, cli):
    outside = []  # Caught here and never sent, had the page's own policy let them through.
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: outside.append(route))
    result = cli("browse", STUDY, "--no-open")
    assert server.password not in result.output
    [password_file] = re.findall(r"password in (.+), then", result.stderr, re.DOTALL)
    page.goto(result.stdout.strip())
    page.get_by_test_id("password").fill(Path(password_file).read_text())
    page.get_by_test_id("connect").click()
    page.get_by_text("node.Up").first.wait_for()
    page.get_by_test_id("editor-Run").click()

    stored = "MATCH (n:PanNode {class: $class}) RETURN n.name, n.direction, n.size"
    nodes = regugraph.query(stored, {"class": CASE}).set_index("n.name")
    expect(page.locator("g.node")).to_have_count(len(nodes), timeout=120_000)
    circles = drawn(
        page,
        "g.node",
        """node => {
            const circle = node.querySelector("circle.b-outline");
            return [node.__data__.propertyMap.name, circle.getAttribute("fill"),
                    Number(circle.getAttribute("r")), node.textContent];
        }""",
    )
    colours = {name: colour for name, colour, _, _ in circles}
    assert colours == nodes["n.direction"].map({"up": RED, "down": BLUE}).to_dict()
    assert [colours[name] for name in truth.pathways] == [RED, BLUE] * 4
    radii = [radius for name, _, radius, _ in sorted(circles, key=lambda c: nodes["n.size"][c[0]])]
    assert radii == sorted(radii)
    assert len(set(radii)) == 3
    assert {caption.strip() for *_, caption in circles} == set(nodes.index)

    edges = regugraph.show("pan", STUDY).query("`class` == @CASE")
    strokes = Counter(drawn(page, "path.b-outline", "path => path.getAttribute('fill')"))
    assert strokes == Counter(edges["exclusive"].map({True: ORANGE, False: GREY}))
    assert strokes.keys() == {ORANGE, GREY}
    assert outside == []


def answer(graph, link):
    """What the query in a link returns."""
    [query] = parse_qs(urlsplit(link).query)["arg"]
    with graph.session("READ") as session:
        return session.run(query).graph()


def test_the_other_class_has_its_own_pan(truth, module_graph):
    nodes = answer(module_graph, regugraph.browse(STUDY, class_=CONTROL.upper())).nodes
    assert {node["class"] for node in nodes} == {CONTROL}
    assert ["Down" in node.labels for node in nodes if node["name"] == truth.pathways[0]] == [True]


def test_a_neighbourhood_has_the_networks_edges(truth, module_graph):
    edges = answer(module_graph, regugraph.browse(regulator="sim-r01")).relationships
    found = {(edge.start_node["name"], edge.end_node["name"], edge["sign"]) for edge in edges}
    assert len(found) == 15
    assert found <= set(truth.network.query("source == 'SIM-R01'").itertuples(index=False))


def test_clusters_have_their_own_members(truth, module_graph):
    edges = answer(module_graph, regugraph.browse(STUDY, clusters=True)).relationships
    found = {(edge.end_node["name"], edge.start_node["name"]) for edge in edges}
    members = regugraph.show("clusters", STUDY)[["cluster", "regulator"]]
    assert found <= set(members.itertuples(index=False))
    assert members["cluster"].mode()[0] in dict(found)


def test_a_picture_that_does_not_exist_is_explained(truth):
    with pytest.raises(RegugraphError, match=r'no class "sick"\. It has: healthy, tumour'):
        regugraph.browse(STUDY, class_="sick")
    with pytest.raises(RegugraphError, match="Choose one picture"):
        regugraph.browse(STUDY, clusters=True, regulator="SIM-R01")
    with pytest.raises(RegugraphError, match="Name a study"):
        regugraph.browse()


def test_another_server_gets_a_link_without_its_password(truth, server, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", server.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    link = regugraph.browse(STUDY)
    assert urlsplit(link).port == 7474
    assert server.password not in link


def test_exported_files_run_and_never_replace_edited_ones(truth, module_graph, cli, tmp_path):
    assert cli("browse", "--export", tmp_path).exit_code == 0
    values = {"study": STUDY, "class": CASE, "assay": "expression", "regulator": "SIM-R01"}
    with module_graph.session("READ") as session:
        runs = session.run((tmp_path / "analyses.cypher").read_text()).data()
        analyses = {run["kind"]: run["analysis"] for run in runs}
        for name, kind in [("pan", "pathways"), ("clusters", "subtypes"), ("neighbourhood", "")]:
            query = (tmp_path / f"{name}.cypher").read_text()
            assert session.run(query, values, analysis=analyses.get(kind)).graph().relationships
    (tmp_path / "regugraph.grass").write_text("my own")
    assert cli("browse", "--export", tmp_path).exit_code == 1
    assert (tmp_path / "regugraph.grass").read_text() == "my own"
