// A study's runs, oldest first.
MATCH (:Regugraph {key: $study})-[:HAS_RUN]->(run:Run)
RETURN properties(run) AS run, EXISTS { (run)<-[:CURRENT]-() } AS current
ORDER BY run.created
