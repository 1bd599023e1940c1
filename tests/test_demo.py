import gzip
import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from urllib.parse import urlsplit

import pandas as pd
import pytest

import regugraph
from regugraph_loaders.downloads import find_resource
from tests import portable, small_study


def test_the_demo_recovers_what_it_planted_beside_a_user_s_data(graph, cli):
    small_study.load_knowledge()
    small_study.load("demo")
    before = portable.census(graph)

    result = cli("demo", "--format", "json")
    assert all(row["recovered"] == row["planted"] for row in json.loads(result.stdout))
    assert "regugraph show subtypes demo-2" in result.stderr

    assert len(regugraph.subtype("demo", k=3)) == 26  # "the only network" is still the user's
    regugraph.remove("run", regugraph.runs("demo")["run"].item())
    assert cli("demo", "--remove").exit_code == 0
    assert portable.census(graph) == before


@pytest.fixture
def mirror(shared, tmp_path, monkeypatch):
    """The demo's downloads, rebuilt from the public data in their publishers' layouts."""

    def serve(name, kind, content):
        address = urlsplit(find_resource(name, kind).address)
        path = tmp_path / f"{address.hostname}{address.path}"
        path.parent.mkdir(parents=True)
        path.write_bytes(content)

    cohort, knowledge = shared / "cohorts" / "GSE4183", shared / "knowledge"
    sheet = pd.read_csv(cohort / "samples.tsv", sep="\t")
    values = pd.read_csv(cohort / "expression.tsv.gz", sep="\t", index_col=0)[sheet["sample"]]
    series = [
        "!Series_platform_id\tGPL570",
        "\t".join(["!Sample_title", *("colon_" + sheet["group"] + "_" + sheet["sample"])]),
        "\t".join(["!Sample_geo_accession", *sheet["sample"]]),
        "\t".join(["!Sample_platform_id", *["GPL570"] * len(sheet)]),
        "!series_matrix_table_begin",
        values.to_csv(sep="\t", index_label="ID_REF") + "!series_matrix_table_end\n",
    ]
    serve("GSE4183", "study", gzip.compress("\n".join(series).encode(), 1))
    serve("GPL570", "probes", (knowledge / "annotations/GPL570_probe2symbol.tsv.gz").read_bytes())
    serve("collectri", "network", (knowledge / "networks/collectri.csv.gz").read_bytes())
    serve("reactome", "genesets", (knowledge / "genesets/ReactomePathways.gmt.gz").read_bytes())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setenv("REGUGRAPH_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("REGUGRAPH_DOWNLOADS", str(tmp_path / "cache"))
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield
        server.shutdown()


def test_the_colon_demo_runs_both_analyses_on_its_downloads(graph, mirror, cli):
    result = cli("demo", "colon", "--format", "json")
    assert result.exit_code == 0, result.stderr
    assert sum(row["patients"] for row in json.loads(result.stdout)) == 15
    assert regugraph.runs("demo-colon")["analysis"].tolist() == ["subtypes", "CRC-vs-normal"]
    assert len(regugraph.show("pan", "demo-colon")) > 0
    assert regugraph.neighbours("NFATC2", study="demo-colon")["activity"].notna().any()
