"""Independent pieces of work (draws, folds, permutations), on this machine or on a Dask cluster.

Every piece runs on one thread wherever it runs, so that its floating-point sums, and with them
the results, do not depend on the number of workers.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from threadpoolctl import threadpool_limits

from regugraph_messages import RegugraphError, quietly, track, warn

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
R = TypeVar("R")

STARTUP_SECONDS = 2.0  # about what a new process needs to import the numerical libraries


@dataclass(frozen=True)
class _Workers:
    jobs: int | None = None
    cluster: "Client | None" = None


_workers: ContextVar[_Workers | None] = ContextVar("workers", default=None)
_inside_piece = ContextVar("inside_piece", default=False)


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Within the block, `each` uses `jobs` processes (default: one a core) or a Dask cluster."""
    if jobs is not None and jobs < 1:
        raise RegugraphError(f"--jobs must be 1 or more, not {jobs}.")
    with ExitStack() as stack:
        cluster = stack.enter_context(_connect(scheduler)) if scheduler else None
        stack.callback(_workers.reset, _workers.set(_Workers(jobs, cluster)))
        yield


def each(function: Callable[[T], R], items: Iterable[T], task: str, *, memory: int = 0) -> list[R]:
    """`[function(item) for item in items]`, in parallel where that pays, with progress.

    Bind what all pieces share with `functools.partial`: it reaches each worker once. An item
    carries its own seed. `memory` is the bytes that one piece needs, and caps the processes.
    """
    pieces = list(items)
    if _inside_piece.get():
        return [function(piece) for piece in pieces]
    setting = _workers.get() or _Workers()
    if setting.cluster:
        results = _on_cluster(function, pieces, setting.cluster)
    else:
        results = _on_this_machine(function, deque(pieces), setting.jobs, memory)
    return list(track(results, task, len(pieces)))


def _run(function: Callable[[T], R], piece: T) -> R:
    token = _inside_piece.set(True)
    try:
        # Another process cannot speak to the user, so a piece in this one does not either.
        with threadpool_limits(1), quietly():
            return function(piece)
    finally:
        _inside_piece.reset(token)


def _on_this_machine(
    function: Callable[[T], R], pieces: deque[T], jobs: int | None, memory: int
) -> Iterator[R]:
    """Work in this process until what is left has proved worth starting others."""
    start = time.monotonic()
    while pieces:
        before = time.monotonic()
        yield _run(function, pieces.popleft())
        now = time.monotonic()
        left = (now - before) * len(pieces)
        if len(pieces) > 1 and now - start >= STARTUP_SECONDS and left >= 3 * STARTUP_SECONDS:
            yield from _in_processes(function, pieces, jobs, memory)
            return


def _in_processes(
    function: Callable[[T], R], pieces: deque[T], jobs: int | None, memory: int
) -> Iterator[R]:
    import joblib
    import psutil

    affordable = max(1, psutil.virtual_memory().available // max(memory, 1))
    count = min(jobs or joblib.cpu_count(), affordable, len(pieces))
    # Copy-on-write maps share large arrays, yet look writable to compiled kernels.
    with joblib.parallel_config("loky", n_jobs=count, inner_max_num_threads=1, mmap_mode="c"):
        pool = joblib.Parallel(return_as="generator")
    try:
        yield from pool(joblib.delayed(_run)(function, piece) for piece in pieces)
    except BrokenExecutor as error:
        raise RegugraphError(
            "A worker process died, most likely for want of memory. Pass fewer --jobs."
        ) from error


def _on_cluster(function: Callable[[T], R], pieces: list[T], cluster: "Client") -> Iterator[R]:
    import dask
    from distributed import KilledWorker

    # Shared data is a task's result, which the scheduler can make again when its worker dies.
    # joblib's Dask backend scatters it instead, and then the whole job is lost.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        shared = cluster.submit(partial(_same, function), pure=False)
        futures = [
            cluster.submit(partial(_run, piece=piece), shared, pure=False) for piece in pieces
        ]
    try:
        yield from (future.result() for future in futures)
    except (KilledWorker, CancelledError) as error:
        raise RegugraphError(
            "The Dask cluster gave up: its scheduler went away, or its workers kept dying. See "
            "their logs; each worker needs this version of regugraph, and memory for the study."
        ) from error


def _same(value: T) -> T:
    return value


def _connect(scheduler: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise RegugraphError("--scheduler needs Dask: pip install distributed.") from error
    try:
        cluster = Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise RegugraphError(
            f"No Dask scheduler answers at {scheduler}. Give the address that `dask scheduler` "
            "printed, or leave out --scheduler to work on this machine."
        ) from error
    if not cluster.nthreads():
        warn(f"The Dask scheduler at {scheduler} has no workers: work waits until one joins.")
    return cluster
