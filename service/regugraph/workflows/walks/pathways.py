"""Walks through a pathways run, and from its genes to their regulators."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from regugraph.analytics.regulators.contrasts import rank_contrast
from regugraph.analytics.regulators.profiles import gene_means, standardise
from regugraph.analytics.regulators.regulons import build_regulons
from regugraph.workflows.pathways import tables
from regugraph.workflows.walks.steps import ACTIVE, Network, Start, Steps, steps
from regugraph_cypher.graph import Graph
from regugraph_cypher.runs import Run
from regugraph_cypher.studies import EXPRESSION, read_cohort
from regugraph_messages import RegugraphError, note


@dataclass(frozen=True)
class PathwayWalks:
    """Directions and values are the case's, against the control."""

    graph: Graph
    run: Run
    network: Network
    top: int

    def starts(self) -> list[Start]:
        return [
            Start("pathway", set(self._tested["pathway"]), self.from_pathway),
            Start("rule", set(self._rules["rule"]), self.from_rule),
            Start("regulator", set(self.network.edges["regulator"]), self.from_regulator),
            Start("sample", set(self._predictions["sample"]), self.from_sample),
        ]

    def from_pathway(self, name: str) -> Steps:
        """To its responsive genes, and on to the active regulators that target them."""
        kept = self._kept[self._kept["pathway"] == name]
        if kept.empty:
            note(f"{name} was tested and not kept, so it has no responsive genes.")
            tested = self._tested[self._tested["pathway"] == name]
            yield steps(self.run, tested, name, "changes in", self._contrast, "nes")
            return
        yield steps(self.run, kept, name, "changes in", self._contrast, "effect")
        genes = self._responsive[self._responsive["pathway"] == name]
        yield steps(self.run, genes, name, "responds through", genes["target"], "effect")
        pairs = self._regulated(genes, self._scores[self._scores["z"].abs() >= ACTIVE])
        pairs = pairs.groupby(["assay", "target"]).head(self.top)
        yield steps(self.run, pairs, pairs["target"], "is targeted by", pairs["regulator"], "z")

    def from_rule(self, name: str) -> Steps:
        """To its class and its pathways, and on from each of those."""
        rule = self._rules[self._rules["rule"] == name]
        yield steps(self.run, rule, name, "predicts", rule["class"], "confidence")
        yield self._requirements(rule)
        for pathway in rule["pathways"].item():
            yield from self.from_pathway(pathway)

    def from_regulator(self, name: str) -> Steps:
        """To the responsive genes that it targets, and on to their pathways."""
        score = self._scores[self._scores["regulator"] == name]
        if score.empty:
            note(f'{name} has too few targets with expression values in "{self.run.analysis}".')
        yield steps(self.run, score, name, "changes in", self._contrast, "z")
        pairs = self._regulated(self._responsive, score)
        yield steps(self.run, pairs, name, "targets", pairs["target"], "effect")
        yield steps(self.run, pairs[["assay"]], pairs["target"], "responds in", pairs["pathway"])

    def from_sample(self, name: str) -> Steps:
        """To its predicted class and the best rules that it fires, and on to their pathways."""
        results = self._predictions[self._predictions["sample"] == name]
        yield steps(self.run, results, name, "is classed as", results["class"], "probability")
        best = results["rules"].explode().groupby(level=0).head(self.top)
        fired = self._rules[self._rules["rule"].isin(best)]
        yield steps(self.run, fired, name, "fires", fired["rule"], "confidence")
        yield steps(self.run, fired, fired["rule"], "predicts", fired["class"])
        yield self._requirements(fired)

    def _requirements(self, rules: pd.DataFrame) -> pd.DataFrame:
        items = rules.explode(["pathways", "directions"], ignore_index=True)
        table = steps(self.run, items, items["rule"], "requires", items["pathways"])
        return table.assign(direction=items["directions"])

    def _regulated(self, genes: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
        """Each gene's regulators, strongest first, and whether its expression moves as they say."""
        pairs = self.network.cited(genes.merge(scores.merge(self.network.edges), on="target"))
        product = (pairs["sign"] * pairs["z"] * pairs["effect"]).where(pairs["assay"] == EXPRESSION)
        return pairs.assign(agrees=product.astype("Float64") > 0)

    @cached_property
    def _scores(self) -> pd.DataFrame:
        """Each regulator's signed score between the very samples that the run compared."""
        compared = self.graph.table("pathways/compared", run=self.run.key)
        roles = compared[compared["assay"] == EXPRESSION].set_index("sample")["role"]
        nothing = pd.DataFrame(columns=["regulator", "z"]).astype({"z": float})
        if roles.empty or self.network.edges.empty:
            return nothing
        cohort = read_cohort(self.graph, self.run.study, names=roles.index.tolist())
        try:
            regulons = build_regulons(self.network.edges, cohort.genes)
        except RegugraphError:
            note("No regulator of the network has enough measured targets to be followed.")
            return nothing
        is_case = roles[cohort.samples.index] == "case"
        case, control = (
            gene_means(standardise(cohort.values, np.flatnonzero(side)))
            for side in (is_case, ~is_case)
        )
        scores = rank_contrast(regulons, case - control)
        return scores[["regulator", "z"]].sort_values("z", key=abs, ascending=False)

    @property
    def _contrast(self) -> str:
        return f"{self.run.settings['case']} against {self.run.settings['control']}"

    @cached_property
    def _tested(self) -> pd.DataFrame:
        return tables.enrichment(self.graph, self.run)

    @cached_property
    def _kept(self) -> pd.DataFrame:
        return tables.pathways(self.graph, self.run)

    @cached_property
    def _rules(self) -> pd.DataFrame:
        return tables.rules(self.graph, self.run)

    @cached_property
    def _predictions(self) -> pd.DataFrame:
        return tables.predictions(self.graph, self.run)

    @cached_property
    def _responsive(self) -> pd.DataFrame:
        genes = self.graph.table("evidence/responsive", run=self.run.key)
        return genes.rename(columns={"gene": "target"})
