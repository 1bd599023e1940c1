// The names of all genes, and of all complexes, families and chemicals.
MATCH (entity:Entity)
WHERE entity:Regugraph
RETURN entity:Gene AS gene, collect(entity.name) AS names
