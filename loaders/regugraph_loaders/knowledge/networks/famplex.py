"""FamPlex's `relations.csv`: the genes of protein families and complexes."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from regugraph_loaders.knowledge.networks.edges import Network, edge_table
from regugraph_loaders.tables import File, Row, label, read_rows
from regugraph_messages import RegugraphError, counted, listing, note


def is_famplex(rows: list[Row]) -> bool:
    return any(map(_is_relation, rows))


def read_famplex(path: File) -> Network:
    """Nested groups are flattened. One that has parts is a complex, any other a family."""
    genes: dict[str, set[str]] = defaultdict(set)
    subgroups: dict[str, set[str]] = defaultdict(set)
    complexes, others = set(), []
    for row in filter(_is_relation, read_rows(path)):
        namespace, member, relation, _, group = row
        if relation.lower() == "partof":
            complexes.add(group)
        if namespace.upper() == "HGNC":
            genes[group].add(member)
        elif namespace.upper() == "FPLX":
            subgroups[group].add(member)
        else:
            others.append(member)
    if others:
        members = counted(len(others), "member")
        note(f"{label(path)}: left out {members} with no gene symbol: {listing(others, 3)}.")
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
    return len(row) == 5 and row[2].lower() in ("isa", "partof") and row[3].upper() == "FPLX"
