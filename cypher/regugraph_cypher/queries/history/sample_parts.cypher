// A sample's profiles, and every node that is about it.
MATCH (:Regugraph {key: $sample})-[:HAS_PROFILE|OF]-(part:Regugraph)
RETURN part.key AS key
