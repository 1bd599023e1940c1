"""How well each method finds the known groups of the public cohorts.

    python -m benchmarks.subtype_accuracy [--methods robust pam] [--cohorts NAME...] [--draws 30]

Prints the mean adjusted Rand index over subsamples of 90% of the patients. All methods see the
same draws, refit everything in each, and are told the true number of groups (but `robust-auto`).
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from benchmarks import cohorts
from regugraph.analytics.evidence import baselines
from regugraph.analytics.evidence.resampling import subsamples
from regugraph.analytics.parallel import each, workers
from regugraph.analytics.regulators.profiles import gene_means, standardise
from regugraph.analytics.regulators.regulons import Regulons, build_regulons
from regugraph.analytics.subtypes import model, ward

VARIABLE_GENES = 2000


@dataclass(frozen=True)
class Problem:
    """A cohort to cluster. The patients are the first columns of `values`."""

    values: np.ndarray
    controls: np.ndarray
    labels: np.ndarray
    k: int
    regulons: Regulons
    pathways: csr_array


def problem(cohort: cohorts.PanelCohort) -> Problem:
    values = np.asfortranarray(np.hstack([cohort.patients, cohort.controls]))
    controls = np.arange(len(cohort.labels), values.shape[1])
    regulons = build_regulons(cohorts.network(), cohort.genes)
    members = pd.Series(cohorts.genesets()).explode().rename_axis("regulator")
    sets = members.reset_index(name="target").drop_duplicates().assign(sign=1)
    pathways = build_regulons(sets, cohort.genes).members
    return Problem(values, controls, cohort.labels, cohort.k, regulons, pathways)


def regugraph(task: Problem, drawn: np.ndarray, method: str, choose_k: bool = False) -> np.ndarray:
    k = None if choose_k else task.k
    return model.fit(
        task.values, task.regulons, patients=drawn, controls=task.controls, method=method, k=k
    ).labels


def pam(task: Problem, drawn: np.ndarray) -> np.ndarray:
    return baselines.pam_labels(baselines.complete_profiles(task.values, drawn), task.k)


def gsva(task: Problem, drawn: np.ndarray, of_regulons: bool) -> np.ndarray:
    sets = task.regulons.members if of_regulons else task.pathways
    return baselines.gsva_labels(baselines.complete_profiles(task.values, drawn), sets, task.k)


def ulm(task: Problem, drawn: np.ndarray) -> np.ndarray:
    """decoupler's univariate linear model on the log-ratios, then Ward."""
    import decoupler

    profiles = baselines.complete_profiles(task.values, drawn)
    reference = standardise(task.values, task.controls) if len(task.controls) else profiles
    log_ratios = profiles - gene_means(reference)[:, None]
    edges, genes = task.regulons.signs.tocoo(), np.array(task.regulons.genes)
    network = {"source": edges.row.astype(str), "target": genes[edges.col], "weight": edges.data}
    samples = pd.DataFrame(log_ratios.T, index=drawn.astype(str), columns=genes)
    scores, _ = decoupler.mt.ulm(samples, pd.DataFrame(network), empty=False)
    return baselines.ward_labels(scores.to_numpy().T, task.k)


def variable_genes(task: Problem, drawn: np.ndarray, euclidean: bool) -> np.ndarray:
    """Ward on the most variable genes, by 1 - Pearson r or by Euclidean distance."""
    profiles = baselines.complete_profiles(task.values, drawn)
    variable = profiles[np.argsort(-profiles.var(axis=1))[:VARIABLE_GENES]]
    if euclidean:
        return ward.cut_tree(ward.ward_tree(variable.T), task.k)
    return baselines.ward_labels(variable, task.k)


METHODS: dict[str, Callable[[Problem, np.ndarray], np.ndarray]] = {
    "robust": partial(regugraph, method="robust"),
    "robust-auto": partial(regugraph, method="robust", choose_k=True),
    "published": partial(regugraph, method="published"),
    "gsva-pathways": partial(gsva, of_regulons=False),
    "gsva-regulons": partial(gsva, of_regulons=True),
    "ulm": ulm,
    "pam": pam,
    "variable": partial(variable_genes, euclidean=False),
    "variable-euclidean": partial(variable_genes, euclidean=True),
}


def agreement(task: Problem, methods: list[str], drawn: np.ndarray) -> dict[str, float]:
    truth = task.labels[drawn]
    return {name: adjusted_rand_score(truth, METHODS[name](task, drawn)) for name in methods}


def accuracy(names: list[str] | None, methods: list[str], draws: int, seed: int) -> pd.DataFrame:
    """Cohorts x methods, with their mean as the last row."""
    rows = {}
    for cohort in cohorts.panel(names):
        drawn = subsamples(len(cohort.labels), draws, seed)
        scores = each(partial(agreement, problem(cohort), methods), drawn, cohort.name)
        rows[cohort.name] = pd.DataFrame(scores).mean()
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--cohorts", nargs="+")
    parser.add_argument("--draws", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with workers(options.jobs):
        table = accuracy(options.cohorts, options.methods, options.draws, options.seed)
    print(table.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
