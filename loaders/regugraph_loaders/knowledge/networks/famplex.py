"""FamPlex's `relations.csv`: the genes of protein families and complexes."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from regugraph_loaders.knowledge.networks.edges import Network, edge_table
from regugraph_loaders.tables import File, Row, fold, label, read_rows
from regugraph_messages import RegugraphError, counted, listing, note


def is_famplex(rows: list[Row]) -> bool:
    return any(map(_is_relation, rows))


def read_famplex(path: File) -> Network:
    """Nested groups are flattened. One that has parts is a complex, any other a family."""
    genes: dict[str, set[str]] = defaultdict(set)
    subgroups: dict[str, set[str]] = defaultdict(set)
    complexes, others = set(), []
    for row in read_rows(path):
        if not (_is_relation(row) and fold(row[0]) in ("hgnc", "fplx")):
            others.append(",".join(row))
            continue
        namespace, member, relation, _, group = row
        (genes if fold(namespace) == "hgnc" else subgroups)[group].add(member)
        if fold(relation) == "partof":
            complexes.add(group)
    if others:
        rows = counted(len(others), "row")
        note(f"{label(path)}: left out {rows} with no gene or family: {listing(others, 1)}.")
    try:
        for group in TopologicalSorter(subgroups).static_order():
            genes[group].update(*(genes[subgroup] for subgroup in subgroups.get(group, ())))
    except CycleError as error:
        cycle = listing(error.args[1])
        raise RegugraphError(f"{label(path)} has a family inside itself: {cycle}.") from None
    groups = {group: sorted(names) for group, names in genes.items() if names}
    kinds = {group: "Complex" if group in complexes else "Family" for group in groups}
    return Network(edge_table([]), kinds, groups)


def _is_relation(row: Row) -> bool:
    return len(row) == 5 and all(row) and fold(row[2]) in ("isa", "partof")
