// What regulates some entities. One row of lists travels much faster than a row for each edge.
UNWIND $entities AS key
MATCH (target:Regugraph {key: key})<-[edge:EXPRESSION|PROMOTER_BINDING]-(regulator)
WHERE edge.load IN $networks
RETURN collect([regulator.name, target.name, edge.sign, type(edge), edge.network, edge.pmids])
       AS edges, collect(DISTINCT regulator.key) AS reached
