"""A whole graph as plain JSON, which any Neo4j can be filled from."""

import base64
import gzip
import json
from collections import Counter

from regugraph_cypher import schema
from tests.conftest import empty

NODES = "MATCH (n:Regugraph) RETURN labels(n) AS labels, properties(n) AS properties"
EDGES = """
MATCH (a:Regugraph)-[e]->(b:Regugraph)
RETURN collect([a.key, type(e), b.key, properties(e)]) AS edges
"""


def export(graph):
    with graph.session("READ") as session:
        return {"nodes": session.run(NODES).data(), "edges": session.run(EDGES).single()["edges"]}


def restore(graph, content):
    """Make the tests' database hold exactly `content`."""
    empty(graph)
    schema.install(graph)
    with graph.transaction() as transaction:
        transaction.run(
            "UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties",
            nodes=content["nodes"],
        ).consume()
        transaction.commit()
    with graph.transaction() as transaction:
        transaction.run(
            """
            UNWIND $edges AS edge
            MATCH (a:Regugraph {key: edge[0]}), (b:Regugraph {key: edge[2]})
            CREATE (a)-[e:$(edge[1])]->(b) SET e = edge[3]
            """,
            edges=content["edges"],
        ).consume()
        transaction.commit()


def save(content, path):
    text = json.dumps(content, default=lambda raw: {"base64": base64.b64encode(raw).decode()})
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def load(path):
    def revive(mapping):
        return base64.b64decode(mapping["base64"]) if set(mapping) == {"base64"} else mapping

    return json.loads(gzip.decompress(path.read_bytes()), object_hook=revive)


def census(graph):
    """What a reader can find: nodes by label and name, and edges by type. Keys play no part."""
    with graph.session("READ") as session:
        nodes = session.run(
            """
            MATCH (n:Regugraph&!Unpublished&!Format)
            RETURN labels(n), n.name, n.checksum, n.withdrawn, n.analysis
            """
        ).values()
        edges = session.run(
            """
            WITH COLLECT { MATCH (n:Network) RETURN n.key } AS networks
            MATCH (:Regugraph&!Unpublished)-[e]->(:!Unpublished)
            WHERE e.load IS NULL OR e.load IN networks
            RETURN type(e), count(e)
            """
        ).values()
    return Counter((*sorted(labels), *facts) for labels, *facts in nodes) + Counter(dict(edges))
