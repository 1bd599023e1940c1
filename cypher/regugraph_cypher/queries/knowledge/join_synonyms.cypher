// Link each of a gene's other names in the graph to the one that analyses use.
UNWIND $pairs AS pair
MATCH (written:Regugraph {key: pair[0]}), (meant:Regugraph {key: pair[1]})
WHERE written:Gene AND meant:Gene
CREATE (written)-[:SAME_AS]->(meant)
