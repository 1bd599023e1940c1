"""Long work, one job at a time in a process of its own, with a bounded queue and history."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, PrivateAttr

import regugraph
from regugraph.web.notes import Note, Progress
from regugraph.web.refusals import RefusalError, refusal_of
from regugraph.web.settings import Limits
from regugraph.web.tasks import Task
from regugraph.web.workers import Worker
from regugraph_messages import NotFoundError, counted, warn

State = Literal["waiting", "running", "done", "failed", "cancelled"]


class Job(BaseModel):
    """Ask again until `ended` is set. A job that failed says why in `error`."""

    id: str
    task: str
    settings: dict[str, Any]
    state: State = "waiting"
    submitted: datetime
    ended: datetime | None = None
    progress: Progress | None = None
    notes: list[Note] = []
    error: str | None = None
    _folder: Path = PrivateAttr()
    _result: pd.DataFrame | None = PrivateAttr(None)
    _unwanted: bool = PrivateAttr(False)

    def result(self) -> pd.DataFrame:
        if self._result is None:
            message = self.error or f"The job has no result: it is {self.state}."
            raise RefusalError(HTTPStatus.CONFLICT, message)
        return self._result

    def hear(self, said: Note | Progress) -> None:
        if isinstance(said, Progress):
            self.progress = said if said.done < said.total else None
        else:
            self.notes.append(Note(self.without_paths(said.text), said.warning))

    def without_paths(self, text: str) -> str:
        """`text` with each upload called by its name, as its sender knows it."""
        return re.sub(re.escape(f"{self._folder}{os.sep}") + r"(\w+[/\\])?", "", text)


class Jobs:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder, self._limits = folder, limits
        self._worker = Worker(folder, patient=True)
        self._runner = ThreadPoolExecutor(1)
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()

    def submit(self, task: Task) -> Job:
        """Save the task's files, and queue it."""
        job = Job(id=secrets.token_hex(8), task=task.path, settings=task.given(), submitted=_now())
        job._folder = Path(tempfile.mkdtemp(dir=self._folder))
        try:
            work = partial(_first_rows, task.call(job._folder), self._limits.rows, job._folder)
            with self._lock:
                self._require_room()
                self._runner.submit(self._run, job, work)
                self._jobs[job.id] = job
        except BaseException:
            shutil.rmtree(job._folder)
            raise
        return job

    def find(self, name: str) -> Job:
        if job := self._jobs.get(name):
            return job
        raise NotFoundError(
            f"There is no such job. The service lists the last {self._limits.ended_jobs} until it "
            "is stopped. What they stored stays in the graph."
        )

    def newest_first(self) -> list[Job]:
        with self._lock:
            return list(reversed(self._jobs.values()))

    def cancel(self, job: Job) -> None:
        """A job that has ended stays as it is."""
        with self._lock:
            if job.state == "waiting":
                self._end(job, "cancelled")
            elif job.state == "running":
                job._unwanted = True
                self._worker.stop()

    def close(self) -> None:
        for job in self.newest_first():
            self.cancel(job)
        self._runner.shutdown()
        self._worker.stop()

    def _require_room(self) -> None:
        if sum(job.state == "waiting" for job in self._jobs.values()) >= self._limits.waiting_jobs:
            full = f"The queue is full, with {counted(self._limits.waiting_jobs, 'job')} waiting."
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, f"{full} Try again when one is done.")

    def _run(self, job: Job, work: Callable[[], pd.DataFrame]) -> None:
        if job.ended:
            return
        state: State = "done"
        try:
            self._worker.start()
            with self._lock:
                if job.ended:
                    return
                job.state = "running"
            job._result = self._worker.call(work, listener=job.hear)
        except (RefusalError, OSError) as error:
            state = "cancelled" if job._unwanted else "failed"
            job.error = None if job._unwanted else job.without_paths(refusal_of(error).detail)
        with self._lock:
            self._end(job, state)

    def _end(self, job: Job, state: State) -> None:
        shutil.rmtree(job._folder, ignore_errors=True)
        job.state, job.progress, job.ended = state, None, _now()
        ended = sorted((each.ended, name) for name, each in self._jobs.items() if each.ended)
        for _, name in ended[: -self._limits.ended_jobs]:
            del self._jobs[name]


def _first_rows(
    call: Callable[[ModuleType], pd.DataFrame], most: int, folder: Path
) -> pd.DataFrame:
    """In the worker. The work is stored by now, so a result past the limit is cut, not refused."""
    os.environ["JOBLIB_TEMP_FOLDER"] = str(folder)  # shared arrays go when the uploads do
    table = call(regugraph)
    if len(table) > most:
        warn(f"The job keeps the first {most:,} of its {len(table):,} rows.")
    return table.head(most)


def _now() -> datetime:
    return datetime.now(UTC)
