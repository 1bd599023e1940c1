// The PMIDs of the edges into some genes, in a row for each regulator.
UNWIND $targets AS name
MATCH (target:Regugraph {key: 'entity/' + name})<-[edge:EXPRESSION|PROMOTER_BINDING]-(regulator)
WHERE edge.load IN $networks AND size(edge.pmids) > 0
RETURN regulator.name AS regulator, collect(name) AS targets, collect(edge.pmids) AS pmids
