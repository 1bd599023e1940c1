"""Genetic alterations in the graph, with what each sample was profiled for."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.studies import Study, checksum

MUTATIONS, COPY_NUMBER = "mutations", "copy number"


@dataclass(frozen=True)
class Screen:
    """One kind of alteration in one cohort. `events` has sample, gene and change, sorted.

    `covered` is samples x genes: whether an alteration there would have been seen. The samples
    that are `exome_wide` were also profiled for every gene that is not among `genes`.
    """

    kind: str
    samples: pd.Index
    genes: pd.Index
    covered: NDArray[np.bool_]
    exome_wide: NDArray[np.bool_]
    events: pd.DataFrame

    def checksum(self) -> str:
        texts = [*self.samples, *self.genes, *self.events.to_numpy().ravel()]
        return checksum(*texts, np.packbits(self.covered).tobytes(), self.exome_wide.tobytes())


def stage_screen(
    change: Change, study: Study, screen: Screen, sample_keys: Mapping[str, str] | None
) -> None:
    """Stage a screen of the study's samples or, without their keys, of a reference cohort."""
    node = {"kind": screen.kind, "reference": sample_keys is None, "checksum": screen.checksum()}
    [owner] = change.nodes("Screen", [node | {"genes": screen.genes.tolist()}])
    change.edges("OWNS", [study.key], [owner])
    events = screen.events.groupby("sample")[["gene", "change"]].agg(list).to_dict("index")
    rows = (
        {
            "sample": sample,
            "genes": events.get(sample, {}).get("gene", []),
            "changes": events.get(sample, {}).get("change", []),
            "covered": np.packbits(covered).tobytes(),
            "exome_wide": bool(wide),
        }
        for sample, covered, wide in zip(
            screen.samples, screen.covered, screen.exome_wide, strict=True
        )
    )
    keys = change.nodes("Alterations", rows)
    change.edges("OWNS", [owner] * len(keys), keys)
    if sample_keys is not None:
        change.edges("OF", keys, [sample_keys[sample] for sample in screen.samples])


def retire_screen(change: Change, key: str) -> None:
    change.retire(change.graph.table("studies/parts", study=key)["key"])


def read_screen(graph: Graph, key: str, kind: str, genes: pd.Index, wanted: list[str]) -> Screen:
    """What a stored screen of these `genes` says of the `wanted` ones among them."""
    rows = graph.rows("alterations/samples", screen=key, genes=wanted)
    positions = genes.get_indexer(wanted)
    covered = np.zeros((len(rows), len(wanted)), bool)
    for number, row in enumerate(rows):
        covered[number] = np.unpackbits(np.frombuffer(row["covered"], np.uint8))[positions]
    events = [(row["sample"], *event) for row in rows for event in row["events"]]
    return Screen(
        kind,
        pd.Index([row["sample"] for row in rows], dtype=str),
        pd.Index(wanted, dtype=str),
        covered,
        np.array([row["exome_wide"] for row in rows], bool),
        pd.DataFrame(events, columns=["sample", "gene", "change"], dtype=str),
    )
