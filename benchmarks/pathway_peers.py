"""GSEA against GSEApy and the rule search against pyfim: the same answers, and the time.

python -m benchmarks.pathway_peers gsea [--cohorts NAME...]
python -m benchmarks.pathway_peers rules [--pathways 40]
python -m benchmarks.pathway_peers sixty
"""

import argparse
import time
from collections.abc import Callable
from typing import TypeVar

import fim
import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from benchmarks import cohorts
from benchmarks.pathway_accuracy import ASSAY, CONTRASTS, contrast
from regugraph.analytics.parallel import workers
from regugraph.analytics.pathways.fit import fit
from regugraph.analytics.pathways.gsea import gsea
from regugraph.analytics.pathways.model import item_states
from regugraph.analytics.pathways.permutations import exchanges
from regugraph.analytics.pathways.rules import mine_rules
from regugraph.analytics.pathways.screening import find_candidates
from regugraph.analytics.pathways.settings import Settings, Thresholds

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the processor's time for it in seconds."""
    start = time.process_time()
    return work(), time.process_time() - start


def real_items(name: str, pathways: int) -> tuple[np.ndarray, np.ndarray]:
    """The up and down states of a cohort's best pathways, passed or not, and its classes."""
    settings = Settings(max_pathways=pathways, top=1, permutations=100)
    found = fit({ASSAY: contrast(name)}, cohorts.genesets(), settings, descriptive=True)[ASSAY]
    return item_states(found.activities), found.candidates.design.is_case


def pyfim_rules(items: np.ndarray, in_class: np.ndarray, limits: Thresholds) -> list[tuple]:
    """Every closed set of the class by pyfim, then judged and sorted."""
    baskets = [np.flatnonzero(sample).tolist() for sample in items.T[in_class]]
    least = int(np.ceil(limits.support * len(baskets)))
    closed = dict(fim.fpgrowth(baskets, target="c", supp=-least, zmin=2, report="a"))
    # pyfim leaves out the set that every basket holds.
    if len(always := tuple(np.flatnonzero(items[:, in_class].all(axis=1)).tolist())) > 1:
        closed[always] = len(baskets)

    others = [int.from_bytes(np.packbits(row).tobytes()) for row in items[:, ~in_class]]
    candidates = []
    for itemset, inside in closed.items():
        holders = -1
        for item in itemset:
            holders &= others[item]
        held = inside + holders.bit_count()
        confidence = inside / held
        if confidence >= limits.confidence and confidence > limits.lift * in_class.mean():
            candidates.append((inside, held, itemset))
    log_p = {
        (inside, held): hypergeom.logsf(inside - 1, len(in_class), len(baskets), held).round(7)
        for inside, held in {rule[:2] for rule in candidates}
    }
    ranked = sorted((log_p[a, held], len(s), tuple(sorted(s))) for a, held, s in candidates)
    return [itemset for _, _, itemset in ranked[: limits.top]]


def against_gseapy(name: str, options: argparse.Namespace) -> dict[str, float]:
    """Signal-to-noise and 1,000 permutations, on one matrix and one thread."""
    import gseapy

    sets = find_candidates(contrast(name), cohorts.genesets(), Settings(method="published"))
    values, is_case = sets.scores.astype(float), sets.design.is_case
    order = np.argsort(~is_case, kind="stable")  # GSEApy's case is the first class that it meets
    genes = np.split(sets.genes.to_numpy()[sets.members.indices], sets.members.indptr[1:-1])

    def ours(permutations: int = 1000):
        permuted = exchanges(sets.design).draw(permutations, np.random.default_rng(0))
        return gsea(values, sets.members, is_case, permuted, ["signal_to_noise"])[0]

    def theirs():
        return gseapy.gsea(
            data=pd.DataFrame(values[:, order], index=sets.genes).rename(columns=str),
            gene_sets=dict(zip(sets.names, map(list, genes), strict=True)),
            cls=np.where(is_case[order], "case", "control").tolist(),
            threads=1,
        ).res2d.set_index("Term")

    ours(10)
    (found, seconds), (expected, peer_seconds) = timed(ours), timed(theirs)
    expected = expected.loc[sets.names, ["ES", "NES"]].astype(float)
    return {
        "genes": len(values),
        "sets": len(genes),
        "largest ES difference": np.abs(found.es - expected["ES"]).max(),
        "NES correlation": np.corrcoef(found.nes, expected["NES"])[0, 1],
        "seconds": seconds,
        "GSEApy": peer_seconds,
    }


def against_pyfim(name: str, options: argparse.Namespace) -> dict[str, float]:
    """Both classes' best 250 rules."""
    items, is_case = real_items(name, options.pathways)
    classes = is_case, ~is_case
    found, seconds = timed(lambda: [mine_rules(items, c, Thresholds()) for c in classes])
    expected, peer_seconds = timed(lambda: [pyfim_rules(items, c, Thresholds()) for c in classes])
    itemsets = [[tuple(np.flatnonzero(row)) for row in rules.items] for rules in found]
    return {
        "rules": sum(map(len, itemsets)),
        "same": itemsets == expected,
        "seconds": seconds,
        "pyfim": peer_seconds,
    }


def sixty(name: str, options: argparse.Namespace) -> dict[str, float]:
    """Both classes' best 250 rules among 60 pathways."""
    import tracemalloc

    items, is_case = real_items(name, 60)
    tracemalloc.start()
    _, seconds = timed(lambda: [mine_rules(items, c, Thresholds()) for c in (is_case, ~is_case)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"pathways": len(items) // 2, "seconds": seconds, "MiB": peak / 2**20}


STUDIES = {
    "gsea": (against_gseapy, ["prostate_singh"]),
    "rules": (against_pyfim, ["prostate_singh", "tcga_prad_paired"]),
    "sixty": (sixty, list(CONTRASTS)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--cohorts", nargs="+", choices=CONTRASTS)
    parser.add_argument("--pathways", type=int, default=40)
    options = parser.parse_args()
    measure, usual = STUDIES[options.study]
    with workers(1):
        rows = {name: measure(name, options) for name in options.cohorts or usual}
    print(pd.DataFrame.from_dict(rows, orient="index").to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
