"""A walk is a table of steps, and a step reads as a sentence: `source relation target`."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from regugraph_cypher.graph import Graph
from regugraph_cypher.knowledge import NETWORK, choose_loads, read_network, read_pmids
from regugraph_cypher.runs import Run
from regugraph_messages import RegugraphError, UnavailableError, note

ACTIVE = 2.0  # a regulator's score, in SDs of the score that random targets would give
CARRIED = {"q": float, "sign": "Int64", "agrees": "boolean", "pmids": object, "assay": object}
COLUMNS = {
    **dict.fromkeys(["source", "relation", "target", "direction", "measure"], object),
    "value": float,
    **CARRIED,
    "analysis": object,
}
SIGNED = ("effect", "nes", "score", "z")

Steps = Iterator[pd.DataFrame]


@dataclass(frozen=True)
class Start:
    """The names of one kind that a run knows, and the walk from one of them."""

    kind: str
    names: Collection[str]
    walk: Callable[[str], Steps]


def steps(
    run: Run,
    rows: pd.DataFrame,
    source: str | pd.Series,
    relation: str,
    target: str | pd.Series,
    measure: str | None = None,
) -> pd.DataFrame:
    """A step for each of `rows`. `measure` names the column that gives its value."""
    table = rows.filter(list(CARRIED)).assign(source=source, relation=relation, target=target)
    if measure:
        table = table.assign(measure=measure, value=rows[measure].astype(float))
    if measure in SIGNED:
        table["direction"] = np.sign(table["value"]).map({1: "up", -1: "down"})
    return table.assign(analysis=run.analysis)


@dataclass(frozen=True)
class Network:
    """The networks that a walk follows: those that `run` used, or without it the only one."""

    graph: Graph
    run: Run | None
    demo: bool

    @cached_property
    def names(self) -> list[str]:
        used = self.run.settings["networks"] if self.run else None
        try:
            return [load.name for load in choose_loads(self.graph, NETWORK, used, demo=self.demo)]
        except UnavailableError:
            raise
        except RegugraphError:
            note("There is no one network to follow. Load one, and run `regugraph subtype` on it.")
            return []

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Regulator, target and sign, which is NaN where it is unknown."""
        if self.names:
            return read_network(self.graph, self.names, demo=self.demo)[0]
        return pd.DataFrame(columns=["regulator", "target", "sign"])

    def cited(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """`pairs` of regulator and target, with their PMIDs."""
        pairs = pairs.reset_index(drop=True)
        return pairs.assign(pmids=read_pmids(self.graph, self.names, pairs))
