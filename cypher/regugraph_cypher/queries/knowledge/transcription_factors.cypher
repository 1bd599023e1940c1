// Those of some names that are known to be transcription factors.
UNWIND $names AS name
MATCH (entity:Regugraph:Entity {key: 'entity/' + name})
WHERE entity.tf OR EXISTS { (entity)<-[:SAME_AS]-(:Gene {tf: true}) }
RETURN name
