"""Walks through a subtypes run."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from regugraph.workflows.subtypes.regulators import regulators
from regugraph.workflows.subtypes.stored import fitted_patients, read_analysis, read_samples
from regugraph.workflows.subtypes.tables import clusters
from regugraph.workflows.walks.steps import ACTIVE, Network, Start, Steps, steps
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run


@dataclass(frozen=True)
class SubtypeWalks:
    """Directions and values are those that `show regulators` gives."""

    graph: Graph
    run: Run
    network: Network
    top: int

    def starts(self) -> list[Start]:
        scored = read_analysis(self.graph, self.run).regulators.regulons.names
        return [
            Start("regulator", scored, self.from_regulator),
            Start("sample", set(self._samples.index), self.from_sample),
        ]

    def from_sample(self, name: str) -> Steps:
        """To its subtype and its best regulators, and on to the targets that show them active."""
        placed = self._samples.loc[[name]].dropna(subset="subtype")
        yield steps(self.run, placed, name, "is in subtype", placed["subtype"], "margin")
        calls = regulators(self.graph, self.run, sample=name, top=self.top)
        best = calls.drop(columns="pmids")
        yield steps(self.run, best, name, "has regulator", best["regulator"], "score")
        yield self._driving_targets(calls)

    def from_regulator(self, name: str) -> Steps:
        """To its cluster, to the subtypes, groups and samples that it moves in, and its targets."""
        if not self.run.settings["regulators_only"]:
            homes = clusters(self.graph, self.run).query("regulator == @name")
            yield steps(self.run, homes, name, "is in cluster", homes["cluster"])
        moves = [self._in_class(name, *found) for found in self._classes()]
        for move in moves:
            yield steps(self.run, move.drop(columns="pmids"), name, "changes in", move["of"], "z")
        calls = regulators(self.graph, self.run, regulator=name)
        calls = calls.sort_values("score", key=abs, ascending=False).head(self.top)
        yield steps(self.run, calls, name, "is strongest in", calls["sample"], "score")
        for move in moves:
            yield self._driving_targets(move[move["z"].abs() >= ACTIVE])
        for sample in calls["sample"].head(1):
            call = regulators(self.graph, self.run, regulator=name, sample=sample)
            yield self._driving_targets(call)

    def _classes(self) -> list[tuple[str, str]]:
        """The subtypes and groups that leave some fitted sample to be compared with."""
        patients, fitted = fitted_patients(self._samples), self._samples["fitted"].sum()
        return [
            (kind, str(label))
            for kind in ("subtype", "group")
            for label, members in patients.groupby(kind)
            if len(members) < fitted
        ]

    def _in_class(self, regulator: str, kind: str, label: str) -> pd.DataFrame:
        subtype, group = (label, None) if kind == "subtype" else (None, label)
        table = regulators(self.graph, self.run, regulator=regulator, subtype=subtype, group=group)
        return table.assign(of=f"{kind} {label}")

    def _driving_targets(self, calls: pd.DataFrame) -> pd.DataFrame:
        pairs = calls[["regulator"]].assign(target=calls["driving_targets"]).explode("target")
        pairs = self.network.cited(pairs.dropna().merge(self.network.edges, how="left"))
        return steps(self.run, pairs, pairs["regulator"], "targets", pairs["target"])

    @cached_property
    def _samples(self) -> pd.DataFrame:
        return read_samples(self.graph, self.run)
