"""A fit's findings as nodes and edges."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from regugraph.analytics.pathways.findings import Findings
from regugraph_cypher.change import Change
from regugraph_cypher.keys import entity_key
from regugraph_cypher.runs import Run, produce

SIZE_LABELS = np.array(["Small", "Medium", "Large"])
SOURCE = r"^(?:BIOCARTA|GOBP|GOCC|GOMF|HALLMARK|KEGG|PID|REACTOME|WP)_"


def with_class(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    """The table with its `for_case` flag turned into the name of the class."""
    names = table["for_case"].map({True: run.settings["case"], False: run.settings["control"]})
    return table.drop(columns="for_case").assign(**{"class": names})


def store_findings(
    change: Change,
    run: Run,
    assay: str,
    findings: Findings,
    rule_names: tuple[str, ...],
    set_keys: Mapping[str, str],
) -> None:
    """Stage one assay's enrichments, pathways, rules and PANs."""

    def of_gene_sets(label: str, table: pd.DataFrame) -> list[str]:
        keys = produce(change, run, label, table.assign(assay=assay))
        change.edges("OF", keys, [set_keys[name] for name in table["name"]])
        return keys

    of_gene_sets("Enrichment", findings.enrichment)
    pathways = pd.Index(of_gene_sets("PathwayResult", findings.pathways.drop(columns="prominence")))
    genes = {"LEADING_EDGE": findings.leading_edges, "RESPONSIVE": findings.responsive}
    for relation, table in genes.items():
        ends = pathways[table["pathway"]], table["gene"].map(entity_key)
        change.edges(relation, *ends, **table.drop(columns=["pathway", "gene"]))

    rules = with_class(run, findings.rules).assign(name=rule_names, assay=assay)
    keys, needs = pd.Index(produce(change, run, "Rule", rules)), findings.requirements
    change.edges(
        "REQUIRES", keys[needs["rule"]], pathways[needs["pathway"]], direction=needs["direction"]
    )
    _store_pans(change, run, assay, findings, pathways)


def _store_pans(
    change: Change, run: Run, assay: str, findings: Findings, pathways: pd.Index
) -> None:
    """Browser styles by label and type alone, so direction, size and `exclusive` are those too."""
    case = findings.pathways[["name", "direction"]].assign(
        assay=assay,
        size=findings.pathways["prominence"],
        caption=findings.pathways["name"].str.replace(SOURCE, "", regex=True).str.replace("_", " "),
    )
    control = case.assign(direction=case["direction"].map({"up": "down", "down": "up"}))
    both = [case.assign(for_case=True), control.assign(for_case=False)]
    nodes = with_class(run, pd.concat(both, ignore_index=True))
    thirds = np.ceil(3 * nodes["size"].rank(method="max", pct=True)).astype(int) - 1
    keys = pd.Series(None, index=nodes.index, dtype=object)
    for (direction, size), alike in nodes.groupby([nodes["direction"], SIZE_LABELS[thirds]]):
        keys[alike.index] = produce(change, run, f"PanNode:{direction.title()}:{size}", alike)
    change.edges("OF", keys, [*pathways, *pathways])

    pairs = findings.associations
    for relation, edges in {"ASSOCIATED": pairs, "CLASS_ONLY": pairs[pairs["exclusive"]]}.items():
        offset = np.where(edges["for_case"], 0, len(pathways))
        ends = keys[edges["source"] + offset], keys[edges["target"] + offset]
        change.edges(relation, *ends, **edges[["weight", "exclusive", "overlap"]])
