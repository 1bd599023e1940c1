"""No shipped query reads more of the graph than it is about."""

import re

from regugraph_cypher.graph import QUERIES
from regugraph_cypher.user_queries import steps

# These are about all of a few nodes (loads, studies, runs, what is unpublished), or are run only
# when knowledge is loaded or removed, and may go through the label's own index.
FEW = r"[:&](Network|Collection|GeneTable|Study|HAS_ASSAY|Run|SAME_AS|Unpublished)\b"
OF_ALL_KNOWLEDGE = {
    "explore/entity_names",
    "knowledge/entities",
    "knowledge/forget_identifiers",
    "knowledge/tidy_entities",
    "knowledge/tidy_gene_sets",
}


def test_each_plan_starts_from_an_index(small):
    scans = {}
    for path in sorted(QUERIES.rglob("*.cypher")):
        name = path.relative_to(QUERIES).with_suffix("").as_posix()
        if name in OF_ALL_KNOWLEDGE or name == "schema/install":
            continue
        with small.session("WRITE") as session:
            plan = session.run(f"EXPLAIN {path.read_text(encoding='utf-8')}").consume().plan
        for operator, details in steps(plan):
            if "Scan" in operator and not re.search(FEW, details):
                scans[name] = f"{operator} {details}"
    assert not scans, str(scans)
