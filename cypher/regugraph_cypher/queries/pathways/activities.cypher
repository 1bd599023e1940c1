// Each sample's pathway activities: little-endian doubles, in the order of the pathways' names.
MATCH (run:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:OF]->(sample:Sample)
RETURN sample.name AS sample, sample.group AS group,
       CASE result.role WHEN 'case' THEN run.case WHEN 'control' THEN run.control END AS compared_as,
       result.assay AS assay, result.activities AS activities
ORDER BY assay, sample
