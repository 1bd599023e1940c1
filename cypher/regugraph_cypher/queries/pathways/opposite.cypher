// For each class, the pathways that are up in one assay and down in the other.
MATCH (run:Regugraph {key: $run})-[:PRODUCED]->(node:PanNode)-[:OF]->(result:PathwayResult)
WITH run, node, result ORDER BY node.assay
WITH run, node.class AS class, node.name AS pathway, collect(node.direction) AS directions,
     collect(result) AS results
WHERE directions[0] <> directions[1]
RETURN class, pathway, directions[0] AS expression, directions[1] AS methylation,
       results[0].q AS expression_q, results[1].q AS methylation_q
ORDER BY class = run.case DESC, pathway
