"""Loading a large matrix into the graph, against only parsing it with pandas.

    python -m benchmarks.load_study [--genes 20000] [--samples 1000] [--runs 3]

Each is a whole process, timed in turn. The study goes into the graph of `REGUGRAPH_HOME`, which
should hold no network: the genes are made up.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

STUDY = "load-benchmark"
DISTINCT_ROWS = 200


def write_matrix(path: Path, genes: int, samples: int) -> None:
    """Log values to four decimals. Rows recur, which makes the file quick to write."""
    values = np.random.default_rng(0).normal(8, 2, (DISTINCT_ROWS, samples))
    rows = ["\t".join(f"{value:.4f}" for value in row) for row in values]
    with path.open("w") as file:
        print("gene", *(f"S{n}" for n in range(samples)), sep="\t", file=file)
        for n in range(genes):
            print(f"GENE{n}", rows[n % DISTINCT_ROWS], sep="\t", file=file)


def measure(*command: str) -> dict[str, float]:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    seconds = time.perf_counter() - start
    return {
        "seconds": seconds,
        "cpu": usage.ru_utime + usage.ru_stime,
        "GiB": usage.ru_maxrss / 2**20,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--genes", type=int, default=20_000)
    parser.add_argument("--samples", type=int, default=1_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    regugraph = str(Path(sys.executable).with_name("regugraph"))
    measure(regugraph, "db", "start")
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "matrix.tsv")
        write_matrix(path, options.genes, options.samples)
        parse = f"import pandas; pandas.read_csv({str(path)!r}, sep='\\t', index_col=0)"
        for _ in range(options.runs):
            rows.append({"job": "pandas.read_csv", **measure(sys.executable, "-c", parse)})
            rows.append(
                {"job": "load study", **measure(regugraph, "load", "study", STUDY, str(path))}
            )
            measure(regugraph, "remove", "study", STUDY, "--yes")
    print(pd.DataFrame(rows).groupby("job").median().round(2))


if __name__ == "__main__":
    main()
