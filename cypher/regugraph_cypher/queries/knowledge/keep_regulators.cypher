// Runs that used a network that is going keep its regulators: they still score new samples.
MATCH (run:Run)
WHERE run:Regugraph AND run.inputs CONTAINS $checksum
MATCH (:Regugraph {key: $network})-[:HAS_REGULATOR]->(regulator:Entity)
MERGE (run)-[:SCORES]->(regulator)
