// Some edges of an unpublished network. They join shared entities, so they name their load.
MATCH (network:Regugraph:Unpublished)-[membership:HAS_REGULATOR]->(regulator)
WITH network, membership, regulator
LIMIT 25
OPTIONAL MATCH (regulator)-[edge {load: network.key}]-()
DELETE edge, membership
