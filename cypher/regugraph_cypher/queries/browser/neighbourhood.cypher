// A regulator's 15 best-supported edges in each direction. An edge's caption is its sign.
MATCH (:Entity:Regugraph {name: $regulator})-[:SAME_AS*0..2]-(regulator:Entity)
UNWIND [true, false] AS outgoing
RETURN regulator, COLLECT {
  MATCH path = (regulator)-[edge:EXPRESSION|PROMOTER_BINDING]-(other:Entity)
  WHERE (startNode(edge) = regulator) = outgoing
    AND EXISTS { (:Regugraph:Network {key: edge.load}) }
  RETURN path ORDER BY coalesce(size(edge.pmids), 0) DESC, other.name LIMIT 15
} AS edges
