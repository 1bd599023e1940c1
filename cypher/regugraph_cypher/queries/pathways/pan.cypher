// The edges of a run's pathway activity networks.
MATCH (run:Regugraph {key: $run})-[:PRODUCED]->(one:PanNode)-[edge:ASSOCIATED]->(other:PanNode)
RETURN one.class AS class, one.assay AS assay, one.name AS source, other.name AS target,
       edge.weight AS weight, edge.exclusive AS exclusive, edge.overlap AS overlap
ORDER BY assay, class = run.case DESC, weight DESC, source, target
