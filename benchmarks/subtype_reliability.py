"""Whether subtyping says "none" where there are none, and how it places samples that come later.

    python -m benchmarks.subtype_reliability [nulls] [new] [--draws 10] [--cohorts NAME...]

`nulls`: the share of cohorts with no subtypes, drawn with a panel cohort's size, mean and
covariance, that get "no clear subtypes".
`new`: a model is fitted on 80% of a cohort. `same` is the share of the other 20% that land in the
subtype that a fit on everyone gives them; an unassigned sample counts as a miss. `foreign` is the
share of other tissues' samples that are unassigned, and `hardest` that of the worst tissue.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from benchmarks import cohorts
from benchmarks.subtype_accuracy import Problem, problem
from regugraph.analytics.parallel import each, workers
from regugraph.analytics.subtypes.model import Fit, fit, score

NULLS = {
    "gaussian": lambda random, shape: random.normal(size=shape),
    "t3": lambda random, shape: random.normal(size=shape) / np.sqrt(random.chisquare(3, shape[1])),
    "t5": lambda random, shape: (
        random.normal(size=shape) / np.sqrt(random.chisquare(5, shape[1]) / 3)
    ),
    "t3-factors": lambda random, shape: random.standard_t(3, shape) / np.sqrt(3),
}
# Cohorts of one tissue each, with the panel cohorts that they are not foreign to.
FOREIGN = {
    "GSE4183": ("crc", "lung"),  # the lung cohort holds metastases from the colon
    "GSE781": ("renal",),
    "GSE19420": ("sarcoma",),
    "medulloblastoma_kool": ("cns", "pedbrain", "glioma", "medulloblastoma"),
}
SHARED_GENES = 0.7


def finds_none(task: Problem, mean: np.ndarray, factors: np.ndarray, draw: int) -> dict[str, bool]:
    patients = np.arange(len(task.labels))
    found = {}
    for name, distribution in NULLS.items():
        scores = distribution(np.random.default_rng(draw), (factors.shape[1], len(patients)))
        values = np.asfortranarray(mean + factors @ scores.astype(np.float32))
        found[name] = (
            fit(values, task.regulons, patients=patients, controls=patients[:0]).model.k == 0
        )
    return found


def nulls(cohort: cohorts.PanelCohort, draws: int) -> pd.Series:
    mean = np.nanmean(cohort.patients, axis=1, keepdims=True)
    axes, spreads, _ = np.linalg.svd(np.nan_to_num(cohort.patients - mean), full_matrices=False)
    factors = axes * spreads / np.float32(np.sqrt(len(cohort.labels) - 1))
    work = partial(finds_none, problem(cohort), mean, factors)
    return pd.DataFrame(each(work, range(draws), cohort.name)).mean()


def fit_on(task: Problem, patients: np.ndarray) -> Fit:
    return fit(task.values, task.regulons, patients=patients, controls=task.controls, k=task.k)


def held_out(task: Problem, full: np.ndarray, draw: int) -> dict[str, float]:
    order = np.random.default_rng(draw).permutation(len(full))
    later, first = np.split(order, [round(0.2 * len(order))])
    found = fit_on(task, first)
    # The two fits' subtypes are matched on the patients that both saw.
    overlap = np.zeros((task.k, task.k))
    np.add.at(overlap, (found.labels, full[first]), 1)
    _, match = linear_sum_assignment(overlap, maximize=True)
    placed = score(found.model, task.values[:, later])
    same = (match[placed.labels] == full[later]) & ~placed.unlike
    return {"same": same.mean(), "unassigned": placed.unlike.mean()}


def new(cohort: cohorts.PanelCohort, draws: int) -> pd.Series:
    task = problem(cohort)
    full = fit_on(task, np.arange(len(cohort.labels)))
    own = pd.DataFrame(each(partial(held_out, task, full.labels), range(draws), cohort.name)).mean()
    refused = [score(full.model, values).unlike.mean() for values in other_tissues(cohort)]
    return pd.concat([own, pd.Series({"foreign": np.mean(refused), "hardest": min(refused)})])


def other_tissues(cohort: cohorts.PanelCohort) -> list[np.ndarray]:
    found = []
    for name, related in FOREIGN.items():
        other = cohorts.cohort(name)
        alike = cohort.name.startswith(related)
        if not alike and cohort.genes.isin(other.genes).mean() >= SHARED_GENES:
            found.append(pd.DataFrame(other.values, other.genes).reindex(cohort.genes).to_numpy())
    return found


def main() -> None:
    studies = {"nulls": nulls, "new": new}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", default=list(studies))
    parser.add_argument("--cohorts", nargs="+")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with workers(options.jobs):
        for name in options.studies:
            rows = {c.name: studies[name](c, options.draws) for c in cohorts.panel(options.cohorts)}
            table = pd.DataFrame(rows).T
            table.loc["mean"] = table.mean()
            print(table.to_string(float_format="{:.3f}".format), end="\n\n")


if __name__ == "__main__":
    main()
