"""Gene set enrichment analysis with weight 1 and label permutation (Subramanian et al. 2005)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy.sparse import csc_array, csr_array

from regugraph.analytics.arrays import Indices, Mask, Matrix, Vector
from regugraph.analytics.parallel import each
from regugraph.analytics.pathways.moments import class_moments
from regugraph.analytics.pathways.running_sum import walk_rankings

Metric = Literal["signal_to_noise", "welch_t"]
METRICS: tuple[Metric, ...] = "signal_to_noise", "welch_t"

BATCH = 256  # labellings for one pass over the values
STEP = 8  # labellings whose rankings stay in the processor's cache


@dataclass(frozen=True)
class Enrichment:
    """Each set's enrichment score, normalised score and false discovery rate."""

    es: Vector
    nes: Vector
    fdr: Vector


def gsea(
    values: Matrix,
    members: csr_array,
    is_case: Mask,
    permuted: Mask,
    metrics: Sequence[Metric] = METRICS,
) -> list[Enrichment]:
    """One enrichment for each ranking metric, all on the same permutations.

    `values` is genes x samples, `members` sets x genes and `permuted` labellings x samples.
    """
    labels = np.vstack([is_case, permuted])
    batches = [labels[at : at + BATCH] for at in range(0, len(labels), BATCH)]
    walk = partial(_scores, values, members.tocsc(), metrics)
    scores = np.concatenate(each(walk, batches, "Permuting for GSEA"), axis=1)
    return [_normalise(table) for table in scores]


def enrichment_scores(metrics: Matrix, members: csc_array) -> Matrix:
    """The running sum's farthest point from zero: rankings x sets, from rankings x genes."""
    weights = (members @ np.abs(metrics).T).T
    step_up = np.divide(1, weights, out=np.zeros(weights.shape), where=weights > 0)
    sizes = np.bincount(members.indices, minlength=members.shape[0])
    highest, lowest = np.zeros((2, *weights.shape))
    walk_rankings(
        metrics,
        np.argsort(-metrics, axis=1),
        members.indptr.astype(np.uint32),
        members.indices.astype(np.uint32),
        1 / np.maximum(members.shape[1] - sizes, 1),
        step_up,
        highest,
        lowest,
        np.empty(len(sizes)),
    )
    return np.where(weights > 0, np.where(highest > -lowest, highest, lowest), 0)


def leading_edges(metric: Vector, members: csr_array, es: Vector) -> list[Indices]:
    """Each set's genes up to the extreme of its running sum, the strongest first."""
    positions = np.argsort(np.argsort(-metric))
    edges = []
    for genes, score in zip(np.split(members.indices, members.indptr[1:-1]), es, strict=True):
        depths = positions[genes] if score >= 0 else len(metric) - 1 - positions[genes]
        order = np.argsort(depths)
        gained = np.cumsum(np.abs(metric[genes[order]]))
        lost = (depths[order] - np.arange(len(genes))) / max(len(metric) - len(genes), 1)
        edges.append(genes[order][: np.argmax(gained - lost * gained[-1]) + 1])
    return edges


def _scores(values: Matrix, members: csc_array, metrics: Sequence[Metric], labels: Mask) -> Matrix:
    moments = class_moments(values, labels)
    scores = np.empty((len(metrics), len(labels), members.shape[0]))
    for at in range(0, len(labels), STEP):
        some = moments.labellings(slice(at, at + STEP))
        for table, metric in zip(scores, metrics, strict=True):
            table[at : at + STEP] = enrichment_scores(getattr(some, metric), members)
    return scores


def _normalise(scores: Matrix) -> Enrichment:
    """Row 0 is the true labelling. It counts among the permutations, so no rate is ever zero."""
    nes, fdr = np.zeros(scores.shape[1]), np.ones(scores.shape[1])
    for sign in (1, -1):
        side = sign * scores > 0
        heights = np.abs(scores) * side
        mean = heights.sum(axis=0) / np.maximum(side.sum(axis=0), 1)
        normalised = np.divide(heights, mean, out=heights, where=side)
        observed = normalised[0, side[0]]
        nes[side[0]] = sign * observed
        fdr[side[0]] = _share_above(normalised[side], observed) / _share_above(observed, observed)
    return Enrichment(scores[0], nes, np.minimum(fdr, 1))


def _share_above(population: Vector, values: Vector) -> Vector:
    below = np.searchsorted(np.sort(population), values)
    share: Vector = 1 - below / max(len(population), 1)
    return share
