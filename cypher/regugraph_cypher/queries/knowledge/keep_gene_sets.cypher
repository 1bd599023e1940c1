// The sets of a collection that is going say so. Those that no result points to are tidied away.
MATCH (:Regugraph {key: $collection})-[:HAS_SET]->(set:GeneSet)
SET set.collection = set.collection + ' (former)'
