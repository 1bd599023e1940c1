// Names that were loaded before the gene table, and the name that analyses use in their place.
MATCH (written:Gene)-[:SAME_AS]->(meant:Gene)
WHERE written:Regugraph
RETURN written.name AS written, meant.name AS meant
