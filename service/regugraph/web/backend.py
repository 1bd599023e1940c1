"""A running service's workers and jobs, as its routes reach them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Annotated, cast

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool

from regugraph.web import answers
from regugraph.web.jobs import Job, Jobs
from regugraph.web.settings import Limits, Settings
from regugraph.web.tasks import Task
from regugraph.web.uploads import private_folder
from regugraph.web.workers import Pool


@dataclass(frozen=True)
class Backend:
    """Users' Cypher and reports may take long, so they never use the workers of other queries."""

    limits: Limits
    queries: Pool
    cypher: Pool
    reports: Pool
    jobs: Jobs

    async def submit(self, task: Task) -> Job:
        # This also keeps a job's process from starting the local server at its own low priority.
        await self.queries.run(answers.require_database)
        return await run_in_threadpool(self.jobs.submit, task)


@contextmanager
def running(settings: Settings) -> Iterator[Backend]:
    limits = settings.limits
    with private_folder(settings.folder) as folder, ExitStack() as stack:
        parts = (
            Pool(folder, 4, limits.query_seconds),
            Pool(folder, 2, limits.query_seconds),
            Pool(folder, 1, limits.report_seconds, patient=True),
            Jobs(folder, limits),
        )
        for part in parts:
            stack.enter_context(closing(part))
        yield Backend(limits, *parts)


async def _of_request(request: Request) -> Backend:
    return cast(Backend, request.state.backend)


Running = Annotated[Backend, Depends(_of_request)]
