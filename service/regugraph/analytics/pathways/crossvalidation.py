"""Nested cross-validation: each fold refits everything, from the gene filter on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from regugraph.analytics.arrays import Indices, Mask, Matrix
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.parallel import each
from regugraph.analytics.pathways.fit import AssayFit, fit
from regugraph.analytics.pathways.limma import moderated_p, two_sided_p
from regugraph.analytics.pathways.model import Scores, score, score_activities
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.pathways.screening import Contrast
from regugraph.analytics.pathways.settings import Settings

FOLDS = 4
REPEATS = 8
GENE_MARKERS = 50
MARKERS = "genes", "pathways", "pathway-sets"

Row = dict[str, Any]


@dataclass(frozen=True)
class CrossValidation:
    """`accuracy` and `comparisons` are of the four classifiers; `held_out` of the stored model."""

    accuracy: pd.DataFrame
    comparisons: pd.DataFrame
    held_out: pd.DataFrame


def cross_validate(
    contrasts: Mapping[str, Contrast],
    genesets: Mapping[str, Sequence[str]],
    settings: Settings,
    *,
    repeats: int = REPEATS,
    seed: int = 0,
) -> CrossValidation:
    """Four folds, `repeats` times. All kinds of marker share the folds, as do a patient's samples.

    A patient's code must be the same in every assay.
    """
    outcomes = each(
        partial(_run_fold, contrasts, genesets, settings, seed),
        list(held_out_patients(contrasts, repeats, seed)),
        "Cross-validating",
        memory=3 * sum(contrast.values.nbytes for contrast in contrasts.values()),
    )
    calls, rules = (
        pd.DataFrame([row | {"fold": n} for n, rows in enumerate(part) for row in rows])
        for part in zip(*outcomes, strict=True)
    )
    return CrossValidation(_accuracy(calls), _comparisons(calls), _held_out(rules))


def held_out_patients(
    contrasts: Mapping[str, Contrast], repeats: int, seed: int
) -> Iterator[Indices]:
    """The patients that each fold holds out, with the classes spread as evenly as they allow."""
    is_case = np.concatenate([contrast.design.is_case for contrast in contrasts.values()])
    patients = np.concatenate([contrast.design.patients for contrast in contrasts.values()])
    for state in np.random.SeedSequence(seed).generate_state(repeats):
        folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=int(state))
        for _, test in folds.split(is_case, is_case, patients):
            yield np.unique(patients[test])


def corrected_t_test(differences: Matrix) -> float:
    """The two-sided p of paired differences over folds whose training sets overlap.

    The variance of their mean is widened by the ratio of test to training samples (Nadeau and
    Bengio 2003).
    """
    variance = differences.var(ddof=1) * (1 / len(differences) + 1 / (FOLDS - 1))
    t = differences.mean() / np.sqrt(max(variance, 1e-18))
    return float(two_sided_p(t, len(differences) - 1))


def _run_fold(
    contrasts: Mapping[str, Contrast],
    genesets: Mapping[str, Sequence[str]],
    settings: Settings,
    seed: int,
    patients: Indices,
) -> tuple[list[Row], list[Row]]:
    tested = {name: np.isin(c.design.patients, patients) for name, c in contrasts.items()}
    training = {name: c.subset(~tested[name]) for name, c in contrasts.items()}
    calls, rules = [], []
    for assay, fitted in fit(training, genesets, settings).items():
        test = contrasts[assay].subset(tested[assay])
        if not len(test.columns):
            continue
        truth, labels = test.design.is_case, fitted.candidates.design.is_case
        seen = score_activities(fitted.model, fitted.activities)
        unseen = score(fitted.model, test.values[:, test.columns])
        features = (
            _gene_markers(fitted, test, settings.fdr),
            (seen.pathways, unseen.pathways),
            (seen.sets, unseen.sets),
        )
        for markers, (known, new) in zip(MARKERS, features, strict=True):
            kind = {"assay": assay, "markers": markers, "features": len(known)}
            for classifier, called in _classify(known, labels, new, seed).items():
                calls.append(kind | {"classifier": classifier} | _confusion(called, truth))
        rules += [{"assay": assay} | row for row in _rule_outcomes(fitted, unseen, truth)]
    return calls, rules


def _gene_markers(fitted: AssayFit, test: Contrast, fdr: float) -> tuple[Matrix, Matrix]:
    """The training and test scores of limma's best genes."""
    candidates = fitted.candidates
    # limma shrinks variances, so it needs the genes' own, which z-scores have lost.
    centred = candidates.scores * candidates.scaling.spread[:, None].astype(np.float32)
    p = moderated_p(class_moments(centred, candidates.design.is_case))
    best = np.argsort(p, kind="stable")[: min(GENE_MARKERS, (benjamini_hochberg(p) < fdr).sum())]
    new = candidates.scaling.subset(best).scores(test.values[:, test.columns])
    return candidates.scores[best], new


