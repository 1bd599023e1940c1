// What resampling left under a subtypes run.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(node:Agreement|Stability|SampleStability)
WHERE $label IN labels(node)
OPTIONAL MATCH (node)-[:OF]->(sample:Sample)
RETURN node {.*, sample: sample.name, group: sample.group} AS node
ORDER BY node.row
