// The names of the subtypes of some runs.
UNWIND $runs AS run
MATCH (:Regugraph {key: run})-[:PRODUCED]->(subtype:Subtype)
RETURN DISTINCT subtype.name AS name
