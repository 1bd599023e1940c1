import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regugraph_loaders.tables import files, grid, read_lines, read_table, rows, to_numbers
from regugraph_messages import RegugraphError

TEXT = "sample,group\nMüller,contrôle\nNA,naïve\n"
TABLE = {"sample": ["Müller", "NA"], "group": ["contrôle", "naïve"]}


def zipped(content, names=("a.csv",)):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_compression_and_encoding_are_told_from_the_content(save, pack, encoding):
    assert read_table(save(pack(TEXT.encode(encoding)))).to_dict("list") == TABLE


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace(",", ";"),
        TEXT.replace(",", "\t"),
        TEXT.replace(",", "  "),
        TEXT.replace(",", " , "),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", ",,\r\n,,,\r\n"),
        "sep=;\n" + TEXT.replace(",", ";"),
        "Our cohort, 2021\n\n" + TEXT,
        "#Sample Identifier,Group\n#STRING,STRING\n" + TEXT,
        "#" + TEXT + "# the end\n",
        TEXT.replace("ü", "u\N{COMBINING DIAERESIS}"),
    ],
)
def test_a_table_is_the_same_however_it_is_saved(save, text):
    assert read_table(save(text), ["Sample"]).to_dict("list") == TABLE


def test_a_workbook_gives_its_largest_sheet_as_it_is_shown(tmp_path):
    path = tmp_path / "named.csv"
    with path.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as book:
        pd.DataFrame({"note": ["draft"]}).to_excel(book, sheet_name="Cover", index=False)
        genes = pd.DataFrame({"gene": [7157, pd.Timestamp("2021-03-01")], "x": [1.5, None]})
        genes.to_excel(book, sheet_name="Data", index=False, startrow=2)
    assert read_table(path).to_dict("list") == {"gene": ["7157", "2021-03-01"], "x": ["1.5", ""]}


def test_merged_cells_and_a_stray_one_far_away(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "sheet.xlsx"
    for row in [], ["", "sample", "group"], ["", "S1", "tumor"], ["", "S2"]:
        book.active.append([cell or None for cell in row])
    book.active.merge_cells("C3:C4")
    book.save(path)
    assert read_table(path)["group"].tolist() == ["tumor", "tumor"]
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(RegugraphError, match="reaches to XFD1048576"):
        read_table(path)


def test_a_gene_named_like_a_column_is_no_header(save):
    table = read_table(save("MYC\t1\nTF\t2\nJUN\t3\n"), ["tf"], headerless=["gene", "score"])
    assert table["gene"].tolist() == ["MYC", "TF", "JUN"]


CELLS = st.text("abé01 ,;'=\"\t\n", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;\t"))
def test_any_quoted_text_comes_back(tmp_path_factory, body, separator):
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
            [("name", "note"), *body]
        )
    assert list(read_table(path, ["name"]).itertuples(index=False, name=None)) == body


def test_a_cell_of_several_lines_survives_the_end_of_a_block(monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK_CHARACTERS", 4)
    lines = iter(['"a",1\n', 'b,"x\n', 'y"\n', "c,3\n"])
    blocks = grid.grid_of_lines("file", lines, ",").blocks
    assert [row for b in blocks for row in b.to_pylist()] == [["a", "1"], ["b", "x\ny"], ["c", "3"]]


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ","), ("'", ".")]),
)
def test_numbers_are_read_in_any_national_style(cents, marks):
    style = str.maketrans({",": marks[0], ".": marks[1]})
    texts = [f"{amount / 100:,.2f}".translate(style) for amount in cents]
    assert to_numbers(texts, "x").tolist() == [amount / 100 for amount in cents]


def test_missing_values_are_not_zero():
    assert np.isnan(to_numbers(["", "NA", " n/a", "#DIV/0!", "null"], "x")).all()


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1,234", "12"], "decimal or a thousands"),
        (["1,5", "2.5"], "decimal point"),
        (["<5"], "<5"),
    ],
)
def test_doubtful_numbers_are_refused(cells, cause):
    with pytest.raises(RegugraphError, match=cause):
        to_numbers(cells, "x")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (gzip.compress(TEXT.encode() * 50)[:-12], "cut short"),
        (zipped(TEXT, ["a.csv", "b.csv"]), "holds 2 files"),
        (b"%PDF-1.4\n", "not text"),
        ('a,b\nx,"never closed\ny,z\n', "quotation mark"),
    ],
    ids=range(5),
)
def test_a_broken_file_is_refused_with_the_cause(save, content, cause):
    with pytest.raises(RegugraphError, match=cause):
        read_table(save(content))


def test_limits(save, monkeypatch):
    with pytest.raises(RegugraphError, match="limit on unpacked size"):
        sum(1 for _ in read_lines(save(gzip.compress(b"0" * 9999 + b"\n") * 7000)))
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 10)
    with pytest.raises(RegugraphError, match="limit of 10 characters"):
        read_table(save(TEXT))
    monkeypatch.setattr(rows, "MAX_ROWS", 2)
    with pytest.raises(RegugraphError, match="limit of 2 rows"):
        read_table(save("a\nb\nc\n"))
