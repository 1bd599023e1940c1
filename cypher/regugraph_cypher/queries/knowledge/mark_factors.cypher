// A regulator of this network is a transcription factor if any published network says so.
MATCH (:Regugraph {key: $network})-[:HAS_REGULATOR]->(regulator:Entity)
SET regulator.tf = CASE WHEN EXISTS { (regulator)<-[:HAS_REGULATOR]-(:Network {tf: true}) }
                        THEN true END
