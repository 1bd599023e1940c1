"""Nested accuracy, shuffled labels and a second cohort, for the pathway method.

python -m benchmarks.pathway_accuracy nested [--method published] [--cohorts NAME...]
python -m benchmarks.pathway_accuracy shuffled [--runs 20]
python -m benchmarks.pathway_accuracy second-cohort
"""

import argparse
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks import cohorts
from regugraph.analytics.parallel import workers
from regugraph.analytics.pathways.crossvalidation import cross_validate
from regugraph.analytics.pathways.fit import fit
from regugraph.analytics.pathways.model import score
from regugraph.analytics.pathways.permutations import exchanges
from regugraph.analytics.pathways.screening import Contrast
from regugraph.analytics.pathways.settings import Settings
from regugraph.workflows.pathways.contrasts import build_contrasts, find_block

ASSAY = "expression"
CONTRASTS = {
    "prostate_singh": ("Tumor", "Normal"),
    "tcga_prad_paired": ("tumor", "normal"),
    "tcga_brca_paired": ("tumor", "normal"),
    "breast_gse183947": ("tumor", "normal"),
    "prostate_gds2545": ("primary", "normal"),
    "crc_kim_fpkm": ("liver_metastasis", "primary"),
    "platelets_best_counts": ("Lung", "HC"),
    "GSE4183": ("CRC", "normal"),
    "GSE781": ("case", "control"),
    "GSE19420": ("case", "control"),
}


@cache
def contrast(name: str) -> Contrast:
    """The cohort's two classes, with its patients and batches."""
    cohort = cohorts.cohort(name)
    sheet, (case, control) = cohort.samples, CONTRASTS[name]
    is_case = (sheet["group"] == case)[sheet["group"].isin([case, control])]
    return build_contrasts({ASSAY: cohort}, sheet, is_case, find_block(sheet, None))[ASSAY]


def nested(name: str, settings: Settings, options: argparse.Namespace) -> dict[str, float]:
    """The sets that pass, and each kind of marker's accuracy over the four classifiers."""
    tests = fit({ASSAY: contrast(name)}, cohorts.genesets(), settings)[ASSAY].tests
    found = cross_validate({ASSAY: contrast(name)}, cohorts.genesets(), settings)
    return {
        "tested": len(tests),
        "passed": tests["passed"].sum(),
        **found.accuracy.groupby("markers")["accuracy"].mean(),
        "empty folds": found.accuracy["empty_folds"].max(),
        "rules' confidence": found.held_out["confidence"].mean(),
    }


def shuffled(name: str, settings: Settings, options: argparse.Namespace) -> dict[str, float]:
    """Runs that keep nothing under shuffled labels, and the accuracy of the first five.

    `forced` is that accuracy when no marker has to pass a test, so that a leak would show.
    """
    real, genesets = contrast(name), cohorts.genesets()
    labellings = exchanges(real.design).draw(options.runs, np.random.default_rng(2024))
    false = [{ASSAY: replace(real, design=replace(real.design, is_case=y))} for y in labellings]
    empty = sum(not fit(one, genesets, settings)[ASSAY].model.pathways.names for one in false)

    def accuracy(settings: Settings) -> float:
        tables = [cross_validate(one, genesets, settings, repeats=1).accuracy for one in false[:5]]
        return pd.concat(tables).query("markers == 'pathway-sets'")["accuracy"].mean()

    forced = replace(settings, fdr=1, permutations=100)
    return {
        "runs": len(false),
        "kept nothing": empty,
        "accuracy": accuracy(settings),
        "forced": accuracy(forced),
    }


def second_cohort(name: str, settings: Settings, options: argparse.Namespace) -> dict[str, float]:
    """The stored model on the cohort's independent test set."""
    model = fit({ASSAY: contrast(name)}, cohorts.genesets(), settings)[ASSAY].model
    test = cohorts.as_new_samples(f"{name}_test", name)
    called = score(model, test.values).probability > 0.5
    right = called == (test.samples["group"] == CONTRASTS[name][0])
    return {"samples": len(right), "right": right.sum()}


STUDIES = {
    "nested": (nested, list(CONTRASTS)[:4]),
    "shuffled": (shuffled, ["prostate_singh"]),
    "second-cohort": (second_cohort, ["prostate_singh"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--cohorts", nargs="+", choices=CONTRASTS)
    parser.add_argument("--method", default="robust")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    measure, usual = STUDIES[options.study]
    settings = Settings(method=options.method)
    with workers(options.jobs):
        rows = {name: measure(name, settings, options) for name in options.cohorts or usual}
    print(pd.DataFrame.from_dict(rows, orient="index").round(3).to_string())


if __name__ == "__main__":
    main()
