"""Studies, their assays and their samples in the graph."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_messages import NotFoundError, RegugraphError, choose, listing

EXPRESSION = "expression"
PROFILE_TYPE = np.dtype("<f4")
PROFILES_A_QUERY = 250


@dataclass(frozen=True)
class Study:
    key: str
    name: str
    control: str | None
    demo: bool
    properties: Mapping[str, Any]

    @classmethod
    def from_node(cls, node: Mapping[str, Any]) -> "Study":
        return cls(node["key"], node["name"], node.get("control"), bool(node.get("demo")), node)


@dataclass(frozen=True)
class Assay:
    key: str
    name: str
    genes: pd.Index
    properties: Mapping[str, Any]


@dataclass(frozen=True)
class Cohort:
    """Samples of one assay. `samples` is indexed by name: key, group, then the sheet's columns.

    `values` is genes x samples, on a log scale or as betas, with NaN where one is missing.
    """

    assay: str
    genes: pd.Index
    samples: pd.DataFrame
    values: NDArray[np.float32]

    def take(self, chosen: NDArray[Any]) -> "Cohort":
        """The samples that a mask or positions choose."""
        return replace(self, samples=self.samples.iloc[chosen], values=self.values.T[chosen].T)

    def profile(self, position: int) -> bytes:
        """One sample's values, as they are stored."""
        return self.values[:, position].astype(PROFILE_TYPE, copy=False).tobytes()


def checksum(*parts: bytes | str) -> str:
    """SHA-256 of the parts, in order."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() + b"\0" if isinstance(part, str) else part)
    return digest.hexdigest()


def existing_study(graph: Graph, name: str) -> Study | None:
    """The study of exactly this name."""
    rows = graph.rows("studies/named", name=name)
    return Study.from_node(rows[0]["study"]) if rows else None


def find_study(graph: Graph, name: str) -> Study:
    """The study that the user means, or an error that lists those there are."""
    if study := existing_study(graph, name):
        return study
    return find_study(graph, choose(name, graph.table("studies/names")["name"], "study"))


def read_assays(graph: Graph, study: Study) -> dict[str, Assay]:
    """The study's assays, by name."""
    nodes = [row["assay"] for row in graph.rows("studies/assays", study=study.key)]
    return {n["name"]: Assay(n["key"], n["name"], pd.Index(n["genes"]), n) for n in nodes}


def find_assay(graph: Graph, study: Study, name: str = EXPRESSION) -> Assay:
    assays = read_assays(graph, study)
    if name not in assays:
        raise NotFoundError(f'The study "{study.name}" has no {name}, only {listing(assays)}.')
    return assays[name]


def read_samples(graph: Graph, study: Study, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The sheet, indexed by sample name. With `names`, only those of them that the study has."""
    if names is None:
        rows = graph.rows("studies/samples", study=study.key)
    else:
        rows = graph.rows("studies/samples_named", study=study.key, names=list(names))
    sheet = pd.DataFrame([row["sample"] for row in rows])
    first = ["name", "key", "group"]
    columns = first + sorted(sheet.columns.difference(first))
    return sheet.reindex(columns=columns).set_index("name").rename_axis("sample").sort_index()


def read_cohort(
    graph: Graph, study: Study, assay: str = EXPRESSION, names: Sequence[str] | None = None
) -> Cohort:
    """The samples that were measured in an assay, sorted by name; all, or those in `names`."""
    stored = find_assay(graph, study, assay)
    samples = read_samples(graph, study, names)
    values = np.empty((len(samples), len(stored.genes)), np.float32)
    measured: list[str] = []
    for start in range(0, len(samples), PROFILES_A_QUERY):
        keys = samples["key"].iloc[start : start + PROFILES_A_QUERY].tolist()
        for row in graph.rows("studies/profiles", assay=stored.key, samples=keys):
            values[len(measured)] = np.frombuffer(row["values"], PROFILE_TYPE)
            measured.append(row["sample"])
    return Cohort(assay, stored.genes, samples.loc[measured], values[: len(measured)].T)


def assay_checksum(graph: Graph, study: Study, assay: str = EXPRESSION) -> str:
    """One checksum for the names, groups and values of an assay's samples, to record in a run."""
    rows = graph.rows("studies/profile_checksums", study=study.key, assay=assay)
    return checksum(*(str(value) for row in rows for value in row.values()))


def stage_study(change: Change, name: str, control: str | None, **properties: Any) -> Study:
    node = {"name": name, "control": control, **properties}
    [key] = change.nodes("Study", [node])
    return Study.from_node({**node, "key": key})


def stage_assay(change: Change, study: Study, name: str, genes: pd.Index, **more: Any) -> Assay:
    node = {"name": name, "genes": genes.tolist(), **more}
    [key] = change.nodes("Assay", [node])
    change.edges("HAS_ASSAY", [study.key], [key])
    return Assay(key, name, genes, node)


def stage_cohort(change: Change, study: Study, assay: Assay, cohort: Cohort) -> Cohort:
    """Stage every profile, and the samples that have no key yet. All have one in the result."""
    samples = cohort.samples.copy()
    samples["key"] = samples["key"].astype(object) if "key" in samples else None
    new = samples["key"].isna()
    if reserved := {"name", "pending_labels", "pending_in"} & set(samples.columns):
        raise RegugraphError(f"Rename the sheet's column {listing(reserved)}: the graph uses it.")
    keys = change.nodes("Sample", samples[new].drop(columns="key").reset_index(names="name"))
    samples.loc[new, "key"] = keys
    change.edges("HAS_SAMPLE", [study.key] * len(keys), keys)

    values = map(cohort.profile, range(len(samples)))
    profiles = change.nodes("Profile", ({"values": v, "checksum": checksum(v)} for v in values))
    change.edges("HAS_PROFILE", samples["key"], profiles)
    change.edges("IN_ASSAY", profiles, [assay.key] * len(profiles))
    return replace(cohort, samples=samples)


def retire_study(change: Change, study: Study) -> None:
    """Retire a study with its assays, samples and runs."""
    change.retire(change.graph.table("studies/parts", study=study.key)["key"])
