"""Small made-up studies, and the formats that they can be saved in."""

import numpy as np
import pandas as pd

GENES = ["ACTB", "BRCA1", "CDK4", "EGFR", "FOS", "GAPDH", "JUN", "MYC", "NA", "SOX2", "TP53"]
SAMPLES = [f"S{n}" for n in range(1, 7)]
GROUPS = ["tumor"] * 3 + ["normal"] * 3


def log_matrix(genes=GENES, samples=SAMPLES, seed=0):
    values = np.random.default_rng(seed).normal(8, 2, (len(genes), len(samples))).round(4)
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


def count_matrix(genes=2000, samples=12, seed=0):
    random = np.random.default_rng(seed)
    means = np.outer(random.lognormal(4, 2, genes), random.uniform(0.5, 2, samples))
    names = pd.Index([f"G{n:04}" for n in range(genes)], name="gene")
    return pd.DataFrame(random.poisson(means), names, [f"S{n:02}" for n in range(samples)])


def sheet():
    return pd.DataFrame({"sample": SAMPLES, "group": GROUPS, "age": [50, 61, 72, 43, 54, 65]})


def as_frame(cohort):
    return pd.DataFrame(cohort.values, cohort.genes, cohort.samples.index)


def tsv(matrix, **options):
    return matrix.to_csv(sep="\t", lineterminator="\n", **options)


def gct(matrix):
    described = matrix.rename_axis("NAME")
    described.insert(0, "Description", "a gene")
    return f"#1.2\n{len(matrix)}\t{matrix.shape[1]}\n{tsv(described, na_rep='NA')}"


def marked(kind, table):
    return f"!{kind}_table_begin\n{table}!{kind}_table_end\n"


def series_matrix(matrix, groups):
    def line(attribute, cells):
        return "\t".join([f"!Sample_{attribute}", *(f'"{cell}"' for cell in cells)]) + "\n"

    # The two characteristics swap places from sample to sample, as they do in GEO.
    pairs = [(f"state: {g}", "tissue: colon")[:: (-1) ** n] for n, g in enumerate(groups)]
    return (
        '!Series_title\t"A "quoted" title"\n\n'
        + line("geo_accession", matrix.columns)
        + "".join(line("characteristics_ch1", cells) for cells in zip(*pairs, strict=True))
        + line("platform_id", ["GPL1"] * len(groups))
        + "!series_matrix_table_begin\n"
        + tsv(matrix.rename_axis("ID_REF"), na_rep="null", quoting=2)
        + "!series_matrix_table_end\n"
    )


def soft_family(matrix, groups):
    return "^SERIES = GSE1\n" + "".join(
        f"^SAMPLE = {name}\n!Sample_platform_id = GPL1\n"
        f"!Sample_characteristics_ch1 = state: {group}\n"
        f"!sample_table_begin\nID_REF\tVALUE\n{tsv(matrix[name], header=False)}!sample_table_end\n"
        for name, group in zip(matrix, groups, strict=True)
    )


def gds(matrix, groups):
    members = pd.Series(matrix.columns).groupby(list(groups)).agg(",".join)
    subsets = "".join(
        f"^SUBSET = GDS1_{group}\n!subset_description = {group}\n!subset_sample_id = {names}\n"
        "!subset_type = state\n"
        for group, names in members.items()
    )
    table = marked("dataset", tsv(matrix.rename_axis("ID_REF"), na_rep="null"))
    return f"^DATABASE = Geo\n{subsets}^DATASET = GDS1\n{table}"


def platform_annotation(genes_of_probes):
    rows = "".join(f'{probe}\t"a title\t{gene}\n' for probe, gene in genes_of_probes.items())
    return "^Annotation\n" + marked("platform", f"ID\tGene title\tGene symbol\n{rows}")


def deseq2(genes=200, seed=0):
    from scipy.stats import norm

    z = np.random.default_rng(seed).normal(0, 2, genes)
    columns = {"baseMean": 100.5, "log2FoldChange": z / 3, "stat": z, "pvalue": 2 * norm.sf(abs(z))}
    return pd.DataFrame(columns, [f"G{n:04}" for n in range(genes)])
