// The samples added to a study since one of its runs was fitted, and what that run made of them.
MATCH (run:Regugraph {key: $run})<-[:HAS_RUN]-(:Study)-[:OWNS]->(addition:Addition)
WHERE addition.created > run.created
MATCH (addition)-[:ADDED]->(sample:Sample)
WITH DISTINCT sample, addition.assay AS assay
WITH sample, assay, [
  (sample)<-[:OF]-(result:SampleResult)<-[:PRODUCED]-(owner)
  WHERE owner.key = $run AND coalesce(result.assay, 'expression') = assay
  | coalesce(result.unassigned, false)
] AS results
RETURN sample.name AS sample, sample.group AS group, assay,
       size(results) > 0 AS scored, true IN results AS unassigned
ORDER BY sample, assay
