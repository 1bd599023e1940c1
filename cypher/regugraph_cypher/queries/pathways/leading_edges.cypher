// The leading edge of each of a run's pathways, and which of its genes are responsive too.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:PathwayResult)-[edge:LEADING_EDGE]->(gene:Gene)
RETURN result.name AS pathway, result.assay AS assay, edge.rank AS rank, gene.name AS gene,
       EXISTS { (result)-[:RESPONSIVE]->(gene) } AS responsive
ORDER BY assay, result.rank, pathway, rank
