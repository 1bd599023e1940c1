"""Time regugraph, beside its peers, and print the results as Markdown tables.

    python -m benchmarks [PART...]

It runs on Linux, with a Neo4j of its own in a temporary folder, and needs the `benchmark` extra.
"""

import argparse
import os
import sys
import time
import traceback
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import regugraph
from benchmarks.speed import commands, interfaces, kernels, scale, service
from benchmarks.speed.timing import Row
from regugraph.server.local import LocalServer

# The parts share one graph, so those that fill it come last.
PARTS = {
    "demo": commands.demo,
    "crowd": scale.crowd,
    "load": commands.loading,
    "service": service.under_load,
    "commands": commands.analyses,
    "kernels": kernels.against_peers,
    "interfaces": interfaces.every_feature,
    "samples": scale.samples,
    "knowledge": scale.knowledge,
}


def print_tables(rows: Iterable[Row]) -> None:
    """Each row as soon as it comes, under a new header whenever the columns change."""
    columns = None
    for row in rows:
        if columns != list(row):
            columns = list(row)
            print("\n|", " | ".join(columns), "|\n|" + "---|" * len(columns))
        print("|", " | ".join(map(str, row.values())), "|", flush=True)


def run_part(name: str) -> bool:
    print(f"\n## {name}\n\n{PARTS[name].__doc__}", flush=True)
    start = time.monotonic()
    try:
        regugraph.start_database()
        print_tables(PARTS[name]())
    except Exception:
        print(f"\nThis part failed:\n\n```\n{traceback.format_exc()}```", flush=True)
        return False
    print(f"\nThis part took {time.monotonic() - start:.0f} s.", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (all)")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    with TemporaryDirectory(prefix="regugraph-benchmarks-") as folder, chdir(folder):
        home = Path(folder, "home")
        os.environ.pop("NEO4J_URI", None)
        os.environ["REGUGRAPH_HOME"] = str(home)
        try:
            finished = [run_part(name) for name in PARTS if name in chosen]
        finally:
            LocalServer(home).stop()
    sys.exit(not all(finished))


if __name__ == "__main__":
    main()
