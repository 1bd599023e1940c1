// Take nodes' labels away, which hides them and leaves them to the sweep.
UNWIND $keys AS key
MATCH (node:Regugraph {key: key})
WITH node, [label IN labels(node) WHERE label <> 'Regugraph'] AS labels
REMOVE node:$(labels)
SET node:Unpublished
