import pytest
from distributed import LocalCluster


@pytest.fixture(scope="session")
def cluster():
    """A real Dask scheduler with two worker processes, on loopback."""
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=False,
    ) as started:
        yield started
