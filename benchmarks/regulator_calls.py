"""Whether the regulators that are called are the right ones.

    python -m benchmarks.regulator_calls [drivers] [controls] [truth]

`drivers`: the rank of four known drivers in their group against the rest, with the real network
and with shuffled ones that keep every regulator's and every gene's number of edges.
`controls`: the share of controls, each scored by a model fitted on the others, with any regulator
at q < 0.05; and how many the median patient has.
`truth`: where the perturbed regulator ranks in experiments that perturbed one, beside decoupler's
univariate linear model.
"""

import argparse
import gzip

import numpy as np
import pandas as pd

from benchmarks import cohorts
from regugraph.analytics.regulators.calls import call_regulators, fit_regulators
from regugraph.analytics.regulators.contrasts import rank_contrast
from regugraph.analytics.regulators.profiles import gene_means, standardise
from regugraph.analytics.regulators.regulons import Regulons, build_regulons
from regugraph.analytics.regulators.signed import signed_scores
from regugraph.analytics.regulators.snea import snea

TRUTH = cohorts.DATA / "knowledge/truth"
DRIVERS = [
    ("medulloblastoma_kool", "WNT", "CTNNB1"),
    ("medulloblastoma_kool", "SHH", "GLI1"),
    ("glioma_phillips", "Mesenchymal", "STAT3"),
    ("glioma_phillips", "Proliferative", "E2F4"),
]
CONTROLS = {
    "GSE19420": "control",
    "GSE4183": "normal",
    "GSE781": "control",
    "breast_gse183947": "normal",
    "cns_pomeroy": "Non-tumor",
    "crc_kim_fpkm": "normal",
    "lung_bhattacharjee56": "Normal",
    "pedbrain_debont": "Cerebellum",
    "platelets_best_counts": "HC",
    "prostate_gds2545": "normal",
    "prostate_singh": "Normal",
    "prostate_singh_test": "Normal",
    "tcga_brca_paired": "normal",
    "tcga_prad_paired": "normal",
}
# The transcription factors through which each ligand signals.
EFFECTORS = {
    "BMP4": ["SMAD1", "SMAD5"],
    "IL4": ["STAT6"],
    "NODAL": ["SMAD2", "SMAD3"],
    "TGFB1": ["SMAD2", "SMAD3"],
}


