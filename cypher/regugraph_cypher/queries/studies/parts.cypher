// A study and every node that belongs to it.
MATCH (:Regugraph {key: $study})
      -[:HAS_ASSAY|HAS_SAMPLE|HAS_PROFILE|HAS_RUN|PRODUCED|OWNS*0..]->(part:Regugraph)
RETURN DISTINCT part.key AS key
