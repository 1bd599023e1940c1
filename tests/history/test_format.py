"""What a release stored opens in every later one. `format-1.json.gz` must never be rewritten.

It holds the small study with both analyses and their validation, as version 0.1.0 wrote it, and
beside the graph that version's tables and its answer for one more sample.
"""

from pathlib import Path

import pandas as pd

import regugraph
from regugraph.views.text import as_records
from tests import portable


def assert_has(table, stored):
    """A later release may add columns, and round its last digits otherwise."""
    expected = pd.DataFrame(stored)
    pd.testing.assert_frame_equal(pd.DataFrame(as_records(table))[expected.columns], expected)


def test_a_graph_of_format_1_opens_whole_and_takes_a_sample(graph):
    stored = portable.load(Path(__file__).with_name("format-1.json.gz"))
    portable.restore(graph, stored["graph"])

    answer = regugraph.add("small", pd.DataFrame(stored["sample"]))
    assert_has(answer, stored["answer"])
    regugraph.remove("sample", answer["sample"].item())
    for what, rows in stored["tables"].items():
        assert_has(regugraph.show(what, "small"), rows)
    assert len(regugraph.refit("small")) == 2
