import logging
import os
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from regugraph.analytics import parallel
from regugraph.analytics.parallel import each, workers
from regugraph_messages import RegugraphError, note


@pytest.fixture
def eager(monkeypatch):
    """Start processes however small the job."""
    monkeypatch.setattr(parallel, "STARTUP_SECONDS", 0)


def test_a_small_job_stays_in_this_process():
    with workers(jobs=2):
        assert set(each(lambda _: os.getpid(), range(20), "Working")) == {os.getpid()}


def test_processes_give_the_results_of_one_on_one_thread_each(eager):
    def spectrum(values, seed):
        rows = np.random.default_rng(seed).permutation(len(values))[:2000]
        threads = {pool["num_threads"] for pool in threadpool_info()}
        return np.linalg.svd(values[rows], compute_uv=False).tobytes(), os.getpid(), threads

    work = partial(spectrum, np.random.default_rng(0).normal(size=(4000, 60)))
    with workers(jobs=1):
        alone, here, _ = zip(*each(work, range(8), "Working"), strict=True)
    with workers(jobs=2):
        together, elsewhere, threads = zip(*each(work, range(8), "Working"), strict=True)
    assert alone == together
    assert set(here) == {os.getpid()} < set(elsewhere)
    assert set().union(*threads) == {1}


def test_pieces_too_large_to_run_side_by_side_run_in_turn(eager):
    with workers(jobs=2):
        assert set(each(lambda _: os.getpid(), range(6), "Working", memory=2**60)) == {os.getpid()}


def test_the_death_of_a_process_is_explained(eager):
    def die_unless(parent, _):
        if os.getpid() != parent:
            os._exit(1)

    with workers(jobs=2), pytest.raises(RegugraphError, match="fewer --jobs"):
        each(partial(die_unless, os.getpid()), range(4), "Working")


def test_only_the_outer_job_reports(caplog):
    def piece(size):
        note("fitted")
        return sum(each(abs, range(size), "Inner"))

    with caplog.at_level(logging.DEBUG, "regugraph"):
        assert each(piece, [3, 4], "Outer") == [3, 6]
    assert caplog.messages == ["Outer: 0 of 2", "Outer: 1 of 2", "Outer: 2 of 2"]


def test_zero_jobs_are_refused():
    with pytest.raises(RegugraphError, match="1 or more"), workers(jobs=0):
        pass
