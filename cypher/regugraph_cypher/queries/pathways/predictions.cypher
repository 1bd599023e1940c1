// Each sample's predicted class. One that the run compared was also trained on.
MATCH (run:Regugraph {key: $run})-[:PRODUCED]->(result:SampleResult)-[:OF]->(sample:Sample)
RETURN sample.name AS sample, sample.group AS group,
       CASE result.role WHEN 'case' THEN run.case WHEN 'control' THEN run.control END AS compared_as,
       result.assay AS assay, result.class AS class, result.probability AS probability,
       result.case_rules AS case_rules, result.control_rules AS control_rules, result.rules AS rules
ORDER BY assay, sample
