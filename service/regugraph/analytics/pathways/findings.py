"""What a fit found in one assay, as tables with names in them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regugraph.analytics.pathways.fit import AssayFit
from regugraph.analytics.pathways.gsea import leading_edges
from regugraph.analytics.pathways.limma import two_sided_p
from regugraph.analytics.pathways.moments import Moments, class_moments
from regugraph.analytics.pathways.pan import associations
from regugraph.analytics.pathways.screening import jaccard

DIRECTIONS = np.array(["up", "down"])
CIRCULAR = ["p", "q", "fdr", "fdr_t", "passed"]


@dataclass(frozen=True)
class Findings:
    """A `pathway`, `source` or `target` is a row of `pathways`, and a `rule` one of `rules`."""

    enrichment: pd.DataFrame
    pathways: pd.DataFrame
    leading_edges: pd.DataFrame
    responsive: pd.DataFrame
    rules: pd.DataFrame
    requirements: pd.DataFrame
    associations: pd.DataFrame


def describe(fitted: AssayFit, *, descriptive: bool) -> Findings:
    """A descriptive fit gets effect sizes alone: its p-values would be circular."""
    candidates = fitted.candidates
    genes = class_moments(candidates.scores, candidates.design.is_case)
    enrichment = _enrichment(fitted, genes)
    members = candidates.members[fitted.chosen]
    case_rules, control_rules = (rules.items for rules in fitted.rules)
    rule, item = fitted.model.sets.items.nonzero()
    tables = (
        enrichment.drop(columns="rank"),
        _pathways(fitted, enrichment, descriptive),
        _leading_edges(enrichment["leading_edge"].iloc[fitted.chosen]),
        _responsive(fitted, genes),
        _rules(fitted),
        pd.DataFrame({"rule": rule, "pathway": item // 2, "direction": DIRECTIONS[item % 2]}),
        associations(case_rules, control_rules, jaccard(members, members)),
    )
    hidden = CIRCULAR if descriptive else []
    return Findings(*(table.drop(columns=hidden, errors="ignore") for table in tables))


def _enrichment(fitted: AssayFit, genes: Moments) -> pd.DataFrame:
    candidates, table = fitted.candidates, fitted.tests
    edges = leading_edges(genes.signal_to_noise, candidates.members, table["es"].to_numpy())
    names = candidates.genes.to_numpy()
    return table.assign(
        name=candidates.names,
        size=np.diff(candidates.members.indptr),
        leading_edge=[names[edge].tolist() for edge in edges],
    )


def _pathways(fitted: AssayFit, enrichment: pd.DataFrame, descriptive: bool) -> pd.DataFrame:
    """`prominence` is the size of a PAN's node: -log2 p of the activity, or else its effect."""
    activities = class_moments(fitted.activities, fitted.candidates.design.is_case)
    p = np.maximum(two_sided_p(activities.pooled_t, activities.freedom), np.finfo(float).tiny)
    chosen = enrichment.iloc[fitted.chosen].reset_index(drop=True)
    return chosen[["name", "rank", "size", "nes", "q", "passed"]].assign(
        rank=chosen["rank"].astype("Int64"),
        effect=activities.effect,
        direction=DIRECTIONS[(activities.effect <= 0).astype(int)],
        prominence=np.abs(activities.effect) if descriptive else -np.log2(p),
    )


def _leading_edges(edges: pd.Series) -> pd.DataFrame:
    rows = [(n, gene, rank) for n, genes in enumerate(edges) for rank, gene in enumerate(genes, 1)]
    return pd.DataFrame(rows, columns=["pathway", "gene", "rank"]).astype({"pathway": int})


def _responsive(fitted: AssayFit, genes: Moments) -> pd.DataFrame:
    pathways = fitted.model.pathways
    pathway, used = pathways.responsive.nonzero()
    gene = np.searchsorted(fitted.candidates.scaling.rows, pathways.scaling.rows[used])
    table = pd.DataFrame(
        {"pathway": pathway, "gene": fitted.candidates.genes[gene], "effect": genes.effect[gene]}
    )
    rank = table["effect"].abs().groupby(pathway).rank(method="first", ascending=False)
    return table.assign(rank=rank.astype(int))


def _rules(fitted: AssayFit) -> pd.DataFrame:
    is_case = fitted.candidates.design.is_case
    tables = []
    for for_case, rules in zip((True, False), fitted.rules, strict=True):
        in_class = is_case == for_case
        confidence = rules.inside / (rules.inside + rules.outside)
        measures = {
            "for_case": for_case,
            "rank": np.arange(len(confidence)) + 1,
            "support": rules.inside / in_class.sum(),
            "confidence": confidence,
            "lift": confidence / in_class.mean(),
            "p": np.exp(rules.log_p),
        }
        tables.append(pd.DataFrame(measures))
    return pd.concat(tables, ignore_index=True)
