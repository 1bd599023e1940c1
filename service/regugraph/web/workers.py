"""Worker processes. Unlike threads they share no GIL, and one that overruns can be stopped."""

import asyncio
import logging
import multiprocessing
import os
import signal
import tempfile
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import LifoQueue
from threading import Thread
from typing import Any, TypeVar, cast

import psutil

from regugraph.web.notes import Listener, Note, Progress, listening
from regugraph.web.refusals import FAULT, RefusalError, refusal_of
from regugraph_messages import RegugraphError, logger

T = TypeVar("T")

FOLDER_VARIABLES = ("REGUGRAPH_HOME", "REGUGRAPH_DOWNLOADS")


class Worker:
    """One process, which can be started again after it was stopped or died.

    It works in `folder`. A `patient` one has a lower priority.
    """

    def __init__(self, folder: Path, *, patient: bool = False) -> None:
        self._folder, self._patient = folder, patient
        self._process: BaseProcess | None = None

    def start(self) -> None:
        """Return once the process is ready, so that its start counts towards no time limit."""
        if self._process and self._process.is_alive():
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._folder, self._patient))
        with theirs:
            process.start()
        self._process = process
        with suppress(EOFError):  # `call` reports it
            self._pipe.recv()

    def call(
        self, work: Callable[[], T], seconds: float | None = None, listener: Listener | None = None
    ) -> T:
        """What `work` returns in the started process. Every failure is a `RefusalError`."""
        try:
            self._pipe.send(work)
            answer = self._answer(seconds, listener)
        except (EOFError, OSError):
            self.stop()
            message = "The process that did this work ended early, most often for lack of memory."
            raise RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, message) from None
        if isinstance(answer, RefusalError):
            raise answer
        return cast(T, answer)

    def stop(self) -> None:
        """End the process at once, from any thread. What it had not published is never seen."""
        if (process := self._process) and process.is_alive():
            _kill_family(cast(int, process.pid))
            process.join()

    def _answer(self, seconds: float | None, listener: Listener | None) -> Any:
        deadline = seconds and time.monotonic() + seconds
        while self._pipe.poll(deadline and max(0, deadline - time.monotonic())):
            message = self._pipe.recv()
            if not isinstance(message, Note | Progress):
                return message
            if listener:
                listener(message)
        self.stop()
        return RefusalError(
            HTTPStatus.UNPROCESSABLE_ENTITY,
            f"This took longer than the service's limit of {seconds:g} s, and was stopped. "
            "Ask for less.",
        )


class Pool:
    """Up to `size` workers for one kind of request, so that no kind can hold up another."""

    def __init__(self, folder: Path, size: int, seconds: float, *, patient: bool = False) -> None:
        self._seconds = seconds
        self._workers = [Worker(folder, patient=patient) for _ in range(size)]
        self._threads = ThreadPoolExecutor(size)
        # The one last used comes first, so that more start only when requests overlap.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    async def run(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        work = partial(function, *arguments, **keywords)
        return await asyncio.wrap_future(self._threads.submit(self._call, work))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def _call(self, work: Callable[[], T]) -> T:
        worker = self._idle.get()
        try:
            worker.start()
            return worker.call(work, self._seconds)
        finally:
            self._idle.put(worker)


def _serve(pipe: Connection, folder: Path, patient: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the service, which then stops us
    Thread(target=_end_with_service, daemon=True).start()
    if patient and hasattr(os, "nice"):
        os.nice(5)
    _move_to(folder)
    import_module("regugraph.web.answers")
    logger.setLevel(logging.DEBUG)
    with listening(pipe.send), suppress(EOFError, BrokenPipeError):
        pipe.send("ready")
        while True:
            pipe.send(_outcome(pipe.recv()))


def _move_to(folder: Path) -> None:
    """A file wins over a download of the same name, so work where there is no user's file."""
    for name in FOLDER_VARIABLES:
        if value := os.environ.get(name):
            os.environ[name] = str(Path(value).expanduser().resolve())
    os.chdir(folder)
    tempfile.tempdir = str(folder)  # so that a stopped worker leaves nothing elsewhere


def _outcome(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except (RegugraphError, OSError) as error:
        return refusal_of(error)
    except Exception:
        traceback.print_exc()
        return RefusalError(HTTPStatus.INTERNAL_SERVER_ERROR, FAULT)


def _end_with_service() -> None:
    cast(BaseProcess, multiprocessing.parent_process()).join()
    _kill_family(os.getpid())


def _kill_family(pid: int) -> None:
    """The process, and the Python processes that it started. A Neo4j server is left running."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for child in parent.children():
            with suppress(psutil.Error):
                if child.exe() == parent.exe():
                    child.kill()
        parent.kill()
