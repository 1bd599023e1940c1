// Those of some regulators that are complexes, families or chemicals.
UNWIND $names AS name
MATCH (entity:Regugraph:Entity {key: 'entity/' + name})
WHERE NOT entity:Gene
RETURN name
