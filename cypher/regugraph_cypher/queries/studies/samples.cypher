// A study's sample sheet.
MATCH (:Regugraph {key: $study})-[:HAS_SAMPLE]->(sample:Sample)
RETURN properties(sample) AS sample
