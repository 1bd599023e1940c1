"""The graph: its connection, schema and queries, and how changes are published."""
