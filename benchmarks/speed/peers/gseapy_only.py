"""GSEA of the two groups in MATRIX and SHEET over GENESETS, with 1,000 permutations."""

import os
import sys

import gseapy
import pandas as pd

matrix, sheet, genesets = sys.argv[1:]
values = pd.read_csv(matrix, sep="\t", index_col=0)
groups = pd.read_csv(sheet, sep="\t", index_col=0)["group"][values.columns]
found = gseapy.gsea(data=values, gene_sets=genesets, cls=groups.tolist(), threads=os.cpu_count())
print(found.res2d.to_csv())
