// A study's assays, each with the order of its genes.
MATCH (:Regugraph {key: $study})-[:HAS_ASSAY]->(assay:Assay)
RETURN properties(assay) AS assay
ORDER BY assay.name
