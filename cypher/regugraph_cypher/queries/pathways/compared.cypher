// The samples that a run compared in each assay, as its case or its control.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:OF]->(sample:Sample)
WHERE result.role IS NOT NULL
RETURN result.assay AS assay, sample.name AS sample, result.role AS role
