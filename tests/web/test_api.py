import inspect
import io
import socket
import zipfile

import pytest

import regugraph
from regugraph.views.text import as_records, as_tsv
from regugraph.web.api import Show
from regugraph.web.tasks import TASKS

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"


def ask(service, cypher, **params):
    return service.client.post("/api/query", json={"cypher": cypher, "params": params})


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("status", {}),
        ("tables", {}),
        ("runs", {"study": "trial"}),
        ("show/subtypes", {"study": "trial"}),
        ("show/regulators", {"study": "trial", "subtype": "S1", "top": 3}),
        ("neighbours", {"name": "SIM-R01", "study": "trial", "depth": 2}),
        ("explain", {"study": "trial", "name": "SIM-R01"}),
    ],
)
def test_a_query_answers_as_the_python_api_does(service, study, path, options):
    function, *what = path.split("/")
    expected = getattr(regugraph, function)(*what, **options)
    assert len(expected)
    assert service.client.get(f"/api/{path}", params=options).json()["rows"] == as_records(expected)
    saved = service.client.get(f"/api/{path}", params={**options, "format": "tsv"})
    assert saved.text == as_tsv(expected)


def test_it_offers_every_option_of_the_python_api():
    for task in TASKS.values():
        keywords = inspect.signature(getattr(regugraph, task.function)).parameters.keys()
        assert task.model_fields.keys() - {"download", "files"} == keywords - {"demo", "sources"}
    assert Show.model_fields.keys() >= set(regugraph.tables()["filters"].sum())


def test_notes_come_with_the_rows(service, study):
    answer = service.client.get("/api/neighbours", params={"name": "sim-r01"}).json()
    assert answer["notes"] == [{"text": 'Reading "sim-r01" as SIM-R01.', "warning": False}]


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [
        ("show/subtypes?study=trail", 404, 'no study "trail". It has: trial'),
        ("show/nothing?study=trial", 404, 'no table "nothing"'),
        ("show/clusters?study=trial&top=3", 422, "Leave out --top"),
        ("show/clusters?study=trial&smaple=a", 422, "smaple: Extra inputs"),
        ("diff?study=trial", 422, "no earlier run"),
        ("neighbours?name=SIM-R01&depth=0", 422, "depth: "),
        ("report?study=trail", 404, 'no study "trail"'),
        ("jobs/none", 404, "no such job"),
    ],
)
def test_a_mistake_gets_its_status_and_the_products_message(
    service, study, address, status, message
):
    response = service.client.get(f"/api/{address}")
    assert response.status_code == status
    assert message in response.json()["detail"]


def test_cypher_reads_with_parameters(service, study):
    answer = ask(
        service, "MATCH (s:Study) WHERE s.name IN $names RETURN s.name AS n", names=[study]
    )
    assert answer.json()["rows"] == [{"n": study}]
    assert ask(service, "RETRUN 1").status_code == 422
    assert ask(service, "RETURN $n", n=2**64).status_code == 422


def test_cypher_neither_writes_nor_reaches_out(service, study, mirror, files):
    for cypher in (
        "CREATE (:Intruder)",
        "CALL () { CREATE (:Intruder) } RETURN 1",
        f"LOAD CSV FROM '{mirror.url}/by-cypher.csv' AS row RETURN row",
        f"LOAD CSV FROM '{files.sheet.as_uri()}' AS row RETURN row",
    ):
        assert ask(service, cypher).status_code == 422
    wish = {"cypher": "CREATE (:Intruder)", "write": True}
    assert service.client.post("/api/query", json=wish).status_code == 422
    assert regugraph.query("MATCH (n:Intruder) RETURN n").empty
    assert "/by-cypher.csv" not in mirror.asked


def test_rows_and_time_are_limited_and_the_service_goes_on(start, study):
    with start("--max-rows", 10, "--query-timeout", 3) as service:
        assert len(ask(service, "UNWIND range(1, 10) AS n RETURN n").json()["rows"]) == 10
        for response, message in [
            (ask(service, "UNWIND range(1, 11) AS n RETURN n"), "more than 10 rows"),
            (service.client.get("/api/neighbours?name=SIM-R01"), "over 10 edges"),
            (service.client.get(f"/api/show/samples?study={study}"), "at most 10"),
            (ask(service, ENDLESS), "limit of 3 s"),
        ]:
            assert response.status_code == 422
            assert message in response.json()["detail"]
        assert ask(service, "RETURN 1 AS n").json()["rows"] == [{"n": 1}]


def test_a_dead_database_is_503_with_a_message(start):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # held, so that nothing else is there, and never listening
        with start(NEO4J_URI=f"bolt://127.0.0.1:{silent.getsockname()[1]}") as service:
            job = service.client.post("/api/subtype", json={"study": "trial"})
            for response in (service.client.get("/api/status"), ask(service, "RETURN 1"), job):
                assert response.status_code == 503
                assert "does not answer" in response.json()["detail"]


def test_the_report_and_the_export_are_downloads(service, study):
    report = service.client.get("/api/report", params={"study": study})
    assert report.headers["content-disposition"] == "attachment; filename*=UTF-8''trial.html"
    assert "<svg" in report.text
    export = service.client.get("/api/export", params={"study": study})
    assert any(
        "subtypes" in name for name in zipfile.ZipFile(io.BytesIO(export.content)).namelist()
    )
