// Set some properties of one node.
MATCH (node:Regugraph {key: $key})
SET node += $properties
