// One array, `scores` or `activities`, of each sample that a run has scored, or of those named.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:OF]->(sample:Sample)
WHERE $samples IS NULL OR sample.name IN $samples
RETURN sample.name AS sample, result[$array] AS values
