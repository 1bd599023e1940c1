// The size of each of a study's assays.
MATCH (:Regugraph {key: $study})-[:HAS_ASSAY]->(assay:Assay)
RETURN assay.name AS name, size(assay.genes) AS genes,
       COUNT { (assay)<-[:IN_ASSAY]-(:Profile) } AS samples
ORDER BY name
