// The nodes of one label that cross-validation left under a run.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(node:Accuracy|Comparison|HeldOut)
WHERE $label IN labels(node)
RETURN properties(node) AS node
ORDER BY node.row
