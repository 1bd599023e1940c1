// A run's pathways with their responsive genes. Those that only another assay kept come last.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:PathwayResult)
RETURN result.name AS pathway, result.assay AS assay, result.rank AS rank,
       result.direction AS direction, result.effect AS effect, result.nes AS nes, result.q AS q,
       result.size AS size,
       COLLECT {
         MATCH (result)-[edge:RESPONSIVE]->(gene:Gene) RETURN gene.name ORDER BY edge.rank
       } AS genes
ORDER BY assay, rank, pathway
