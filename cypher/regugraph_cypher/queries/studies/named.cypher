// One study.
MATCH (study:Study:Regugraph {name: $name})
RETURN properties(study) AS study
