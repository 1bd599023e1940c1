import io
import json
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import regugraph
from regugraph.views.figures.colours import DIRECTIONS
from regugraph.views.workbooks import as_workbook
from regugraph_messages import RegugraphError


@pytest.fixture(scope="module")
def folder(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports") / "all"
    regugraph.export(study, folder)
    return folder


def test_every_table_is_there_as_show_gives_it(folder, study, cli):
    listed = regugraph.tables()
    for kind, name in (("subtypes", "subtypes"), ("pathways", "contrast")):
        tables = set(listed["table"][listed["kind"] == kind])
        assert {path.stem for path in (folder / name).glob("*.tsv")} == tables
        assert set(openpyxl.load_workbook(folder / name / "tables.xlsx").sheetnames) == tables
    shown = cli("show", "rules", study, "--format", "tsv").stdout
    assert (folder / "contrast" / "rules.tsv").read_text(encoding="utf-8") == shown
    assert list(folder.parent.iterdir()) == [folder]  # though the analysis is named "../contrast"


def test_no_cell_of_a_workbook_is_a_formula_or_a_link(folder, study, names):
    sheet = openpyxl.load_workbook(folder / "contrast" / "tables.xlsx")["predictions"]
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert names.control in {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    stored = pd.read_excel(folder / "contrast" / "tables.xlsx", "predictions", engine="openpyxl")
    assert np.allclose(stored["probability"], regugraph.show("predictions", study)["probability"])


def test_a_workbook_keeps_array_formulas_as_text_and_the_cells_after_an_overlong_one():
    table = pd.DataFrame({"name": ["{=1+1}"], "genes": [["GENE"] * 10_000], "score": [1.5]})
    book = openpyxl.load_workbook(io.BytesIO(as_workbook({"sets": table})))
    name, genes, score = book["sets"][2]
    assert (name.value, name.data_type, genes.value[-1], score.value) == ("{=1+1}", "s", "…", 1.5)


def test_a_pan_is_the_same_in_the_table_in_networkx_and_in_both_files(folder, study, names):
    table = regugraph.show("pan", study, assay="methylation")
    table = table[table["class"] == names.control]
    [graphml] = (folder / "contrast").glob("pan-methylation-*SUM*.graphml")
    cytoscape = json.loads(graphml.with_suffix(".cyjs").read_text())
    for graph in (
        regugraph.pan(study, names.control, assay="methylation"),
        nx.read_graphml(graphml),
        nx.cytoscape_graph(cytoscape),
    ):
        assert graph.number_of_edges() == len(table) > 0
        for edge in table.itertuples():
            found = graph.edges[edge.source, edge.target]
            assert (found["weight"], found["exclusive"]) == (edge.weight, edge.exclusive)
        assert graph.nodes[names.pathway]["direction"] == "up"  # the case's expression is up


def test_each_regulator_hangs_from_its_cluster(folder, study):
    table = regugraph.show("clusters", study)
    written = nx.read_graphml(folder / "subtypes" / "clusters.graphml")
    for graph in (written, regugraph.cluster_network(study)):
        homes = {r: [graph.nodes[home]["name"] for home in graph[r]] for r in table["regulator"]}
        assert homes == {row.regulator: [row.cluster] for row in table.itertuples()}
        assert nx.number_of_selfloops(graph) == 0


def test_both_pans_have_one_layout_and_true_sizes_widths_and_colours(study, names):
    figure = regugraph.figure("pan", study)
    assert isinstance(figure, Figure)
    hubs, edges = (regugraph.show(what, study, assay="expression") for what in ("hubs", "pan"))
    places, areas, widths = [], [], []
    for axes, name in zip(figure.axes, (names.case, names.control), strict=False):
        *chords, dots = (marks for marks in axes.collections if isinstance(marks, PathCollection))
        order = [hint.text.split("\n")[0] for hint in figure.hints[dots.get_gid()][0]]
        nodes = hubs[hubs["class"] == name].set_index("pathway").loc[order]
        colours = nodes["direction"].map(DIRECTIONS).tolist()
        assert list(map(to_hex, dots.get_facecolors())) == colours
        places.append(dict(zip(order, dots.get_offsets().tolist(), strict=True)))
        areas.extend(dots.get_sizes() / nodes["size"])
        drawn = np.sort(np.concatenate([marks.get_linewidths() for marks in chords]))
        widths.extend(drawn / np.sort(edges["weight"][edges["class"] == name]))
    assert places[0] == places[1]
    assert np.allclose(areas, areas[0]) and np.allclose(widths, widths[0])


def test_the_heatmap_has_each_patients_own_activities_under_their_name(study):
    figure = regugraph.figure("cluster-activities", study)
    [axes] = (axes for axes in figure.axes if axes.get_label() == "cells")
    hints, _ = figure.hints[axes.collections[0].get_gid()]
    samples, subtypes = zip(*(hint.text.split(" · ")[:2] for hint in hints), strict=True)
    table = regugraph.show("activities", study).dropna(subset="subtype")
    matrix = table.pivot(index="sample", columns="cluster", values="activity")
    clusters = [text.get_text() for text in axes.get_yticklabels()]
    expected = ((matrix - matrix.mean()) / matrix.std()).loc["T03", clusters]
    assert np.allclose(axes.images[0].get_array()[:, samples.index("T03")], expected)
    assert list(subtypes) == sorted(subtypes)


def test_figures_are_valid_files_of_each_kind(folder, study):
    assert len([ElementTree.parse(path) for path in folder.glob("*/*.svg")]) == 16
    figure = regugraph.figure("survival", study)
    assert figure.as_bytes("pdf").startswith(b"%PDF")
    assert figure.as_bytes("png").startswith(b"\x89PNG")


def test_a_figure_that_the_analysis_lacks_names_those_that_it_has(study):
    with pytest.raises(RegugraphError, match=r"It has: cluster-activities, .*survival"):
        regugraph.figure("group-dendrograms", study)


def test_exporting_again_changes_nothing_and_never_overwrites_an_edit(folder, study, cli):
    again = ("export", study, "--output", folder, "--analysis", "subtypes")
    assert cli(*again).exit_code == 0

    edited, removed = folder / "subtypes" / "groups.tsv", folder / "subtypes" / "summary.tsv"
    original = edited.read_bytes()
    edited.write_text("my notes")
    removed.unlink()
    refused = cli(*again, "--format", "tsv")
    assert refused.exit_code == 1 and "groups.tsv" in refused.stderr
    assert edited.read_text() == "my notes" and not removed.exists()

    assert str(removed) in cli(*again, "--format", "TSV", "--replace").stdout.splitlines()
    assert edited.read_bytes() == original
