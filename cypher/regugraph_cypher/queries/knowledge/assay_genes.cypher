// The names that each study's assays use.
MATCH (study:Regugraph:Study)-[:HAS_ASSAY]->(assay:Assay)
WHERE NOT coalesce(study.demo, false)
RETURN study.name AS name, assay.genes AS genes
ORDER BY name
