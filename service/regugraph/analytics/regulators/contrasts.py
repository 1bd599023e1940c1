"""What one vector of log-ratios says of each regulator, and which targets say it."""

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Matrix, Vector
from regugraph.analytics.regulators.regulons import Regulons
from regugraph.analytics.regulators.signed import signed_scores

DRIVING_TARGETS = 5


def rank_contrast(regulons: Regulons, contrast: Vector) -> pd.DataFrame:
    """Regulator, rank, signed score and z, most activated first.

    z is the score in SDs of the score that randomly drawn targets would give. It is about standard
    normal under a shuffled network, but is no test: a real regulon's genes are correlated.
    """
    scores = signed_scores(regulons, contrast[:, None])[:, 0].astype(np.float64)
    spread = np.sqrt(_background_mean(regulons, np.square(_centred(regulons, contrast))))
    table = pd.DataFrame({"regulator": regulons.names, "score": scores}).dropna()
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    table.insert(1, "rank", table.index + 1)
    return table.assign(z=table["score"] / spread)


def supporting_genes(
    regulons: Regulons, contrast: Vector, calls: pd.DataFrame, *, signed: bool = True
) -> pd.DataFrame:
    """`calls` (regulator, score), with each one's own expression, targets and driving targets.

    The driving targets are those that add most to the score, in its direction.
    """
    genes, centred = pd.Index(regulons.genes), _centred(regulons, contrast)
    edges = regulons.weights if signed else regulons.members
    rows = pd.Index(regulons.names).get_indexer(calls["regulator"])
    measured, driving = [], []
    for row, score in zip(rows, calls["score"], strict=True):
        targets = regulons.targets(row)
        weights = edges.data[edges.indptr[row] : edges.indptr[row + 1]]
        support = np.sign(score) * weights * centred[targets]
        strongest = np.argsort(-support, kind="stable")[:DRIVING_TARGETS]
        measured.append(int((~np.isnan(support)).sum()))
        driving.append([regulons.genes[targets[i]] for i in strongest if support[i] > 0])
    return calls.assign(
        expression=pd.Series(contrast, genes, float).reindex(calls["regulator"]).to_numpy(),
        targets=measured,
        driving_targets=pd.Series(driving, calls.index, object),
    )


def _centred(regulons: Regulons, contrast: Vector) -> Matrix:
    return contrast - _background_mean(regulons, contrast)


def _background_mean(regulons: Regulons, values: Vector) -> float:
    present = ~np.isnan(values)
    return float(np.average(values[present], weights=regulons.background[present]))
