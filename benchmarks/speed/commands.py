"""Whole commands, against the scripts that a user would write in their place."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import regugraph
from benchmarks import cohorts
from benchmarks.speed import inputs
from benchmarks.speed.timing import Row, cli, faster, in_turn, python, under, within
from regugraph.server.local import LocalServer, default_home
from regugraph_cypher.graph import cypher

PEERS = Path(__file__).parent / "peers"
PROSTATE = "prostate_singh"


def demo() -> Iterator[Row]:
    """The first commands, on a new server and with nothing compiled."""
    trace = [sys.executable, "-X", "importtime", "-m", "regugraph", "--help"]
    imported = subprocess.run(trace, capture_output=True, text=True, check=True).stderr.split()
    heavy = sorted({"numpy", "pandas", "neo4j"} & set(imported)) or "no numpy, pandas or driver"
    [cost] = in_turn(partial(cli, "--help"))
    yield {"work": "`--help`", "regugraph": cost, "note": f"imports {heavy}"}

    compiled: set[Path] = set()
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(cache := Path("compiled").resolve())):
        for turn in ("first", "second"):
            cost, new = cli("demo"), set(cache.rglob("*.nbc")) - compiled
            compiled |= new
            yield {"work": f"{turn} `demo`", "regugraph": cost, "note": f"compiles {len(new)}"}
    regugraph.remove_demos()


def loading() -> Iterator[Row]:
    """Loading, as whole processes."""
    inputs.load_knowledge()
    regugraph.remove("network", inputs.NETWORK)
    cost = cli("load", "network", inputs.COLLECTRI, "--name", inputs.NETWORK)
    yield under("`load network`, CollecTRI", cost, seconds=5)

    matrix, names = inputs.study_files(1_000).matrix, count()
    ours, theirs = in_turn(
        lambda: cli("load", "study", f"loaded-{next(names)}", matrix),
        partial(python, "-c", f"import pandas; pandas.read_csv('{matrix}', sep='\\t')"),
    )
    yield within("`load study`, 20,000 x 1,000", ours, "`pandas.read_csv`", theirs, target=3)


def analyses() -> Iterator[Row]:
    """Whole processes with their graph writes, and peers' scripts. All may use every core."""
    inputs.load_knowledge()
    names = count()

    def anew(*arguments: object):
        return lambda: cli(*arguments, "--name", f"analysis-{next(names)}")

    def subtype(samples: int):
        return anew("subtype", inputs.loaded_study(samples), "--k", 4, "--network", inputs.NETWORK)

    files = inputs.study_files(1_000)
    script = PEERS / "pandas_decoupler_ward.py", files.matrix, files.sheet, inputs.COLLECTRI
    ours, theirs = in_turn(subtype(1_000), partial(python, *script))
    yield faster(
        "`subtype --k 4`, 1,000 samples", ours, "pandas, decoupler, Ward", theirs, target=2
    )

    files, classes = _load_prostate(), ("--case", "Tumor", "--control", "Normal")
    [pathways] = in_turn(anew("pathways", PROSTATE, *classes, "--genesets", inputs.GENESETS))
    theirs = python(PEERS / "gseapy_only.py", files.matrix, files.sheet, inputs.CANONICAL)
    yield faster(f"`pathways`, {PROSTATE}", pathways, "GSEApy alone", theirs, target=3)
    last = regugraph.runs(PROSTATE)["analysis"].iloc[-1]

    address = LocalServer(default_home()).ensure_running()
    login = address.uri, address.username, address.password
    script = PEERS / "bare_driver.py", *login, cypher("explore/edges"), "TP53"
    ours, theirs = in_turn(partial(cli, "neighbours", "TP53"), partial(python, *script), runs=5)
    yield within("`neighbours TP53`", ours, "the driver and that query", theirs, target=1.5)

    yield under("`subtype --k 4`, 100 samples", *in_turn(subtype(100)), seconds=5)
    yield under(f"`pathways`, {PROSTATE}", pathways, seconds=10)
    yield under(
        f"`validate`, {PROSTATE}", cli("validate", PROSTATE, "--analysis", last), seconds=120
    )


def _load_prostate() -> inputs.Files:
    """Its probes are collapsed to genes beforehand, so the peer reads what the graph holds."""
    cohort = cohorts.cohort(PROSTATE)
    files = inputs.Files(Path("prostate.tsv"), Path("prostate-sheet.tsv"))
    values = pd.DataFrame(cohort.values, cohort.genes, cohort.samples.index)
    values.to_csv(files.matrix, sep="\t", float_format="%.4f")
    cohort.samples["group"].to_csv(files.sheet, sep="\t", index_label="sample")
    regugraph.load_study(PROSTATE, files.matrix, samples=files.sheet, control="Normal")
    return files
