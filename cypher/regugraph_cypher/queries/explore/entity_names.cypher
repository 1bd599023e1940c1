// Every entity's name, to suggest from.
MATCH (entity:Entity)
WHERE entity.name IS NOT NULL AND entity:Regugraph
RETURN entity.name AS name
