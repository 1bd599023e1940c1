// The samples that a run of subtypes placed, each with its subtype.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:IN_SUBTYPE]->(subtype:Subtype)
MATCH (result)-[:OF]->(sample:Sample)
RETURN sample.name AS sample, subtype.name AS subtype
