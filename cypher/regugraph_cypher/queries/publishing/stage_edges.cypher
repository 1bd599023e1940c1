// Edges as columns: the position of each end, and each property. If an end is missing, none.
WITH COLLECT { UNWIND $sources AS key MATCH (node:Regugraph {key: key}) RETURN node } AS sources,
     COLLECT { UNWIND $targets AS key MATCH (node:Regugraph {key: key}) RETURN node } AS targets
WHERE size(sources) = size($sources) AND size(targets) = size($targets)
UNWIND range(0, size($source) - 1) AS row
WITH row, sources[$source[row]] AS source, targets[$target[row]] AS target
CREATE (source)-[edge:$($relation)]->(target)
FOREACH (at IN range(0, size($names) - 1) | SET edge[$names[at]] = $columns[at][row])
