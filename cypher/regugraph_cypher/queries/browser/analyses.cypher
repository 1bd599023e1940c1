// Each study's current analyses: the names that the other queries ask for.
MATCH (study:Study)-[:CURRENT]->(run:Run)
WHERE study.name IS NOT NULL AND study:Regugraph
RETURN study.name AS study, run.analysis AS analysis, run.kind AS kind,
       run.case AS case, run.control AS control
ORDER BY study, analysis
