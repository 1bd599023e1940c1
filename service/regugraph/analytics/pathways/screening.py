"""Testing every gene set in one assay, and keeping the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, cycle
from operator import attrgetter

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.multiple_testing import benjamini_hochberg
from regugraph.analytics.pathways.corg import activity, responsive_members
from regugraph.analytics.pathways.gsea import gsea
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.pathways.permutations import Design, exchanges
from regugraph.analytics.pathways.profiles import Scaling, fit_scaling
from regugraph.analytics.pathways.set_test import set_test
from regugraph.analytics.pathways.settings import USUAL_PATHWAYS, Settings

DUPLICATE = 0.5  # a Jaccard index above which two pathways are one
SETS_AT_ONCE = 500


@dataclass(frozen=True)
class Contrast:
    """One assay's genes x samples, and the design of the `columns` that are compared."""

    genes: pd.Index
    values: Matrix
    columns: Indices
    design: Design
    betas: bool = False

    def subset(self, samples: Mask) -> "Contrast":
        design = self.design.subset(samples)
        return Contrast(self.genes, self.values, self.columns[samples], design, self.betas)


@dataclass(frozen=True)
class Candidates:
    """The gene sets of a size to test: `members` is sets x genes, and `scores` genes x samples."""

    names: pd.Index
    genes: pd.Index
    members: csr_array
    scores: Matrix
    design: Design
    scaling: Scaling

    def responsive(self, sets: Indices) -> csr_array:
        """Sets x genes: the condition-responsive genes of some of the sets."""
        pooled_t = attrgetter("pooled_t")
        return responsive_members(self.scores, self.members[sets], self.design.is_case, pooled_t)


def find_candidates(
    contrast: Contrast, genesets: Mapping[str, Sequence[str]], settings: Settings
) -> Candidates:
    """Filter and z-score the genes, and match the gene sets to them."""
    design = contrast.design
    scaling, scores = fit_scaling(
        contrast.values,
        contrast.columns,
        design.is_case,
        robust=settings.robust,
        betas=contrast.betas,
    )
    genes, names = contrast.genes[scaling.rows], pd.Index(sorted(genesets))
    members = _membership([genesets[name] for name in names], genes)
    sizes = np.diff(members.indptr)
    sized = np.flatnonzero((sizes >= settings.min_size) & (sizes <= settings.max_size))
    return Candidates(names[sized], genes, members[sized], scores, design, scaling)


def _enrich(candidates: Candidates, settings: Settings) -> pd.DataFrame:
    """GSEA of each set by signal-to-noise (`es`, `nes`, `fdr`) and by t (the same with `_t`)."""
    design = candidates.design
    permuted = exchanges(design).draw(settings.permutations, np.random.default_rng(settings.seed))
    by_noise, by_t = gsea(candidates.scores, candidates.members, design.is_case, permuted)
    return pd.DataFrame(vars(by_noise)).join(pd.DataFrame(vars(by_t)).add_suffix("_t"))


def screen(candidates: Candidates, settings: Settings, *, descriptive: bool) -> pd.DataFrame:
    """One row a set: its `q`, whether it `passed`, and its `rank` if it is among those kept.

    Ranks go by the worse of the two ranks of |NES|. A descriptive screen tests nothing.
    """
    table = _enrich(candidates, settings)
    if descriptive:
        table["q"] = np.nan
    elif settings.robust:
        table["p"] = _set_test(candidates, settings)
        table["q"] = benjamini_hochberg(table["p"].to_numpy())
    else:
        table["q"] = table[["fdr", "fdr_t"]].max(axis=1)
    table["passed"] = table["q"] < settings.fdr

    worse = table[["nes", "nes_t"]].abs().rank(ascending=False).max(axis=1).to_numpy()
    eligible = np.flatnonzero(table["passed"] | descriptive)
    ranked = eligible[np.argsort(worse[eligible], kind="stable")]
    most = settings.max_pathways or (USUAL_PATHWAYS if settings.robust or descriptive else None)
    kept = ranked[_distinct_best(candidates, ranked, most)] if settings.robust else ranked[:most]
    return table.assign(rank=pd.Series(np.arange(len(kept)) + 1, index=kept))


def jaccard(first: csr_array, second: csr_array) -> Matrix:
    """The overlap of each row of `first` with each row of `second`."""
    shared = (first @ second.T).toarray()
    overlap: Matrix = shared / (np.diff(first.indptr)[:, None] + np.diff(second.indptr) - shared)
    return overlap


def _membership(genesets: list[Sequence[str]], genes: pd.Index) -> csr_array:
    owners = np.repeat(np.arange(len(genesets)), [len(members) for members in genesets])
    columns = genes.get_indexer(list(chain.from_iterable(genesets)))
    pairs = owners[columns >= 0], columns[columns >= 0]
    shape = len(genesets), len(genes)
    return csr_array((np.ones(len(pairs[0]), dtype=bool), pairs), shape=shape).astype(np.float64)


def _set_test(candidates: Candidates, settings: Settings) -> Vector:
    return set_test(
        candidates.scores,
        candidates.members,
        exchanges(candidates.design),
        permutations=settings.permutations,
        fdr=settings.fdr,
        rng=np.random.default_rng(settings.seed),
    )


def _distinct_best(candidates: Candidates, ranked: Indices, most: int | None) -> Indices:
    """Positions in `ranked`: in turn the most enriched set left, and the best at classifying.

    The first kind says what the disease does to whole pathways. The second may owe its place to a
    few genes, but makes the rules accurate. A set that mostly repeats a kept one is skipped.
    """
    members, responsive = candidates.members[ranked], candidates.responsive(ranked)
    t = np.empty(len(ranked))
    for at in range(0, len(ranked), SETS_AT_ONCE):
        activities = activity(candidates.scores, responsive[at : at + SETS_AT_ONCE])
        t[at : at + SETS_AT_ONCE] = class_moments(activities, candidates.design.is_case).pooled_t

    orders = cycle([np.arange(len(t)), np.argsort(-np.abs(t).round(9), kind="stable")])
    left = np.ones(len(ranked), dtype=bool)
    kept: list[int] = []
    while left.any() and len(kept) != most:
        order = next(orders)
        kept.append(order[left[order]][0])
        for genes in (members, responsive):
            left &= jaccard(genes, genes[kept[-1:]])[:, 0] <= DUPLICATE
    return np.sort(np.array(kept, dtype=int))
