// Some nodes that were retired, or never published.
MATCH (node:Regugraph:Unpublished)
WITH node
LIMIT 500
DETACH DELETE node
