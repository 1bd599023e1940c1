import stat
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regugraph
from regugraph.views.text import as_records
from regugraph.web.settings import Limits
from regugraph.web.uploads import plain_name, private_folder
from regugraph_cypher.locks import study_lock
from regugraph_loaders.downloads import find_resource


def submit(service, path, **request):
    response = service.client.post(f"/api/{path}", **request)
    assert response.status_code == 202, response.text
    assert response.headers["location"] == f"/api/jobs/{response.json()['id']}"
    return response.json()["id"]


def run(service, path, **request):
    return service.wait(submit(service, path, **request))


def result(service, job):
    assert job["state"] == "done", job["error"]
    return service.client.get(f"/api/jobs/{job['id']}/result").json()["rows"]


def newcomer(study, files):
    return {"data": {"study": study}, "files": {"matrix": ("new.csv", files.newcomer.read_bytes())}}


@contextmanager
def stuck(service, graph, study, files):
    """A running job that cannot end, since this process holds the lock of its study."""
    with study_lock(graph, study):
        job = submit(service, "add", **newcomer(study, files))
        assert service.wait(job, "running")["state"] == "running"
        yield job


def test_a_job_returns_what_the_python_api_does_with_its_notes(service, study, files, uploads):
    job = run(service, "predict", **newcomer(study, files))
    assert result(service, job) == as_records(regugraph.predict(study, files.newcomer))
    assert job["settings"] == {"study": study, "matrix": "new.csv"}
    assert any('from "subtypes"' in note["text"] for note in job["notes"])
    assert uploads() == []


def test_a_second_run_can_be_validated_and_compared(service, study):
    rows = result(service, run(service, "subtype", json={"study": study, "k": 2}))
    assert {row["subtype"] for row in rows} == {"S1", "S2"}
    assert result(service, run(service, "validate", json={"study": study, "repeats": 3}))
    moved = service.client.get("/api/diff", params={"study": study}).json()["rows"]
    assert moved and moved == as_records(regugraph.diff(study))


def test_a_bad_file_fails_by_its_own_name_and_is_removed(service, study, uploads, home):
    sent = [("matrix", (name, b"\x1f\x8bnot gzip")) for name in ("one.gz", "two.gz")]
    for some, called in ((sent[:1], "one.gz"), (sent, "matrix holds")):
        job = run(service, "load/study", data={"study": "bad"}, files=some)
        assert job["state"] == "failed"
        assert called in job["error"] and str(home) not in job["error"]
    assert service.client.get(f"/api/jobs/{job['id']}/result").status_code == 409
    twice = service.client.post("/api/load/study", data={"study": "bad"}, files=sent[:1] * 2)
    assert "Two of the files are named one.gz" in twice.json()["detail"]
    assert uploads() == []


def test_no_text_and_no_file_name_becomes_a_path(service, study, files, tmp_path):
    path = str(files.network)
    for route, data in [
        ("load/network", {"source": path}),
        ("load/network", {"download": path}),
        ("load/study", {"study": str(files.matrix)}),
        ("load/study", {"study": "x", "download": path}),
        ("add", {"study": study, "matrix": str(files.newcomer)}),
    ]:
        assert service.client.post(f"/api/{route}", data=data).status_code == 422
    sent = {"source": (f"../../../../../../../..{tmp_path}/sets.csv", files.pathways.read_bytes())}
    assert result(service, run(service, "load/genesets", files=sent))[0]["collection"] == "sets"
    assert list(tmp_path.iterdir()) == []


@given(st.text(max_size=300) | st.text("./\\ a", max_size=6))
def test_any_file_name_becomes_one_plain_name(name):
    plain = plain_name(name)
    assert plain.strip(".") and len(plain.encode()) <= 255 and not set(plain) & set("/\\:\0\n")


def test_public_knowledge_is_downloaded_by_name(service, study, mirror):
    address = urlsplit(find_resource("hallmark", "genesets").address)
    served = mirror.folder / f"{address.hostname}{address.path}"
    served.parent.mkdir(parents=True)
    served.write_text("ONE\t\tSIM-G0001\tSIM-G0002\n")
    [row] = result(service, run(service, "load/genesets", data={"download": "hallmark"}))
    assert (row["collection"], row["sets"]) == ("hallmark", 1)


def test_a_full_queue_refuses_while_queries_answer(service, module_graph, study, files, uploads):
    with stuck(service, module_graph, study, files) as first:
        waiting = [
            submit(service, "add", **newcomer(study, files)) for _ in range(Limits.waiting_jobs)
        ]
        assert service.client.post("/api/add", **newcomer(study, files)).status_code == 429
        assert uploads() == ["new.csv"] * (1 + Limits.waiting_jobs)
        assert service.client.get("/api/show/subtypes", params={"study": study}).json()["rows"]
        for job in [*waiting, first]:
            service.client.post(f"/api/jobs/{job}/cancel")
            assert service.wait(job)["state"] == "cancelled"
    assert uploads() == []
    assert run(service, "predict", **newcomer(study, files))["state"] == "done"
    assert files.late not in regugraph.show("samples", study)["sample"].tolist()


def test_the_history_is_bounded(service, module_graph, study, files):
    with stuck(service, module_graph, study, files) as first:
        for _ in range(Limits.ended_jobs + 2):
            last = submit(service, "refit", json={"study": study})
            service.client.post(f"/api/jobs/{last}/cancel")
        listed = [job["id"] for job in service.client.get("/api/jobs").json()]
        service.client.post(f"/api/jobs/{first}/cancel")
        service.wait(first)
    assert (listed[0], listed[-1], len(listed)) == (last, first, Limits.ended_jobs + 1)


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_an_ended_service_leaves_no_worker_and_no_upload(
    start, module_graph, study, files, uploads, home, ending
):
    with start() as service, stuck(service, module_graph, study, files):
        [upload] = home.glob("service/uploads-*/*/*/new.csv")
        assert stat.S_IMODE(upload.parents[1].stat().st_mode) == 0o700
        workers = psutil.Process(service.process.pid).children()
        getattr(service.process, ending)()
        service.process.wait()
        while any(map(works, workers)):
            psutil.wait_procs(workers, 0.1)
    if ending == "kill":
        with private_folder(home / "service"):  # as the next service starts
            pass
    assert uploads() == []


def works(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
