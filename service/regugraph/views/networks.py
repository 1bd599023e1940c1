"""PANs and regulator clusters as networkx graphs, ready for GraphML and Cytoscape."""

from typing import Any

import networkx as nx
import pandas as pd

from regugraph.views.snapshots import Analysis, with_analysis
from regugraph.views.text import as_records, flattened
from regugraph_messages import choose, printable


def pan(
    study: str, of: str | None = None, *, analysis: str | None = None, assay: str | None = None
) -> nx.Graph:
    """The pathway activity network `of` one class, by default the case."""

    def build(found: Analysis) -> nx.Graph:
        where = f'The analysis "{found.name}"'
        name = choose(of or found.classes[0], found.classes, "class", where)
        return pan_graph(
            found, name, choose(assay or found.assays[0], found.assays, "assay", where)
        )

    return with_analysis(study, "pathways", analysis, build)


def cluster_network(study: str, *, analysis: str | None = None) -> nx.Graph:
    """Each regulator, joined to its cluster by an edge that has its signed score there."""
    return with_analysis(study, "subtypes", analysis, cluster_graph)


def pan_graph(analysis: Analysis, name: str, assay: str) -> nx.Graph:
    """Nodes have the columns of the `hubs` table, and edges those of `pan`."""
    graph = nx.Graph(name=printable(f"{name}, {assay}"), run=analysis.run.id)
    nodes, edges = (analysis.table(what, assay) for what in ("hubs", "pan"))
    for node in _attributes(nodes[nodes["class"] == name]):
        graph.add_node(node["pathway"], name=node.pop("pathway"), **node)
    for edge in _attributes(edges[edges["class"] == name].drop(columns=["class", "assay"])):
        graph.add_edge(edge.pop("source"), edge.pop("target"), **edge)
    return graph


def cluster_graph(analysis: Analysis) -> nx.Graph:
    graph = nx.Graph(name=printable(f"Regulator clusters of {analysis.name}"), run=analysis.run.id)
    for row in _attributes(analysis.table("clusters")):
        # A cluster of one is named after its regulator.
        regulator, cluster = row.pop("regulator"), f"cluster {row['cluster']}"
        graph.add_node(cluster, name=row["cluster"], kind="cluster")
        graph.add_node(regulator, name=regulator, kind="regulator", **row)
        graph.add_edge(regulator, cluster, **{key: row[key] for key in row.keys() & {"score"}})
    return graph


def _attributes(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows that XML can hold: no lists, no missing values and no control characters."""
    rows = as_records(flattened(table, printable))
    return [{name: value for name, value in row.items() if value is not None} for row in rows]
