"""Drawing, which needs no database."""

from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, dendrogram, linkage
from scipy.spatial.distance import squareform

from regugraph.analytics.subtypes.dendrograms import tree_nodes
from regugraph.views.figures.dendrograms import read_tree
from regugraph.views.figures.neighbourhood import neighbourhood
from regugraph.views.files import file_name, unused
from regugraph.views.pages import environment
from regugraph.views.svg import inline

LEAVES = list("abcdefghijkl")
TREE = linkage(np.random.default_rng(0).normal(size=(len(LEAVES), 3)), "ward")
EDGES = pd.DataFrame(
    [
        ("down", 1, "TP53", "MDM2", 1, ["1", "2"]),
        ("down", 1, "TP53", "MDM2", -1, ["2", "3"]),
        ("down", 1, "TP53", "$a$<b>", -1, []),
        ("up", 1, "MYC", "TP53", None, ["4"]),
        ("down", 2, "MDM2", "FAR", 1, []),
    ],
    columns=["direction", "depth", "regulator", "target", "sign", "pmids"],
).astype({"sign": "Int8"})


def test_a_whole_tree_is_drawn_as_scipy_draws_it():
    tree, oracle = read_tree(tree_nodes(TREE, LEAVES), LEAVES), dendrogram(TREE, no_plot=True)
    assert tree.leaves == [LEAVES[leaf] for leaf in oracle["leaves"]]
    theirs = np.stack([(np.array(oracle["icoord"]) - 5) / 10, oracle["dcoord"]], axis=2)
    assert np.allclose(sorted(tree.joins), sorted(theirs.tolist()))


def test_a_part_of_a_tree_joins_its_leaves_at_their_own_heights():
    kept = [0, 3, 4, 7, 11]
    tree = read_tree(tree_nodes(TREE, LEAVES), [LEAVES[leaf] for leaf in kept], start=5)
    heights = squareform(cophenet(TREE))[np.ix_(kept, kept)]
    assert np.allclose(sorted(join[1][1] for join in tree.joins), np.unique(heights)[1:])
    assert {x for join in tree.joins for x, height in join if height == 0} == {5, 6, 7, 8, 9}


def test_each_direct_neighbour_links_to_its_own_address():
    svg = ElementTree.fromstring(inline(neighbourhood(EDGES, lambda name: f"/at?name={name}")))
    assert {link.get("href"): link.findtext("title") for link in svg.iter("a")} == {
        "/at?name=MDM2": "MDM2: sign unknown; 3 papers",
        "/at?name=$a$<b>": "$a$<b>: represses; 0 papers",
        "/at?name=MYC": "MYC: sign unknown; 1 paper",
    }
    assert "$a$<b>" in [text.text for text in svg.iter("text")]


def test_threads_draw_alike_and_leave_the_users_settings_alone():
    expected = inline(neighbourhood(EDGES))
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(lambda _: inline(neighbourhood(EDGES)), range(4))) == {expected}
        assert matplotlib.rcParams["font.size"] == 30


def test_a_table_escapes_rounds_and_says_what_it_leaves_out():
    frame = pd.DataFrame({"<name>": ["<i>", None, "c"], "q": [0.123456, 2.5e-12, 1.0]})
    template = environment().from_string('{% from "macros.html" import table %}{{ table(t, 2) }}')
    page = template.render(t=frame)
    assert "<i>" not in page and "<name>" not in page
    assert ">0.123<" in page and ">2.5e-12<" in page and "The first 2 of 3 rows" in page


@pytest.mark.parametrize(
    ("name", "expected"),
    [("../../etc", "etc"), ("a/b: c?", "a_b_c"), ("..", "unnamed"), ("été+", "été+")],
)
def test_a_file_name_stays_in_its_folder(name, expected):
    assert file_name(name) == expected


def test_names_that_a_disk_would_confuse_get_files_of_their_own():
    taken = set()
    assert [unused(file_name(name), taken) for name in ("A/b", "a?B")] == ["A_b", "a_B-2"]
