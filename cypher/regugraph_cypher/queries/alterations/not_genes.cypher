// Those of some regulators that are complexes, families or chemicals.
UNWIND $names AS name
MATCH (entity:Entity:Regugraph {name: name})
WHERE NOT entity:Gene
RETURN name
