"""A simulated study whose truth is known, under names that no real gene has."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

CONTROL, CASE = "healthy", "tumour"
SUBTYPES = ("A", "B", "C")
DRIVERS_EACH = 3
REGULATORS, TARGETS_EACH = 60, 30
PATHWAYS, PLANTED_PATHWAYS, GENES_EACH = 40, 8, 25
GENES = 2_400
NOISE, DRIVER_EFFECT, PATHWAY_EFFECT = 0.5, 1.0, 0.45  # log2 units


@dataclass(frozen=True)
class Simulation:
    """Tables as a user would load them, and what was planted in them.

    The sheet's `planted` column is each tumour's true subtype.
    """

    network: pd.DataFrame
    genesets: pd.DataFrame
    expression: pd.DataFrame
    sheet: pd.DataFrame
    drivers: dict[str, list[str]]
    pathways: list[str]


def simulate(*, patients_each: int = 20, controls: int = 20, seed: int = 0) -> Simulation:
    """Tumours of three subtypes, each with its own active regulators, and healthy controls.

    A few pathways move in all tumours, some up and some down, to a degree that varies by patient.
    """
    random = np.random.default_rng(seed)
    genes = pd.Index([f"SIM-G{number:04}" for number in range(1, GENES + 1)], name="gene")
    sheet = _sheet(patients_each, controls, random)
    network = _network(genes, random)
    genesets = _genesets(genes, random)
    values = random.normal(8, 1.5, (GENES, 1)) + random.normal(0, NOISE, (GENES, len(sheet)))

    chosen = random.choice(network["source"].unique(), (len(SUBTYPES), DRIVERS_EACH), replace=False)
    drivers = {subtype: sorted(row) for subtype, row in zip(SUBTYPES, chosen, strict=True)}
    for subtype, regulators in drivers.items():
        for _, edges in network[network["source"].isin(regulators)].groupby("source"):
            activity = (sheet["planted"] == subtype) * random.normal(1, 0.2, len(sheet))
            effect = DRIVER_EFFECT * np.outer(edges["weight"], activity)
            values[genes.get_indexer(edges["target"])] += effect

    pathways = sorted(random.choice(genesets["set"].unique(), PLANTED_PATHWAYS, replace=False))
    for position, pathway in enumerate(pathways):
        members = genes.get_indexer(genesets.loc[genesets["set"] == pathway, "gene"])
        activity = (sheet["group"] == CASE).to_numpy() + random.normal(0, 0.35, len(sheet))
        values[members] += (-1) ** position * PATHWAY_EFFECT * activity

    expression = pd.DataFrame(values.round(3), index=genes, columns=sheet["sample"].tolist())
    return Simulation(network, genesets, expression, sheet, drivers, pathways)


def _sheet(patients_each: int, controls: int, random: np.random.Generator) -> pd.DataFrame:
    planted = random.permutation(np.repeat(SUBTYPES, patients_each)).tolist()
    tumours = [(f"T{number:02}", CASE, kind) for number, kind in enumerate(planted, start=1)]
    healthy = [(f"H{number:02}", CONTROL, None) for number in range(1, controls + 1)]
    return pd.DataFrame(tumours + healthy, columns=["sample", "group", "planted"])


def _network(genes: pd.Index, random: np.random.Generator) -> pd.DataFrame:
    edges = [
        (f"SIM-R{number:02}", target, random.choice([1, -1], p=[0.75, 0.25]))
        for number in range(1, REGULATORS + 1)
        for target in random.choice(genes, TARGETS_EACH, replace=False)
    ]
    return pd.DataFrame(edges, columns=["source", "target", "weight"])


def _genesets(genes: pd.Index, random: np.random.Generator) -> pd.DataFrame:
    members = random.choice(genes, (PATHWAYS, GENES_EACH), replace=False)
    rows = [(f"SIM-PATHWAY-{n:02}", gene) for n, row in enumerate(members, start=1) for gene in row]
    return pd.DataFrame(rows, columns=["set", "gene"])
