"""The service under load."""

from collections.abc import Iterator

import regugraph
from benchmarks import cohorts, service_load
from benchmarks.serving import serving
from benchmarks.speed import inputs
from benchmarks.speed.timing import Cost, Row, within
from regugraph.server.local import LocalServer, default_home


def under_load() -> Iterator[Row]:
    """20 clients ask for neighbourhoods for a minute each way, while analyses run."""
    inputs.load_knowledge()
    folder = cohorts.DATA / "cohorts" / service_load.STUDY
    regugraph.load_study(folder.name, folder / "expression.tsv.gz", samples=folder / "samples.tsv")
    with serving() as service:
        address = LocalServer(default_home()).ensure_running()
        table = service_load.measure(service, address, clients=20, seconds=60)
    yield from table.round(1).reset_index(names="through").to_dict("records")
    ours, theirs = (Cost(table["p95_ms"][way] / 1000) for way in ("service", "bolt"))
    yield within("95th percentile", ours, "bare Bolt", theirs, target=3)
