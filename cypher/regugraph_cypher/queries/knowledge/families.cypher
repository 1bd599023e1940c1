// The genes of each family and complex, shortest name first.
UNWIND $networks AS key
MATCH (:Regugraph:Network {key: key})-[:HAS_REGULATOR]->(family:Entity)
MATCH (family)<-[:PART_OF {load: key}]-(gene:Entity)
OPTIONAL MATCH (gene)-[:SAME_AS]->(same:Gene)
RETURN family.name AS family, collect(coalesce(same.name, gene.name)) AS genes
ORDER BY size(family), family
