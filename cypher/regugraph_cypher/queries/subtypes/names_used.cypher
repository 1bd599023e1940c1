// Every name that a subtype of this analysis has had.
MATCH (:Regugraph {key: $study})-[:HAS_RUN]->(:Run {analysis: $analysis})-[:PRODUCED]->(s:Subtype)
RETURN DISTINCT s.name AS name
