// What some entities regulate. One row of lists travels much faster than a row for each edge.
UNWIND $entities AS key
MATCH (regulator:Regugraph {key: key})-[edge:EXPRESSION|PROMOTER_BINDING]->(target)
WHERE edge.load IN $networks
RETURN collect([regulator.name, target.name, edge.sign, type(edge), edge.network, edge.pmids])
       AS edges, collect(DISTINCT target.key) AS reached
