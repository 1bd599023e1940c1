// The samples that a run has scored, with their subtypes.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:OF]->(sample:Sample)
OPTIONAL MATCH (result)-[membership:IN_SUBTYPE]->(subtype:Subtype)
RETURN sample.name AS sample,
       sample.group AS group,
       CASE WHEN result.unassigned THEN 'unassigned' ELSE subtype.name END AS subtype,
       membership.margin AS margin,
       result.role AS role,
       result.fitted AS fitted
