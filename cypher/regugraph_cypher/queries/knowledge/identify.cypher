// Give genes that are there already their identifiers.
UNWIND $genes AS identifiers
MATCH (gene:Regugraph {key: identifiers.key})
WHERE gene:Gene
SET gene += identifiers
