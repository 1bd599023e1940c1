// Retire the entities that are not in the gene table and that nothing published touches.
WITH COLLECT { MATCH (network:Network) WHERE network:Regugraph RETURN network.key } AS networks
MATCH (entity:Entity)
WHERE entity:Regugraph AND entity.symbol IS NULL AND NOT EXISTS {
  MATCH (entity)-[edge:!SAME_AS]-(:!Unpublished)
  WHERE edge.load IS NULL OR edge.load IN networks
}
REMOVE entity:Entity:Gene:Complex:Family:Chemical
SET entity:Unpublished
