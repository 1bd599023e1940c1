// The responsive genes of a run's pathways, each pathway's strongest first.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:PathwayResult)-[edge:RESPONSIVE]->(gene:Gene)
RETURN result.name AS pathway, result.assay AS assay, gene.name AS gene, edge.effect AS effect
ORDER BY assay, result.rank, pathway, edge.rank