def shuffled(edges: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Targets dealt out again. A pair that comes up twice swaps with another until none does."""
    random = np.random.default_rng(seed)
    targets = random.permutation(edges["target"].to_numpy())
    while (twice := edges.assign(target=targets).duplicated(["regulator", "target"])).any():
        for one in np.flatnonzero(twice):
            other = random.integers(len(targets))
            targets[[one, other]] = targets[[other, one]]
    return edges.assign(target=targets)


def drivers(shuffles: int = 20) -> pd.DataFrame:
    networks = [cohorts.network()]
    networks += [shuffled(networks[0], seed) for seed in range(shuffles)]
    rows = {}
    for name, group, driver in DRIVERS:
        cohort = cohorts.cohort(name)
        profiles, inside = standardise(cohort.values), cohort.samples["group"].eq(group).to_numpy()
        contrast = gene_means(profiles[:, inside]) - gene_means(profiles[:, ~inside])
        tables = [
            rank_contrast(build_regulons(edges, cohort.genes), contrast) for edges in networks
        ]
        real, *chance = (table.set_index("regulator")["rank"][driver] for table in tables)
        rows[name, group, driver] = {
            "regulators": len(tables[0]),
            "rank": real,
            "shuffled, median": np.median(chance),
            "shuffled, in the top 10": np.mean(np.array(chance) <= 10),
        }
    return pd.DataFrame(rows).T


def significant(
    values: np.ndarray, regulons: Regulons, controls: np.ndarray, scored: np.ndarray, method: str
) -> np.ndarray:
    model = fit_regulators(values, regulons, patients=scored, controls=controls, method=method)
    return call_regulators(model, model.scores(model.log_ratios(values, scored))).significant


def controls() -> pd.DataFrame:
    rows = {}
    for name, group in CONTROLS.items():
        cohort = cohorts.cohort(name)
        study = cohort.values, build_regulons(cohorts.network(), cohort.genes)
        is_control = cohort.samples["group"].eq(group).to_numpy()
        healthy, ill = np.flatnonzero(is_control), np.flatnonzero(~is_control)
        rows[name] = {"controls": len(healthy)}
        for method in ("robust", "published"):
            alone = [
                significant(*study, healthy[healthy != i], np.array([i]), method) for i in healthy
            ]
            rows[name][f"{method}: controls called"] = np.mean(np.array(alone) > 0)
            rows[name][f"{method}: median patient"] = np.median(
                significant(*study, healthy, ill, method)
            )
    table = pd.DataFrame(rows).T
    shares = table.filter(like="called")
    table.loc["mean of cohorts"] = shares.mean()
    table.loc["all controls"] = table["controls"].dropna() @ shares / table["controls"].sum()
    return table


def method_scores(contrasts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Regulators x experiments, by each method, from genes x experiments."""
    import decoupler

    edges = cohorts.network()
    regulons, values = build_regulons(edges, contrasts.index), contrasts.to_numpy(np.float32)
    network = edges.set_axis(["source", "target", "weight"], axis=1).fillna(1)
    labels = list(regulons.names), contrasts.columns
    return {
        "robust": pd.DataFrame(signed_scores(regulons, values), *labels),
        "published": pd.DataFrame(snea(regulons, values), *labels),
        "ulm": decoupler.mt.ulm(contrasts.T, network, empty=False)[0].T,
    }


def perturbations() -> pd.DataFrame:
    """Genes x experiments: +1 for a gene listed as up, -1 as down, else 0."""
    changes: dict[str, dict[str, int]] = {}
    for name, sign in (("up", 1), ("dn", -1)):
        with gzip.open(TRUTH / f"chea3_TFpertGEO{name}.gmt.gz", "rt") as lines:
            for title, *genes in (line.split() for line in lines):
                changes.setdefault(title.rpartition("_")[0], {}).update(dict.fromkeys(genes, sign))
    return pd.DataFrame(changes).fillna(0).sort_index()


def perturbed_ranks(scores: pd.DataFrame) -> dict[str, float]:
    """By the size of the score. Big regulons rank high anyway: hence the mismatched experiments."""
    perturbed = scores.index.get_indexer(scores.columns.str.split("_").str[0])
    ranks = scores.abs().rank(ascending=False).to_numpy()[:, perturbed >= 0]
    pairs = ranks[perturbed[perturbed >= 0]]
    return {
        "experiments": len(pairs),
        "median rank": np.median(pairs.diagonal()),
        "mean rank": pairs.diagonal().mean(),
        "in the top 10": (pairs.diagonal() <= 10).mean(),
        "mismatched: mean rank": pairs.mean(),
        "mismatched: in the top 10": (pairs <= 10).mean(),
    }


def truth() -> pd.DataFrame:
    scores = method_scores(perturbations())
    table = pd.DataFrame({method: perturbed_ranks(found) for method, found in scores.items()})
    treatments = pd.read_csv(TRUTH / "nichenet_ligand_treatments.tsv.gz", sep="\t")
    for (experiment, ligand), rows in treatments.groupby(["experiment", "ligand"]):
        effectors = [tf for name in EFFECTORS if name in ligand for tf in EFFECTORS[name]]
        found = method_scores(rows.groupby("gene")[["lfc"]].mean())
        table.loc[f"{experiment}: best rank of {', '.join(effectors)}"] = {
            method: score["lfc"].abs().rank(ascending=False).reindex(effectors).min()
            for method, score in found.items()
        }
    return table


def main() -> None:
    studies = {study.__name__: study for study in (drivers, controls, truth)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", default=list(studies))
    for name in parser.parse_args().studies:
        print(studies[name]().to_string(float_format="{:.3f}".format), end="\n\n")


if __name__ == "__main__":
    main()
