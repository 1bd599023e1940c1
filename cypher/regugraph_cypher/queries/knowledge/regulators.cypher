// The regulators that have targets in some networks.
UNWIND $networks AS key
MATCH (network:Regugraph:Network {key: key})-[:HAS_REGULATOR]->(regulator:Entity)
WHERE network.edges > 0
RETURN DISTINCT regulator.name AS name
