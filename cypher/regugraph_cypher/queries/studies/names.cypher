// The name of every study.
MATCH (study:Study:Regugraph)
WHERE study.name IS NOT NULL
RETURN study.name AS name
ORDER BY name
