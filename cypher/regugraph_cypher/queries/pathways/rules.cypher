// A run's rules, each with the held-out confidence of its class's rules once there is one.
MATCH (run:Regugraph {key: $run})
WITH run, COLLECT { MATCH (run)-[:PRODUCED]->(held:HeldOut) RETURN held } AS held_out
MATCH (run)-[:PRODUCED]->(rule:Rule)
WITH run, rule, held_out, COLLECT {
  MATCH (rule)-[edge:REQUIRES]->(result:PathwayResult)
  RETURN [result.name, edge.direction] ORDER BY result.name
} AS items
ORDER BY rule.assay, rule.class = run.case DESC, rule.rank
RETURN rule.name AS rule, rule.class AS class, rule.assay AS assay, rule.support AS support,
       rule.confidence AS confidence, rule.lift AS lift,
       [held IN held_out WHERE held.class = rule.class AND held.assay = rule.assay][0].confidence
         AS held_out_confidence,
       [item IN items | item[0]] AS pathways, [item IN items | item[1]] AS directions
