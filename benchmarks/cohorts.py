"""The public cohorts and knowledge, as the product's own readers prepare them, with no database.

They are read from `../shared/data`, or from `REGUGRAPH_DATA`.
"""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from regugraph_cypher.knowledge import agreed_signs
from regugraph_cypher.studies import Cohort
from regugraph_loaders.identifiers import Resolver
from regugraph_loaders.identifiers.gene_table import read_gene_table, table_resolver
from regugraph_loaders.knowledge.genesets import read_gene_lists
from regugraph_loaders.knowledge.networks import read_network_source
from regugraph_loaders.knowledge.store_genesets import resolve_genesets
from regugraph_loaders.knowledge.store_network import resolve_network
from regugraph_loaders.studies import PreparedStudy, prepare_samples, prepare_study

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


@cache
def resolver() -> Resolver:
    return table_resolver(read_gene_table(ANNOTATIONS / "hgnc_complete_set.txt.gz"))


def cohort(name: str) -> Cohort:
    """A study's expression, as the graph would give it back."""
    return _prepared(name).cohort


def as_new_samples(name: str, study: str) -> Cohort:
    """A cohort as `predict` would prepare it for another study."""
    folder, preparation = DATA / "cohorts" / name, _prepared(study).preparation
    matrix, sheet = folder / "expression.tsv.gz", folder / "samples.tsv"
    return prepare_samples(preparation, matrix, samples=sheet, resolver=resolver)


def _prepared(name: str) -> PreparedStudy:
    folder = DATA / "cohorts" / name
    probes = ANNOTATIONS / f"{PLATFORMS[name]}_probe2symbol.tsv.gz" if name in PLATFORMS else None
    matrix, sheet = folder / "expression.tsv.gz", folder / "samples.tsv"
    return prepare_study(matrix, samples=sheet, probes=probes, resolver=resolver())


def panel(names: list[str] | None = None) -> list[PanelCohort]:
    """The cohorts of the subtyping benchmark: all, or those in `names`."""
    rows = pd.read_csv(DATA / "subtype_panel.tsv", sep="\t", index_col="cohort")
    return [
        _panel_cohort(name, *rows.loc[name, ["control", "groups"]]) for name in names or rows.index
    ]


def _panel_cohort(name: str, control: str, groups: str) -> PanelCohort:
    study = cohort(name)
    patients = study.take(study.samples["group"].isin(groups.split(",")).to_numpy())
    controls = study.take((study.samples["group"] == control).to_numpy())
    labels = patients.samples["group"].to_numpy(str)
    return PanelCohort(name, study.genes, patients.values, labels, controls.values)


@cache
def network() -> pd.DataFrame:
    """CollecTRI: regulator, target and sign, one row a pair."""
    read = read_network_source(DATA / "knowledge/networks/collectri.csv.gz")
    edges = resolve_network(read, resolver(), "CollecTRI").edges
    return agreed_signs(edges, ["regulator", "target"])


@cache
def genesets(file: str = "c2.cp.v3.0.symbols.rebuilt.gmt") -> dict[str, list[str]]:
    """The genes of each set; by default of MSigDB's canonical pathways, version 3.0."""
    lists = resolve_genesets(read_gene_lists(DATA / "knowledge/genesets" / file), resolver(), file)
    return {found.name: list(found.genes) for found in lists}
