import io
import json

import numpy as np
import pandas as pd

from regugraph.views.text import as_columns, as_json, as_tsv

TABLE = pd.DataFrame(
    {
        "name": ["=SUM(A1)", "a\tb\x1b[2J", None],
        "score": [-0.1234567890123, np.nan, np.inf],
        "sign": pd.array([1, None, -1], "Int8"),
        "genes": [["A", "B"], [], None],
    }
)


def test_json_is_records_at_full_precision():
    assert json.loads(as_json(TABLE)) == [
        {"name": "=SUM(A1)", "score": -0.1234567890123, "sign": 1, "genes": ["A", "B"]},
        {"name": "a\tb\x1b[2J", "score": None, "sign": None, "genes": []},
        {"name": None, "score": None, "sign": -1, "genes": None},
    ]


def test_tsv_keeps_text_as_text_and_numbers_as_numbers():
    back = pd.read_csv(io.StringIO(as_tsv(TABLE)), sep="\t")
    assert back["name"].tolist()[:2] == ["'=SUM(A1)", "a\tb\x1b[2J"]
    assert (back["score"][0], back["genes"][0]) == (-0.1234567890123, "A;B")


def test_only_the_terminal_s_table_is_cut_and_it_says_so():
    long = pd.concat([TABLE] * 40)
    assert "120 rows in all" in as_columns(long)
    assert "\x1b" not in as_columns(long)
    assert len(json.loads(as_json(long))) == 120
