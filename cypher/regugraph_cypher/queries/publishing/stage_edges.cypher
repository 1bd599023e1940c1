// Edges given as [source position, target position, properties]. If an end is missing, none.
WITH COLLECT { UNWIND $sources AS key MATCH (node:Regugraph {key: key}) RETURN node } AS sources,
     COLLECT { UNWIND $targets AS key MATCH (node:Regugraph {key: key}) RETURN node } AS targets
WHERE size(sources) = size($sources) AND size(targets) = size($targets)
UNWIND $edges AS row
WITH sources[row[0]] AS source, targets[row[1]] AS target, row[2] AS properties
CREATE (source)-[edge:$($relation)]->(target)
SET edge = properties
