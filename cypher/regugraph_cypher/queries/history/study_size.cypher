// How many samples a study has.
MATCH (study:Regugraph {key: $study})
RETURN COUNT { (study)-[:HAS_SAMPLE]->(:Sample) } AS samples
