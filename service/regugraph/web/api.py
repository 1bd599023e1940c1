"""The routes for programs. Each has the name, and the options, of a function of the Python API."""

import re
from http import HTTPStatus
from operator import methodcaller
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, Form, Query, Response
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, StrictBool, StrictInt, WithJsonSchema

from regugraph.web import answers
from regugraph.web.answers import Format
from regugraph.web.backend import Backend, Running
from regugraph.web.jobs import Job
from regugraph.web.notes import Note
from regugraph.web.tasks import TASKS, Task
from regugraph.web.tasks.task import Count, Text

MEDIA_TYPES = {"json": "application/json", "tsv": "text/tab-separated-values"}
DEEPEST = 6

String = Annotated[str, Field(max_length=100_000)]
Integer = Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]
Real = Annotated[InstanceOf[float], WithJsonSchema({"type": "number"})]  # no integer is rounded
Scalar = StrictBool | Integer | Real | String | None


class Table(BaseModel):
    notes: list[Note]
    rows: list[dict[str, Any]]


class Problem(BaseModel):
    """The cause, and the way out."""

    detail: str


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Format = "json"


class OfAnyStudy(Options):
    study: Text | None = None


class OfStudy(Options):
    study: Text
    analysis: Text | None = None


class Show(OfStudy):
    run: Text | None = None
    sample: Text | None = None
    group: Text | None = None
    subtype: Text | None = None
    cluster: Text | None = None
    regulator: Text | None = None
    against: Text | None = None
    assay: Text | None = None
    top: Annotated[Count, Field(ge=1)] | None = None


class Explain(OfStudy):
    name: Text
    top: Count = 10


class Diff(OfStudy):
    old: Text | None = None
    new: Text | None = None


class Neighbours(OfAnyStudy):
    name: Text
    direction: Literal["up", "down", "both"] = "both"
    depth: int = Field(1, ge=1, le=DEEPEST)
    networks: list[Text] = []
    sample: Text | None = None
    analysis: Text | None = None


class Cypher(Options):
    cypher: String = Field(examples=["MATCH (study:Study) RETURN study.name AS name"])
    params: dict[Text, Scalar | list[Scalar]] = {}


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request is refused."},
    503: {"model": Problem, "description": "The database does not answer."},
}
TABLE: dict[int | str, dict[str, Any]] = {
    200: {"model": Table, "content": {MEDIA_TYPES["tsv"]: {"schema": {"type": "string"}}}}
}

queries = APIRouter(prefix="/api", tags=["Queries"], responses=PROBLEMS | TABLE)
files = APIRouter(prefix="/api", tags=["Files"], responses=PROBLEMS)
jobs = APIRouter(prefix="/api", tags=["Jobs"], responses=PROBLEMS)


@queries.get("/status")
async def status(backend: Running, options: Annotated[OfAnyStudy, Query()]) -> Response:
    """What the graph holds, and which analyses are due a refit."""
    return await _table(backend, "status", options)


@queries.get("/tables")
async def tables(backend: Running, options: Annotated[Options, Query()]) -> Response:
    """Every table that `show` has, with its filters."""
    return await _table(backend, "tables", options)


@queries.get("/show/{what}")
async def show(backend: Running, what: Text, options: Annotated[Show, Query()]) -> Response:
    """One table of a study's latest analysis, or of the analysis or run named."""
    return await _table(backend, "show", options, what=what)


@queries.get("/neighbours")
async def neighbours(backend: Running, options: Annotated[Neighbours, Query()]) -> Response:
    """What regulates a gene and what it regulates. With a study, each regulator's activity."""
    return await _table(backend, "neighbours", options, most_rows=backend.limits.rows)


@queries.get("/explain")
async def explain(backend: Running, options: Annotated[Explain, Query()]) -> Response:
    """Walk the graph from a pathway, a rule, a regulator or a sample, one step to a row."""
    return await _table(backend, "explain", options)


@queries.get("/runs")
async def runs(backend: Running, options: Annotated[OfAnyStudy, Query()]) -> Response:
    """Every run of a study, or of all studies, oldest first."""
    return await _table(backend, "runs", options)


@queries.get("/diff")
async def diff(backend: Running, options: Annotated[Diff, Query()]) -> Response:
    """What moved from the run `old` to the run `new`. Default: each analysis's last two."""
    return await _table(backend, "diff", options)


@queries.post("/query")
async def query(backend: Running, options: Cypher) -> Response:
    """Your own Cypher. It may only read the graph."""
    # The worker is stopped first, with our message. Neo4j's own limit then ends its part.
    limits = {"timeout": backend.limits.query_seconds + 1, "most_rows": backend.limits.rows}
    return await _table(backend, "query", options, **limits)


@files.get("/report", response_class=Response, responses={200: {"content": {"text/html": {}}}})
async def report(backend: Running, study: Text) -> Response:
    """The study's report, as one file that works offline."""
    page = await backend.reports.run(answers.report, study)
    return Response(page, media_type="text/html", headers=_saved_as(f"{study}.html"))


@files.get(
    "/export", response_class=Response, responses={200: {"content": {"application/zip": {}}}}
)
async def export(backend: Running, study: Text) -> Response:
    """The study's tables, networks and figures."""
    archive = await backend.reports.run(answers.export, study)
    return Response(archive, media_type="application/zip", headers=_saved_as(f"{study}.zip"))


def _add_route(kind: type[Task]) -> None:
    async def submit(backend: Running, task: Task, response: Response) -> Job:
        job = await backend.submit(task)
        response.headers["Location"] = f"/api/jobs/{job.id}"
        return job

    body = Form(media_type="multipart/form-data") if kind.file_fields() else Body()
    submit.__annotations__["task"] = Annotated[kind, body]
    submit.__name__, submit.__doc__ = kind.function, kind.__doc__
    jobs.post(f"/{kind.path}", status_code=HTTPStatus.ACCEPTED, summary=kind.action)(submit)


for _kind in TASKS.values():
    _add_route(_kind)


@jobs.get("/jobs")
async def list_jobs(backend: Running) -> list[Job]:
    """The jobs that wait, run or ended lately, newest first."""
    return backend.jobs.newest_first()


@jobs.get("/jobs/{job}")
async def watch_job(backend: Running, job: str) -> Job:
    """A job's state, notes and progress."""
    return backend.jobs.find(job)


@jobs.get("/jobs/{job}/result", responses=TABLE)
async def job_result(backend: Running, job: str, format: Format = "json") -> Response:
    """The table that a finished job returned."""
    found = backend.jobs.find(job)
    body = await backend.queries.run(answers.encoded, found.result(), found.notes, format)
    return _response(body, format, found.task)


@jobs.post("/jobs/{job}/cancel")
def cancel_job(backend: Running, job: str) -> Job:
    """Stop a job. The graph keeps its last published state."""
    backend.jobs.cancel(found := backend.jobs.find(job))
    return found


async def _table(backend: Backend, function: str, options: Options, **more: Any) -> Response:
    call = methodcaller(function, **options.model_dump(exclude={"format"}), **more)
    pool = backend.cypher if isinstance(options, Cypher) else backend.queries
    body = await pool.run(answers.table, call, options.format, backend.limits.rows)
    return _response(body, options.format, more.get("what", function))


def _response(body: bytes, format: Format, name: str) -> Response:
    headers = _saved_as(f"{name}.tsv") if format == "tsv" else None
    return Response(body, media_type=MEDIA_TYPES[format], headers=headers)


def _saved_as(name: str) -> dict[str, str]:
    plain = re.sub(r"[^\w.-]+", "-", name).lstrip(".-")
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(plain)}"}
