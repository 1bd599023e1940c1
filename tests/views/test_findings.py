"""What the report says when there is little to say, or reason to be careful."""

import html
import re

import numpy as np
import pandas as pd
import pytest

import regugraph
from regugraph.analytics.simulation import CASE, CONTROL, simulate
from regugraph.views.report import render_report
from regugraph.views.snapshots import with_snapshot


@pytest.fixture(scope="module")
def truth(module_graph):
    truth = simulate(patients_each=8, controls=8)
    regugraph.load_network(truth.network, name="network")
    regugraph.load_genesets(truth.genesets, name="sets")
    return truth


def words(study):
    page = re.sub(r"<(style|title)>.*?</\1>", "", render_report(study), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def test_a_study_with_no_analysis_names_the_commands_to_run(truth):
    regugraph.load_study("my study", truth.expression)
    text = words("my study")
    assert "regugraph subtype 'my study'" in text
    assert "regugraph pathways 'my study' --case GROUP --control GROUP" in text


def test_noise_has_no_clear_subtypes_and_no_pathway(truth, tmp_path):
    noise = truth.expression * 0 + np.random.default_rng(0).normal(8, 1, truth.expression.shape)
    regugraph.load_study("noise", noise, samples=truth.sheet, control=CONTROL)
    regugraph.subtype("noise")
    regugraph.pathways("noise", case=CASE, control=CONTROL)
    text = words("noise")
    assert "No clear subtypes among the 24 patients." in text
    assert "No pathway passed for tumour against healthy in expression." in text
    assert "Not resampled." in text and "regugraph validate noise" in text
    files = regugraph.export("noise", tmp_path, formats=["tsv", "graphml"])["file"]
    assert str(tmp_path / "tumour-vs-healthy" / "pan.tsv") in set(files)


def test_late_samples_and_a_comparison_of_subtypes_are_flagged(truth):
    late = truth.sheet["sample"][:7]
    regugraph.load_study("late", truth.expression.drop(columns=late), samples=truth.sheet[7:])
    regugraph.subtype("late", k=2)
    regugraph.pathways("late", case="S1", control="rest", top=5)
    regugraph.subtype("late", k=3)
    regugraph.add("late", truth.expression[late])
    text = words("late")
    assert "A refit is due: 7 samples added since the fit" in text
    assert "7 patients added since the fit" in text and text.count("Added after the fit.") == 7
    assert "This comparison is descriptive." in text and "These are earlier subtypes." in text
    assert "Not cross-validated" not in text


def test_known_groups_get_their_trees_rivals_and_discriminating_clusters(truth):
    sheet = truth.sheet.assign(group=truth.sheet["planted"].fillna(CONTROL), time=1, event="maybe")
    regugraph.load_study("known", truth.expression, samples=sheet, control=CONTROL)
    regugraph.subtype("known", k=3)
    regugraph.validate("known", repeats=2)
    regugraph.subtype("known", by_group=True, method="published")
    text = words("known")
    assert "Agreement with the known groups is 1.00" in text
    assert "By regulator activity" in text and "By gene expression" in text
    assert "Clusters that tell groups apart" in text
    assert re.search(r"Survival was not compared\. .{0,60} has maybe", text)


def test_a_ready_contrast_has_its_regulators(truth, tmp_path):
    kind = truth.sheet.set_index("sample")["planted"] == "A"
    change = truth.expression.loc[:, kind].mean(axis=1) - truth.expression.mean(axis=1)
    regugraph.load_contrast("ready", pd.DataFrame({"gene": change.index, "logFC": change.array}))
    leaders = re.search(r"Most up: (\S+), (\S+), (\S+),", words("ready")).groups()
    assert sorted(leaders) == truth.drivers["A"]
    regugraph.export("ready", tmp_path)
    assert (tmp_path / "regulators" / "contrast-regulators.svg").exists()


def test_a_view_starts_again_when_the_study_changes_under_it(truth):
    regugraph.load_study("busy", truth.expression)
    regugraph.subtype("busy", k=2)
    seen = []

    def view(snapshot):
        seen.append(snapshot.analyses[0].subtypes)
        if len(seen) == 1:
            regugraph.subtype("busy", k=3)
        return len(seen[-1])

    assert with_snapshot("busy", view) == 3
    assert len(seen[0]) == 2
