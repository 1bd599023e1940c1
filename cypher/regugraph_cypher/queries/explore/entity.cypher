// An entity, and those that a later gene table showed to be the same gene.
MATCH (:Entity:Regugraph {name: $name})-[:SAME_AS*0..2]-(same:Entity)
RETURN DISTINCT same.key AS key
