"""Each feature through the command line, the Python API and HTTP."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil

import regugraph
from benchmarks.serving import Service, serving
from benchmarks.speed import inputs
from benchmarks.speed.timing import Cost, Row, call, cli
from regugraph.web.tasks import TASKS

SIZES = (50, 1_000)
POSITIONAL = ("what", "study", "matrix", "cypher")
COUNT = "MATCH (sample:Sample) RETURN count(sample) AS samples"


def every_feature() -> Iterator[Row]:
    """Simulated studies of 20,000 genes. Python and the service are already running."""
    inputs.load_knowledge()
    with serving() as service, ProcessPoolExecutor(1, get_context("spawn")) as session:
        ways = {"CLI": _cli, "Python": partial(_python, session), "HTTP": partial(_http, service)}
        for way in ("Python", "HTTP"):
            for function, options in _features(f"{way}-warm-up", 20):
                ways[way](function, options)
        for samples in SIZES:
            for steps in zip(
                *(_features(f"{way}-{samples}", samples) for way in ways), strict=True
            ):
                costs = {way: ways[way](*step) for way, step in zip(ways, steps, strict=True)}
                yield {"feature": f"`{steps[0][0].replace('_', ' ')}`", "samples": samples, **costs}


def _features(name: str, samples: int) -> list[tuple[str, dict]]:
    """The Python API's functions and their options, in the order of a study's life."""
    files, new = inputs.study_files(samples), inputs.study_files(1, "NEW")
    classes = {"case": inputs.CASE, "control": inputs.CONTROL}
    of_study = {
        "load_study": {"matrix": files.matrix, "samples": files.sheet, "control": inputs.CONTROL},
        "subtype": {"k": 4},
        "pathways": classes,
        "show": {"what": "drivers"},
        "explain": {"name": "S00000"},
        "neighbours": {"name": "TP53"},
        "predict": {"matrix": new.matrix},
        "add": {"matrix": new.matrix, "samples": new.sheet},
        "runs": {},
        "status": {},
        "report": {},
        "export": {},
    }
    steps = [(function, {"study": name, **options}) for function, options in of_study.items()]
    return [*steps, ("query", {"cypher": COUNT})]


def _cli(function: str, options: dict) -> Cost:
    positional = ["name"] if function == "neighbours" else [*POSITIONAL, "name"]
    words = [options[name] for name in positional if name in options]
    flags = [f"--{name}={value}" for name, value in options.items() if name not in positional]
    return cli(*function.split("_"), *words, *flags)


def _python(session: Executor, function: str, options: dict) -> Cost:
    work = partial(getattr(regugraph, function), **options)
    return session.submit(call, work, [session.submit(os.getpid).result()]).result()


def _http(service: Service, function: str, options: dict) -> Cost:
    main = psutil.Process(service.process.pid)
    processes = [process.pid for process in (main, *main.children(recursive=True))]
    return call(partial(_request, service, function, options), processes)


def _request(service: Service, function: str, options: dict) -> None:
    client, path = service.client, function.replace("_", "/")
    if path in TASKS:
        job = _submit(service, path, options)
        service.wait(job)
        client.get(f"/api/jobs/{job}/result").raise_for_status()
    elif function == "query":
        client.post("/api/query", json=options).raise_for_status()
    else:
        path += f"/{options.pop('what')}" if function == "show" else ""
        client.get(f"/api/{path}", params=options).raise_for_status()


def _submit(service: Service, path: str, options: dict) -> str:
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(value.open("rb"))
            for name, value in options.items()
            if isinstance(value, Path)
        }
        fields = {name: value for name, value in options.items() if name not in files}
        body = {"files": files, "data": fields} if files else {"json": fields}
        return service.client.post(f"/api/{path}", **body).raise_for_status().json()["id"]
