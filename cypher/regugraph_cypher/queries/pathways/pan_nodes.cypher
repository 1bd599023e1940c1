// The nodes of a run's pathway activity networks. Their size is in-sample; q is the set's test.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(node:PanNode)-[:OF]->(result:PathwayResult)
RETURN node.class AS class, node.assay AS assay, node.name AS pathway,
       node.direction AS direction, node.size AS size, result.q AS q
ORDER BY pathway
