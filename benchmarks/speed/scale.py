"""Many samples, many studies, and much knowledge."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

import regugraph
from benchmarks.speed import inputs
from benchmarks.speed.timing import Cost, Row, call, cli, in_turn, within
from regugraph.analytics import simulation

CLASSES = "--case", inputs.CASE, "--control", inputs.CONTROL
REGULATORS, TARGETS_EACH = 2_500, 2_000
SETS = 20_000


def samples() -> Iterator[Row]:
    """From 1,000 to 10,000 samples of 20,000 genes, as whole processes."""
    inputs.load_knowledge()
    for command in _life(100).values():
        cli(*command)
    few, many = _life(1_000), _life(10_000)
    for name in many:
        small, large = cli(*few[name]), cli(*many[name])
        yield within(f"`{name}`, 10,000 samples", large, "1,000 samples", small, target=15)

    numbers = count()

    def add(size: int) -> Cost:
        new = inputs.study_files(1, f"NEW{next(numbers)}-")
        return cli("add", f"of-{size}", new.matrix, "--samples", new.sheet)

    small, large = in_turn(partial(add, 100), partial(add, 10_000))
    yield within("`add` one to 10,000 samples", large, "to 100 samples", small, target=1.5)


def _life(size: int) -> dict[str, tuple]:
    study, files = f"of-{size}", inputs.study_files(size)
    sheet = "--samples", files.sheet, "--control", inputs.CONTROL
    return {
        "load study": ("load", "study", study, files.matrix, *sheet),
        "subtype": ("subtype", study, "--k", 4),
        "pathways": ("pathways", study, *CLASSES),
    }


def crowd() -> Iterator[Row]:
    """A study's tables from Python: among 100 other analysed studies, and once they are gone."""
    truth = simulation.simulate(patients_each=7, controls=5)
    regugraph.load_network(truth.network, demo=True, name="crowd")

    def analyse(study: str) -> None:
        options = {"samples": truth.sheet, "control": simulation.CONTROL, "demo": True}
        regugraph.load_study(study, truth.expression, **options)
        regugraph.subtype(study, k=3, networks=["crowd"])

    def tables() -> None:
        regugraph.show("subtypes", "crowd-0")
        regugraph.show("regulators", "crowd-0", sample="T01")

    for number in range(101):
        analyse(f"crowd-{number}")
    # In this order, whatever Java compiles in the meantime counts against the target.
    [among] = in_turn(partial(call, tables), runs=100, warm_up=300)
    for number in range(1, 101):
        regugraph.remove("study", f"crowd-{number}")
    [alone] = in_turn(partial(call, tables), runs=100, warm_up=50)
    regugraph.remove_demos()
    yield within("two tables, among 100 studies", among, "alone", alone, target=1.1)


def knowledge() -> Iterator[Row]:
    """A random network of 5 million edges and 20,000 random gene sets, as whole processes."""
    study, random = inputs.loaded_study(100), np.random.default_rng(0)
    network, genesets = _write_network(random), _write_genesets(random)
    commands = {
        "`load genesets`, 20,000 sets": ("load", "genesets", genesets, "--name", "large"),
        "`pathways` with them, 100 samples": ("pathways", study, *CLASSES, "--genesets", "large"),
        "`load network`, 5 million edges": ("load", "network", network, "--name", "large"),
        "`subtype` with it, 100 samples": ("subtype", study, "--k", 4, "--network", "large"),
        "`neighbours TP53` in it": ("neighbours", "TP53", "--network", "large"),
    }
    for work, command in commands.items():
        yield {"work": work, "regugraph": cli(*command)}


def _write_network(random: np.random.Generator) -> Path:
    genes, path = inputs.genes(), Path("large-network.tsv")
    sources = random.choice(len(genes), REGULATORS, replace=False).repeat(TARGETS_EACH)
    targets = [random.choice(len(genes), TARGETS_EACH, replace=False) for _ in range(REGULATORS)]
    edges = {
        "source": genes[sources],
        "target": genes[np.concatenate(targets)],
        "weight": random.choice([1, -1], len(sources)),
    }
    pd.DataFrame(edges).to_csv(path, sep="\t", index=False)
    return path


def _write_genesets(random: np.random.Generator) -> Path:
    """Sizes are log-uniform from 15 to 200 genes."""
    genes, path = inputs.genes().to_numpy(), Path("large-sets.gmt")
    with path.open("w") as file:
        for number, size in enumerate(np.geomspace(15, 200, SETS).astype(int)):
            members = random.choice(genes, size, replace=False)
            print(f"SET{number}", "", *members, sep="\t", file=file)
    return path
