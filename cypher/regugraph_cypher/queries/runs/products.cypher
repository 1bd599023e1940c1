// Every node that a run produced.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(product:Regugraph)
RETURN product.key AS key
