import threading
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from regugraph_cypher import models, runs, studies
from regugraph_cypher.graph import Graph
from regugraph_cypher.locks import study_lock
from regugraph_cypher.publishing import consistently, publishing
from regugraph_messages import RegugraphError, UnavailableError


def ask(graph, text, **parameters):
    with graph.session("WRITE") as session:
        return session.run(text, parameters).value()


def stage_small_study(change, name="small"):
    study = studies.stage_study(change, name, "normal")
    genes = pd.Index(["A", "B", "C"])
    assay = studies.stage_assay(change, study, "expression", genes)
    sheet = pd.DataFrame({"group": ["tumour", None], "age": [np.nan, 61]}, index=["s2", "s1"])
    values = np.array([[1, 4], [2, np.nan], [3, 6]], np.float32)
    studies.stage_cohort(change, study, assay, studies.Cohort("expression", genes, sheet, values))
    return study


def stage_run(change, study, analysis="subtypes"):
    return runs.stage_run(
        change, study, analysis=analysis, kind="subtypes", method="robust",
        settings={"k": 2, "group": None, "network": ["a"]}, inputs={"network:a": "00"},
    )  # fmt: skip


def test_a_change_is_unseen_until_it_is_published(graph):
    with publishing(graph) as change:
        study = stage_small_study(change)
        assert ask(graph, "MATCH (n:Study|Sample|Profile|Assay) RETURN n.key") == []
    cohort = studies.read_cohort(graph, study)
    assert cohort.samples.index.tolist() == ["s1", "s2"]
    assert cohort.samples.loc["s1", "age"] == 61
    np.testing.assert_array_equal(cohort.values, [[4, 1], [np.nan, 2], [6, 3]])


def test_a_failed_change_leaves_nothing(graph):
    with pytest.raises(ZeroDivisionError), publishing(graph) as change:
        stage_small_study(change)
        raise ZeroDivisionError
    assert ask(graph, "MATCH (n) RETURN n.key") == []


def test_the_next_writer_sweeps_up_after_an_interrupted_one(graph):
    with pytest.raises(KeyboardInterrupt), publishing(graph) as change:
        stage_small_study(change, "interrupted")
        raise KeyboardInterrupt
    assert ask(graph, "MATCH (n:Unpublished) RETURN count(n)") == [6]
    with publishing(graph) as change:
        stage_small_study(change)
    assert ask(graph, "MATCH (n:Unpublished) RETURN count(n)") == [0]
    assert ask(graph, "MATCH (n:Study) RETURN n.name") == ["small"]


def test_an_edge_to_a_missing_node_stops_the_change(graph):
    with pytest.raises(RegugraphError, match="were removed"), publishing(graph) as change:
        change.edges("OF", change.nodes("Rule", [{}, {}]), ["gone", "gone"])
    assert ask(graph, "MATCH (n:Rule) RETURN n") == []


def test_each_analysis_has_one_current_run(graph):
    with publishing(graph) as change:
        study = stage_small_study(change)
    staged = []
    for analysis in ("subtypes", "other", "subtypes"):
        with publishing(graph) as change:
            staged.append(stage_run(change, study, analysis))
    assert [run.current for run in runs.read_runs(graph, study)] == [False, True, True]
    assert runs.find_run(graph, study, "subtypes").id == staged[2].id
    assert runs.find_run(graph, study, analysis="Other").settings["network"] == ["a"]
    with publishing(graph) as change:
        studies.retire_study(change, study)
    assert ask(graph, "MATCH (n:Regugraph) RETURN n.key") == ["format"]


def test_writers_on_one_study_take_turns(graph):
    events = []

    def write(name):
        with study_lock(graph, name), study_lock(graph, name):
            events.append("in")
            time.sleep(0.3)
            events.append("out")

    threads = [threading.Thread(target=write, args=[name]) for name in ("colon", "Colon")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert events == ["in", "out", "in", "out"]


def test_a_read_is_repeated_if_a_change_lands_during_it(graph):
    def read():
        before = len(graph.rows("studies/names"))
        if not before:
            with publishing(graph) as change:
                stage_small_study(change)
        return before, len(graph.rows("studies/names"))

    assert consistently(graph, read) == (1, 1)


def test_a_newer_format_is_refused(graph):
    with publishing(graph) as change:
        stage_small_study(change)
    ask(graph, "MATCH (format:Format) SET format.version = 99")
    with pytest.raises(RegugraphError, match="format version 99"), publishing(graph):
        pass


def test_a_wrong_password_is_explained(graph):
    wrong = Graph(graph.uri, "nobody", "not the password")
    with pytest.raises(UnavailableError, match="NEO4J_PASSWORD"):
        wrong.rows("studies/names")
    wrong.close()


@dataclass(frozen=True)
class Part:
    weights: sparse.csr_array


@dataclass(frozen=True)
class Whole:
    genes: tuple[str, ...]
    centre: np.ndarray
    parts: dict[str, Part | None]
    k: int | None


def test_a_model_comes_back_from_the_graph(graph):
    weights = sparse.csr_array(np.eye(3, dtype=np.float32))
    model = Whole(("A", "B"), np.arange(4.0).reshape(2, 2), {"x": Part(weights), "y": None}, None)
    with publishing(graph) as change:
        run = stage_run(change, stage_small_study(change))
        runs.stage_model(change, run, model)
    stored = runs.read_model(graph, run, Whole)
    assert (stored.genes, stored.k, stored.parts["y"]) == (("A", "B"), None, None)
    np.testing.assert_array_equal(stored.centre, model.centre)
    np.testing.assert_array_equal(stored.parts["x"].weights.toarray(), np.eye(3))


def test_a_model_cannot_hold_objects():
    with pytest.raises(ValueError, match="Object arrays"):
        models.encode(Part(np.array([object()])))
