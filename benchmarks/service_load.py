"""Clients ask for neighbourhoods while analyses run: through the service, then over bare Bolt.

    python -m benchmarks.service_load [--clients 20] [--seconds 60]

Each client is a process that asks again as soon as it is answered, for CollecTRI's regulators in a
seeded order. Both ways end in a record for each edge. It starts a Neo4j and a service of its own.
"""

import argparse
import http.client
import json
import os
import random
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import neo4j
import pandas as pd

import regugraph
from benchmarks.cohorts import DATA
from benchmarks.serving import Service, serving
from regugraph.server.address import Address
from regugraph.server.local import LocalServer

STUDY = "crc_tcga_cms"
WARM_UP_SECONDS = 15  # for the workers to start, and for Java to compile the queries

EDGES = """
MATCH (entity:Entity:Regugraph {name: $name})
CALL (entity) {
  MATCH (entity)-[edge:EXPRESSION|PROMOTER_BINDING]->() RETURN 'down' AS direction, edge
  UNION ALL
  MATCH (entity)<-[edge:EXPRESSION|PROMOTER_BINDING]-() RETURN 'up' AS direction, edge
}
RETURN direction, startNode(edge).name AS regulator, endNode(edge).name AS target,
       edge.sign AS sign, type(edge) AS relation, edge.network AS network, edge.pmids AS pmids
"""

Ask = Callable[[str], list[dict]]


def over_http(url: str, token: str) -> Ask:
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {token}"}

    def ask(name: str) -> list[dict]:
        connection.request("GET", f"/api/neighbours?{urlencode({'name': name})}", headers=headers)
        return json.load(connection.getresponse())["rows"]

    return ask


def over_bolt(address: Address) -> Ask:
    driver = neo4j.GraphDatabase.driver(
        address.uri, auth=(address.username, address.password), notifications_min_severity="OFF"
    )
    session = driver.session(database="neo4j", default_access_mode=neo4j.READ_ACCESS)
    return lambda name: [dict(record.items()) for record in session.run(EDGES, name=name)]


def client(
    connect: Callable[[], Ask], sizes: dict[str, int], seconds: float, seed: int
) -> list[tuple[float, bool]]:
    """Each request's seconds, and whether it brought the right number of edges."""
    ask, draws, names, answers = connect(), random.Random(seed), sorted(sizes), []
    start = time.perf_counter() + WARM_UP_SECONDS
    while (before := time.perf_counter()) < start + seconds:
        name = draws.choice(names)
        try:
            right = len(ask(name)) == sizes[name]
        except Exception:
            right = False
        if before >= start or not right:
            answers.append((time.perf_counter() - before, right))
    return answers


@contextmanager
def analysing(service: Service) -> Iterator[list[str]]:
    """Keep one job running and the next waiting. Yields how each one ended."""
    states, stop = [], threading.Event()

    def submit(seed: int) -> str:
        settings = {"study": STUDY, "k": 4, "seed": seed}
        return service.client.post("/api/subtype", json=settings).raise_for_status().json()["id"]

    def keep_busy() -> None:
        jobs = [submit(0)]
        for seed in count(1):
            if not stop.is_set():
                jobs.append(submit(seed))
            if not jobs:
                return
            states.append(service.wait(jobs.pop(0))["state"])

    thread = threading.Thread(target=keep_busy)
    thread.start()
    try:
        yield states
    finally:
        stop.set()
        thread.join()


def measure(service: Service, address: Address, clients: int, seconds: float) -> pd.DataFrame:
    sizes = regugraph.query(
        "MATCH (e:Entity) WHERE EXISTS { (e)-[:EXPRESSION]->() } RETURN e.name AS name, "
        "COUNT { (e)-[:EXPRESSION]->() } + COUNT { (e)<-[:EXPRESSION]-() } AS edges"
    )
    ways = {
        "service": partial(over_http, service.url, service.token),
        "bolt": partial(over_bolt, address),
    }
    rows = {}
    for way, connect in ways.items():
        work = partial(client, connect, dict(sizes.itertuples(index=False)), seconds)
        with analysing(service) as jobs, ProcessPoolExecutor(clients, get_context("spawn")) as pool:
            answers = [answer for some in pool.map(work, range(clients)) for answer in some]
        table = pd.DataFrame(answers, columns=["seconds", "right"])
        rows[way] = {
            "requests": len(table),
            "errors": (~table["right"]).sum() + len(jobs) - jobs.count("done"),
            "analyses": len(jobs),
            "median_ms": 1000 * table["seconds"].median(),
            "p95_ms": 1000 * table["seconds"].quantile(0.95),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("NEO4J_URI", None)
        os.environ["REGUGRAPH_HOME"] = home
        server, cohort = LocalServer(Path(home)), DATA / "cohorts" / STUDY
        try:
            address = server.ensure_running()
            regugraph.load_genes(DATA / "knowledge/annotations/hgnc_complete_set.txt.gz")
            regugraph.load_network(DATA / "knowledge/networks/collectri.csv.gz")
            regugraph.load_study(
                STUDY, cohort / "expression.tsv.gz", samples=cohort / "samples.tsv"
            )
            with serving() as service:
                table = measure(service, address, options.clients, options.seconds)
        finally:
            server.stop()
    print(table.round(1).to_string())
    print(f"95th percentile: {table['p95_ms']['service'] / table['p95_ms']['bolt']:.2f} x Bolt's")


if __name__ == "__main__":
    main()
