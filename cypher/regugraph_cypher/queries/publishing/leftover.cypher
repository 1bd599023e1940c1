// One row if there is anything to sweep.
MATCH (node:Unpublished)
WHERE node:Regugraph
RETURN node.key AS key
LIMIT 1
