"""The local Neo4j server: fetch, configure, start, stop, back up."""
