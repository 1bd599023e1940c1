"""Ward trees in forms that can be stored, drawn or read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list

from regugraph.analytics.arrays import Matrix


def tree_nodes(tree: Matrix, leaves: Sequence[str]) -> pd.DataFrame:
    """A row for each node: its parent, its name if it is a leaf, and where to draw it.

    Leaves stand at positions 0, 1, 2, ... at height 0, and a join midway between its two children.
    """
    count = len(leaves)
    position, parent = np.zeros(2 * count - 1), np.full(2 * count - 1, np.nan)
    position[leaves_list(tree)] = np.arange(count)
    for node, children in enumerate(tree[:, :2].astype(int), start=count):
        position[node], parent[children] = position[children].mean(), node
    return pd.DataFrame(
        {
            "node": np.arange(len(parent)),
            "parent": pd.array(parent, "Int64"),
            "name": [*leaves, *[None] * (count - 1)],
            "position": position,
            "height": np.concatenate([np.zeros(count), tree[:, 2]]),
        }
    )


def nested(tree: Matrix, leaves: Sequence[str]) -> str:
    """The tree in brackets: `((a, b), c)`."""
    texts = list(leaves)
    for left, right in tree[:, :2].astype(int):
        texts.append(f"({texts[left]}, {texts[right]})")
    return texts[-1]
