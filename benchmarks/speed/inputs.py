"""Public knowledge, and seeded studies of any size on its genes. Each is made or loaded once."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import regugraph
from benchmarks import cohorts

HGNC = cohorts.ANNOTATIONS / "hgnc_complete_set.txt.gz"
COLLECTRI = cohorts.DATA / "knowledge/networks/collectri.csv.gz"
DOROTHEA = cohorts.DATA / "knowledge/networks/dorothea_hs.csv.gz"
CANONICAL = cohorts.DATA / "knowledge/genesets/c2.cp.v3.0.symbols.rebuilt.gmt"
NETWORK, GENESETS = "collectri", "canonical"

GENES, SUBTYPES, DRIVERS_EACH, MOVED_PATHWAYS = 20_000, 4, 10, 20
CASE, CONTROL = "tumour", "healthy"


@dataclass(frozen=True)
class Files:
    matrix: Path
    sheet: Path


@cache
def load_knowledge() -> None:
    regugraph.load_genes(HGNC)
    regugraph.load_network(COLLECTRI, name=NETWORK)
    regugraph.load_genesets(CANONICAL, name=GENESETS)


@cache
def genes() -> pd.Index:
    """CollecTRI's targets, and other protein-coding genes to make up the number."""
    table = pd.read_csv(HGNC, sep="\t", usecols=["symbol", "locus_group"]).set_index("symbol")
    coding = table["locus_group"] == "protein-coding gene"
    priority = 2 * table.index.isin(cohorts.network()["target"]) + coding
    return priority.nlargest(GENES).index.sort_values()


def simulate(samples: int) -> tuple[np.ndarray, np.ndarray]:
    """Log values, genes x samples, and the mask of the tumours: four in five.

    Each subtype has active regulators of its own, and a few pathways move in all tumours.
    """
    random = np.random.default_rng(0)
    values = np.empty((GENES, samples), np.float32, order="F")
    baseline, shifts = random.normal(8, 1.5, GENES), _planted_shifts(random)
    is_case = np.arange(samples) % 5 != 4
    for sample, profile in enumerate(values.T):
        severity = is_case[sample] + random.normal(0, 0.3)
        noise = random.standard_normal(GENES, np.float32)
        profile[:] = baseline + severity * shifts[sample % SUBTYPES] + 0.7 * noise
    return values, is_case


def _planted_shifts(random: np.random.Generator) -> np.ndarray:
    edges, sets = cohorts.network(), cohorts.genesets()
    shifts = pd.DataFrame(0.0, genes(), range(SUBTYPES))
    regulators = edges["regulator"].value_counts().loc[lambda size: size >= 30].sort_index().index
    for subtype, drivers in enumerate(random.choice(regulators, (SUBTYPES, DRIVERS_EACH), False)):
        driven = edges[edges["regulator"].isin(drivers)].fillna({"sign": 1})
        effects = driven.groupby("target")["sign"].mean().astype(float)
        shifts[subtype] += 0.7 * effects.reindex(genes(), fill_value=0)
    for name in random.choice(sorted(sets), MOVED_PATHWAYS, replace=False):
        shifts.loc[genes().isin(sets[name])] += random.choice([-0.4, 0.4])
    return shifts.to_numpy().T.copy()


@cache
def study_files(samples: int, prefix: str = "S") -> Files:
    """A TSV with four decimals, and its sheet."""
    values, is_case = simulate(samples)
    names = [f"{prefix}{number:05}" for number in range(samples)]
    files = Files(Path(f"{prefix}-{samples}.tsv"), Path(f"{prefix}-{samples}-sheet.tsv"))
    sheet = pd.DataFrame({"sample": names, "group": np.where(is_case, CASE, CONTROL)})
    sheet.to_csv(files.sheet, sep="\t", index=False)
    # Looking cells up is some thirty times as fast as formatting each one.
    cells = np.array([f"\t{number / 1e4:.4f}" for number in range(200_000)], "S8")
    with files.matrix.open("wb") as file:
        file.write("\t".join(["gene", *names]).encode() + b"\n")
        for gene, row in zip(genes(), values, strict=True):
            text = cells.take((row * 1e4).astype(int), mode="clip").tobytes().replace(b"\0", b"")
            file.write(gene.encode() + text + b"\n")
    return files


@cache
def loaded_study(samples: int) -> str:
    """The name of a simulated study that is in the graph."""
    load_knowledge()
    name, files = f"simulated-{samples}", study_files(samples)
    regugraph.load_study(name, files.matrix, samples=files.sheet, control=CONTROL)
    return name
