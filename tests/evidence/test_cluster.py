import os
from contextlib import suppress
from functools import partial

import numpy as np
import psutil
import pytest

from regugraph.analytics.parallel import each, workers
from regugraph_messages import RegugraphError

VALUES = np.random.default_rng(0).normal(size=(4000, 60))


def test_results_survive_the_death_of_the_worker_that_holds_the_data(cluster, tmp_path):
    def spectrum(values, seed):
        rows = np.random.default_rng(seed).permutation(len(values))[:2000]
        return np.linalg.svd(values[rows], compute_uv=False).tobytes()

    def fatal_at_first(values, seed):
        with suppress(FileExistsError):
            (tmp_path / "killed").touch(exist_ok=False)
            psutil.Process().kill()
        return spectrum(values, seed), os.getpid()

    before = {worker.pid for worker in cluster.workers.values()}
    with workers(scheduler=cluster.scheduler_address):
        results, pids = zip(*each(partial(fatal_at_first, VALUES), range(12), "Work"), strict=True)
    assert list(results) == each(partial(spectrum, VALUES), range(12), "Work")
    assert os.getpid() not in pids
    assert sum(map(psutil.pid_exists, before)) == 1


def test_a_refusal_in_a_worker_reaches_the_user(cluster):
    def refuse(_):
        raise RegugraphError("Too few samples.")

    with workers(scheduler=cluster.scheduler_address), pytest.raises(RegugraphError, match="few"):
        each(refuse, range(2), "Work")


def test_an_address_that_is_none_is_explained():
    with (
        pytest.raises(RegugraphError, match="No Dask scheduler"),
        workers(scheduler="x://127.0.0.1"),
    ):
        pass
