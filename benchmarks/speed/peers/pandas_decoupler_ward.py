"""Four subtypes of the tumours in MATRIX and SHEET, from NETWORK, as a script would find them."""

import sys

import decoupler
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

matrix, sheet, network = sys.argv[1:]
values = pd.read_csv(matrix, sep="\t", index_col=0).T
groups = pd.read_csv(sheet, sep="\t", index_col=0)["group"]
log_ratios = values[groups == "tumour"] - values[groups == "healthy"].mean()
edges = pd.read_csv(network).drop_duplicates(["source", "target"])
scores, _ = decoupler.mt.ulm(log_ratios, edges)
subtypes = fcluster(linkage(scores, "ward"), 4, "maxclust")
print(pd.Series(subtypes, scores.index).to_csv())
