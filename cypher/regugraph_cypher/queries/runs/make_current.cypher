// Make a run the current one of its analysis.
MATCH (study:Study)-[:HAS_RUN]->(run:Regugraph {key: $run})
OPTIONAL MATCH (study)-[earlier:CURRENT]->({analysis: run.analysis})
DELETE earlier
CREATE (study)-[:CURRENT]->(run)