def _classify(known: Matrix, labels: Mask, new: Matrix, seed: int) -> dict[str, Mask]:
    classifiers = {
        "knn": KNeighborsClassifier(min(5, len(labels))),
        "svm": SVC(),
        "random-forest": RandomForestClassifier(random_state=seed % 2**32),
        "naive-bayes": GaussianNB(),
    }
    if not len(known):
        return dict.fromkeys(classifiers, np.full(new.shape[1], labels.mean() > 0.5))
    # These classifiers cannot leave a value out, so a missing one gets the training mean.
    scaler = make_pipeline(StandardScaler(), SimpleImputer())
    known, new = scaler.fit_transform(known.T), scaler.transform(new.T)
    return {name: model.fit(known, labels).predict(new) for name, model in classifiers.items()}


def _confusion(called: Mask, truth: Mask) -> Row:
    return {
        "cases": truth.sum(),
        "controls": (~truth).sum(),
        "cases_right": (called & truth).sum(),
        "controls_right": (~called & ~truth).sum(),
    }


def _rule_outcomes(fitted: AssayFit, unseen: Scores, truth: Mask) -> Iterator[Row]:
    """For each class: how its rules and the linear model did on the held-out samples."""
    majority = fitted.candidates.design.is_case.mean() > 0.5
    called = np.where(np.isnan(unseen.probability), majority, unseen.probability > 0.5)
    for for_case in (True, False):
        fired, in_class = unseen.fired[fitted.model.sets.for_case == for_case], truth == for_case
        yield {
            "for_case": for_case,
            "fired": fired.sum(),
            "fired_right": fired[:, in_class].sum(),
            "samples": in_class.sum(),
            "called_right": (called[in_class] == for_case).sum(),
        }


def _share_right(calls: pd.DataFrame) -> pd.Series:
    return (calls["cases_right"] + calls["controls_right"]) / (calls["cases"] + calls["controls"])


def _accuracy(calls: pd.DataFrame) -> pd.DataFrame:
    folds = calls.assign(folds=1, empty_folds=calls["features"] == 0)
    totals = folds.groupby(["assay", "markers", "classifier"], sort=False).sum()
    table = totals[[]].assign(
        accuracy=_share_right(totals),
        sensitivity=totals["cases_right"] / totals["cases"],
        specificity=totals["controls_right"] / totals["controls"],
        features=totals["features"] / totals["folds"],
        folds=totals["folds"],
        empty_folds=totals["empty_folds"],
    )
    return table.reset_index()


def _comparisons(calls: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (assay, classifier), folds in calls.groupby(["assay", "classifier"], sort=False):
        right = folds.assign(right=_share_right(folds)).pivot(index="fold", columns="markers")
        for against, markers in combinations(MARKERS, 2):
            differences = (right["right", markers] - right["right", against]).to_numpy()
            p = corrected_t_test(differences)
            rows.append((assay, classifier, markers, against, differences.mean(), p))
    columns = ["assay", "classifier", "markers", "against", "difference", "p"]
    return pd.DataFrame(rows, columns=columns)


def _held_out(rules: pd.DataFrame) -> pd.DataFrame:
    totals = rules.groupby(["assay", "for_case"], sort=False).sum()
    table = totals[[]].assign(
        confidence=totals["fired_right"] / totals["fired"],
        recall=totals["called_right"] / totals["samples"],
    )
    return table.reset_index()
