"""Pathway activity networks: for each class, the pathways that its rules hold together."""

import numpy as np
import pandas as pd

from regugraph.analytics.arrays import Mask, Matrix


def associations(case_rules: Mask, control_rules: Mask, overlap: Matrix) -> pd.DataFrame:
    """The edges of both classes' PANs, from their rules x items. Ends are pathways' positions.

    `weight` is the share of the class's rules that hold both ends, and `exclusive` says that no
    rule of the other class does.
    """
    shares = {True: _pair_shares(case_rules), False: _pair_shares(control_rules)}
    tables = []
    for for_case, share in shares.items():
        pairs = np.nonzero(np.triu(share, 1))
        edges = {
            "for_case": for_case,
            "source": pairs[0],
            "target": pairs[1],
            "weight": share[pairs],
            "exclusive": shares[not for_case][pairs] == 0,
            "overlap": overlap[pairs],
        }
        tables.append(pd.DataFrame(edges))
    return pd.concat(tables, ignore_index=True)


def centralities(edges: pd.DataFrame) -> pd.DataFrame:
    """The degree, strength, betweenness and community of each pathway in one PAN's edges.

    A heavy edge is a short one. Communities maximise modularity, and 1 is the largest.
    """
    import networkx as nx

    ordered = edges.assign(length=1 / edges["weight"]).sort_values(["source", "target"])
    pan = nx.from_pandas_edgelist(ordered, edge_attr=["weight", "length"])
    found = nx.community.greedy_modularity_communities(pan, weight="weight")
    communities = sorted(found, key=lambda members: (-len(members), min(members)))
    measures = {
        "degree": dict(pan.degree()),
        "strength": dict(pan.degree(weight="weight")),
        "betweenness": nx.betweenness_centrality(pan, weight="length"),
        "community": {name: n for n, members in enumerate(communities, 1) for name in members},
    }
    return pd.DataFrame(measures)


def _pair_shares(rules: Mask) -> Matrix:
    holds = (rules[:, ::2] | rules[:, 1::2]).astype(np.float64)
    return holds.T @ holds / max(len(rules), 1)
