"""The graph's constraint, indexes and format version."""

import neo4j

from regugraph_cypher.graph import Graph, cypher
from regugraph_messages import RegugraphError

FORMAT_VERSION = 1


def revision(graph: Graph) -> int | None:
    """A number that every publication changes, or None if nothing was ever written.

    Refuses a graph that a later release wrote.
    """
    [stored] = graph.rows("schema/format") or [{"version": FORMAT_VERSION, "revision": None}]
    if stored["version"] > FORMAT_VERSION:
        raise RegugraphError(
            f"This graph has format version {stored['version']}, and this regugraph reads up to "
            f"version {FORMAT_VERSION}. Upgrade regugraph; the graph was not changed."
        )
    number: int | None = stored["revision"]
    graph.last_revision = number
    return number


def install(graph: Graph) -> None:
    """Make a database ready for its first write."""
    if revision(graph) is not None:
        return
    with graph.session(neo4j.WRITE_ACCESS) as session:
        for statement in cypher("schema/install").split(";"):
            try:
                session.execute_write(lambda tx, text: tx.run(text).consume(), statement)
            except neo4j.exceptions.ClientError as error:
                # IF NOT EXISTS does not cover two commands that install at the same moment.
                if not str(error.code).endswith("AlreadyExists"):
                    raise
