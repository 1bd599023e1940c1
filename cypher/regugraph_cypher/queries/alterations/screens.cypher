// The mutations and copy numbers that a study has: its own, and a reference cohort's.
MATCH (:Regugraph:Study {key: $study})-[:OWNS]->(screen:Screen)
RETURN screen.key AS key, screen.kind AS kind, screen.reference AS reference,
       screen.checksum AS checksum, screen.genes AS genes
ORDER BY reference, kind DESC
