"""The routes for a browser. No page has a script."""

import re
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import model_validator

from regugraph.web import answers, forms, screens
from regugraph.web.api import Show
from regugraph.web.backend import Running
from regugraph.web.guard import SESSION_SECONDS, SIGN_IN, Keys, cookie_name, unauthorised
from regugraph.web.rendering import render, url
from regugraph.web.tasks import TASKS, Task
from regugraph.web.tasks.task import Text

OWN_PAGE = re.compile(r"/\w[\w/?&=%+.~-]*", re.ASCII)

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


class Filters(Show):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, form: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in form.items() if value != ""}


@router.post(SIGN_IN)
async def sign_in(request: Request) -> RedirectResponse:
    keys: Keys = request.state.keys
    async with request.form() as form:
        token, page = str(form.get("token", "")), str(form.get("page", ""))
    if not keys.is_token(token.strip()):
        raise unauthorised("That is not the service's token.")
    response = _see(page if OWN_PAGE.fullmatch(page) else "/")
    response.set_cookie(
        cookie_name(request),
        keys.open_session(),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="strict",
        secure=request.headers.get("origin", "").startswith("https:"),
    )
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> RedirectResponse:
    request.state.keys.close_session(request.cookies.get(cookie_name(request), ""))
    response = _see("/")
    response.delete_cookie(cookie_name(request))
    return response


@router.get("/")
async def home(backend: Running) -> str:
    return await backend.queries.run(screens.home)


@router.get("/study")
async def study(backend: Running, study: Text) -> str:
    return await backend.queries.run(screens.study, study)


@router.get("/table/{what}")
async def table(backend: Running, what: Text, filters: Annotated[Filters, Query()]) -> str:
    options = filters.model_dump(exclude_defaults=True, exclude={"format"})
    return await backend.queries.run(screens.table, what, options)


@router.get("/explain")
async def explain(backend: Running, study: Text, name: Text, analysis: Text | None = None) -> str:
    return await backend.queries.run(screens.explain, study, name, analysis)


@router.get("/neighbours")
async def neighbours(
    backend: Running, name: Annotated[str, Query(max_length=500)] = "", study: str = ""
) -> str:
    return await backend.queries.run(screens.neighbours, name.strip(), study or None)


@router.get("/report")
async def report(backend: Running, study: Text) -> str:
    back = ("\N{LEFTWARDS ARROW} Back to the study", url("/study", study=study))
    return await backend.reports.run(answers.report, study, (back,))


def _add_form(kind: type[Task]) -> None:
    async def form(backend: Running, request: Request) -> str:
        filled = {name: request.query_params.getlist(name) for name in request.query_params}
        return await backend.queries.run(forms.form, kind, filled)

    async def submit(backend: Running, task: Task) -> RedirectResponse:
        return _see(f"/jobs/{(await backend.submit(task)).id}")

    submit.__annotations__["task"] = Annotated[kind, Form()]
    router.get(f"/new/{kind.path}")(form)
    router.post(f"/new/{kind.path}")(submit)


for _kind in TASKS.values():
    _add_form(_kind)


@router.get("/jobs")
async def list_jobs(backend: Running) -> str:
    return render("jobs.html", jobs=backend.jobs.newest_first(), tasks=TASKS)


@router.get("/jobs/{job}")
async def watch_job(backend: Running, job: str) -> str:
    found = backend.jobs.find(job).model_copy()  # as it is at one moment
    result = found.result() if found.state == "done" else None
    links = screens.links(found.settings.get("study")) if found.task != "predict" else {}
    return render("job.html", job=found, task=TASKS[found.task], result=result, links=links)


@router.post("/jobs/{job}/cancel")
def cancel_job(backend: Running, job: str) -> RedirectResponse:
    backend.jobs.cancel(found := backend.jobs.find(job))
    return _see(f"/jobs/{found.id}")


def _see(address: str) -> RedirectResponse:
    return RedirectResponse(address, HTTPStatus.SEE_OTHER)
