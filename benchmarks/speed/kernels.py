"""The numerical kernels against their peers, in this process."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu
from threadpoolctl import threadpool_limits

from benchmarks import pathway_peers
from benchmarks.speed import inputs
from benchmarks.speed.timing import Cost, Row, call, faster, in_turn, under
from regugraph.analytics.parallel import workers
from regugraph.analytics.regulators.regulons import FEWEST_TARGETS, Regulons, build_regulons
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.regulators.snea import snea

SAMPLES = 1_000


def against_peers() -> Iterator[Row]:
    """The kernels and their peers, each on one thread."""
    import decoupler  # noqa: F401 - loads its BLAS, so that the limit below covers it

    with threadpool_limits(1), workers(1):
        log_ratios, _ = inputs.simulate(SAMPLES)
        log_ratios -= log_ratios.mean(axis=1, keepdims=True)
        yield from _regulators("DoRothEA", _edges(inputs.DOROTHEA), log_ratios, loop=False)
        yield from _regulators("CollecTRI", _edges(inputs.COLLECTRI), log_ratios, loop=True)
        yield from _pathways()


def _edges(path: Path) -> pd.DataFrame:
    edges = pd.read_csv(path).rename(columns={"tf": "source", "mor": "weight"})
    return edges[["source", "target", "weight"]].drop_duplicates(["source", "target"])


def _regulators(
    network: str, edges: pd.DataFrame, log_ratios: np.ndarray, *, loop: bool
) -> Iterator[Row]:
    """Both sides start from the table of edges. The loop is slow, so one sample stands for all."""
    import decoupler

    ours = edges.rename(columns={"source": "regulator", "weight": "sign"})
    regulons = partial(build_regulons, ours, inputs.genes())
    frame = pd.DataFrame(log_ratios.T, columns=inputs.genes()).rename(index=str)
    signed, ranked, ulm = in_turn(
        partial(call, lambda: signed_scores(regulons(), log_ratios)),
        partial(call, lambda: snea(regulons(), log_ratios)),
        partial(call, lambda: decoupler.mt.ulm(frame, edges, tmin=FEWEST_TARGETS)),
    )
    yield faster(f"signed scores, {network}", signed, "decoupler ULM", ulm, target=5)
    yield faster(f"SNEA, {network}", ranked, "decoupler ULM", ulm, target=1)
    if loop:
        looped = Cost(SAMPLES * call(partial(_scipy_loop, regulons(), log_ratios[:, 0])).seconds)
        yield faster(f"SNEA, {network}", ranked, "a SciPy loop", looped, target=1000)


def _scipy_loop(regulons: Regulons, sample: np.ndarray) -> None:
    background = np.repeat(sample, regulons.connectivity.astype(int))
    for regulator in range(len(regulons.names)):
        mannwhitneyu(sample[regulons.targets(regulator)], background)


def _pathways() -> Iterator[Row]:
    options = Namespace(pathways=40)
    found = pathway_peers.against_gseapy("prostate_singh", options)
    work = f"GSEA, 1,000 permutations, {found['sets']} sets"
    yield faster(work, Cost(found["seconds"]), "GSEApy", Cost(found["GSEApy"]), target=20)

    pathway_peers.sixty("prostate_singh", options)  # loads the compiled search
    found = pathway_peers.against_pyfim("prostate_singh", options)
    assert found["same"], "pyfim found other rules"
    work = f"the top 250 rules, {options.pathways} pathways"
    yield faster(work, Cost(found["seconds"]), "pyfim, sorted", Cost(found["pyfim"]), target=10)

    found = pathway_peers.sixty("prostate_singh", options)
    yield under("the top 250 rules, 60 pathways", Cost(found["seconds"]), seconds=5)
