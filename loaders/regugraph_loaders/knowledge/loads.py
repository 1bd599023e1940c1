"""What networks and collections have in common in the graph: names, entities and removal."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from regugraph_cypher.change import Change
from regugraph_cypher.graph import Graph
from regugraph_cypher.keys import entity_key
from regugraph_cypher.knowledge import NETWORK, NOUNS, Load, read_loads
from regugraph_cypher.studies import checksum
from regugraph_messages import RegugraphError, note


def content_checksum(rows: pd.DataFrame, *settings: object) -> str:
    """A checksum of what a file says, whatever its format and the order of its rows."""
    hashes = np.unique(pd.util.hash_pandas_object(rows, index=False))
    return checksum(hashes.astype("<u8").tobytes(), *map(str, settings))


def make_way(change: Change, label: str, node: Mapping[str, Any], *, replace: bool) -> bool:
    """Retire what has the new node's name. False if that is the same thing, and so stays."""
    loads = read_loads(change.graph, label).values()
    old = next((load for load in loads if load.name.casefold() == node["name"].casefold()), None)
    if old is None:
        return True
    described = f'The {NOUNS[label]} "{old.name}"'
    if old.demo != node["demo"]:
        owner = "the demo's" if old.demo else "yours, and the demo needs that name"
        raise RegugraphError(f"{described} is {owner}. Remove it, or use another --name.")
    if old.checksum == node["checksum"]:
        # The same file gives other genes once a gene table is there.
        [stored] = change.graph.rows("knowledge/genes_of_load", key=old.key)
        if not replace or stored["genes"] == node["genes"]:
            note(f"{described} is loaded already; nothing changed.")
            return False
    elif not replace:
        raise RegugraphError(
            f"{described} is loaded already, with other content. Pass --replace to replace it, "
            "or --name to keep both."
        )
    retire_load(change, label, old)
    return True


def retire_load(change: Change, label: str, load: Load) -> None:
    """Retire a network or a collection. Runs that used it keep the nodes that they need."""
    change.retire([load.key])
    if label == NETWORK:
        change.finally_run("knowledge/keep_regulators", network=load.key, checksum=load.checksum)
        change.finally_run("knowledge/mark_factors", network=load.key)
    else:
        change.finally_run("knowledge/keep_gene_sets", collection=load.key)
    tidy_knowledge(change)


def tidy_knowledge(change: Change) -> None:
    """At publication, retire the gene sets and entities that nothing needs any more."""
    change.finally_run("knowledge/tidy_gene_sets")
    change.finally_run("knowledge/tidy_entities")


def read_entities(graph: Graph) -> tuple[set[str], set[str]]:
    """The names of the genes in the graph, and those of its other entities."""
    names = {row["gene"]: set(row["names"]) for row in graph.rows("knowledge/entities")}
    return names.get(True, set()), names.get(False, set())


def stage_entities(change: Change, kind: str, names: Collection[str]) -> None:
    rows = ({"key": entity_key(name), "name": name} for name in sorted(names))
    change.nodes(f"Entity:{kind}", rows)
