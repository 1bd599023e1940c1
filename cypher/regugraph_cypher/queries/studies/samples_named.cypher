// Some of a study's samples, found by name so that the study's size does not matter.
MATCH (sample:Sample)
WHERE sample.name IN $names AND $study IN [(study)-[:HAS_SAMPLE]->(sample) | study.key]
RETURN properties(sample) AS sample
