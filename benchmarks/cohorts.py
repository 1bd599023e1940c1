"""The public cohorts and knowledge as prepared arrays, with no database.

They are read from `../shared/data` (or `REGUGRAPH_DATA`) and cached in the user's cache folder.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from platformdirs import user_cache_path

DATA = Path(os.environ.get("REGUGRAPH_DATA", Path(__file__).resolve().parents[2] / "shared/data"))
ANNOTATIONS = DATA / "knowledge/annotations"
PLATFORMS = {
    "GSE19420": "GPL570",
    "GSE4183": "GPL570",
    "GSE781": "GPL96",
    "all_yeoh": "GPL8300",
    "lung_bhattacharjee56": "GPL8300",
    "prostate_singh": "GPL8300",
    "prostate_singh_test": "GPL8300",
    "sarcoma_nakayama": "GPL96",
}

cached = joblib.Memory(user_cache_path("regugraph-benchmarks"), verbose=0).cache


@dataclass(frozen=True)
class Cohort:
    """A study as the graph would give it: `values` is genes x samples, on a log scale."""

    name: str
    genes: pd.Index
    samples: pd.DataFrame
    values: np.ndarray


@dataclass(frozen=True)
class PanelCohort:
    """The patients to cluster, with their true groups, and the controls (perhaps none)."""

    name: str
    genes: pd.Index
    patients: np.ndarray
    labels: np.ndarray
    controls: np.ndarray

    @property
    def k(self) -> int:
        return len(set(self.labels))


def cohort(name: str) -> Cohort:
    folder = DATA / "cohorts" / name
    table = _prepared(name)
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0).reindex(table.columns)
    return Cohort(name, table.index, sheet, np.asfortranarray(table.to_numpy(np.float32)))


def panel(names: list[str] | None = None) -> list[PanelCohort]:
    rows = pd.read_csv(DATA / "subtype_panel.tsv", sep="\t", index_col="cohort")
    return [
        _panel_cohort(name, rows.control[name], rows.groups[name]) for name in names or rows.index
    ]


def _panel_cohort(name: str, control: str, groups: str) -> PanelCohort:
    study = cohort(name)
    group = study.samples["group"]
    patients = group.isin(groups.split(",")).to_numpy()
    controls = (group == control).to_numpy()
    labels = group[patients].to_numpy(str)
    return PanelCohort(
        name, study.genes, study.values[:, patients], labels, study.values[:, controls]
    )


def network() -> pd.DataFrame:
    """CollecTRI: regulator, target and sign, one row a pair."""
    edges = pd.read_csv(DATA / "knowledge/networks/collectri.csv.gz", usecols=[0, 1, 2])
    edges.columns = ["regulator", "target", "sign"]
    return edges.astype({"sign": float}).drop_duplicates(["regulator", "target"])


def genesets(file: str = "c2.cp.v3.0.symbols.rebuilt.gmt") -> dict[str, list[str]]:
    lines = (DATA / "knowledge/genesets" / file).read_text().splitlines()
    return {name: genes for name, _, *genes in (line.split("\t") for line in lines)}


@cached
def _prepared(name: str) -> pd.DataFrame:
    table = pd.read_csv(DATA / "cohorts" / name / "expression.tsv.gz", sep="\t", index_col=0)
    table.index = table.index.astype(str)
    if name in ("crc_tcga_cms", "platelets_best_counts"):
        table = table[(table >= 10).mean(axis=1) >= 0.1]
        table = np.log2(table / table.sum() * 1e6 + 1)
    elif table.max().max() > 100:
        table = np.log2(table.clip(lower=0) + 1)
    if name in PLATFORMS:
        probes = pd.read_csv(ANNOTATIONS / f"{PLATFORMS[name]}_probe2symbol.tsv.gz", sep="\t")
        table.index = table.index.map(dict(probes.to_numpy()))
    elif name in ("crc_tcga_cms", "platelets_best_counts", "glioma_tcga_methyl"):
        hgnc = pd.read_csv(ANNOTATIONS / "hgnc_complete_set.txt.gz", sep="\t", dtype=str)
        column = "ensembl_gene_id" if name == "platelets_best_counts" else "entrez_id"
        table.index = table.index.map(dict(hgnc[[column, "symbol"]].dropna().to_numpy()))
    table = table.iloc[np.argsort(-table.mean(axis=1).to_numpy(), kind="stable")]
    return table[table.index.notna() & ~table.index.duplicated()].sort_index().sort_index(axis=1)
