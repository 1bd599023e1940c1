// A row for each set of some collections, with its genes.
UNWIND $collections AS key
MATCH (collection:Regugraph:Collection {key: key})-[:HAS_SET]->(set:GeneSet)
RETURN set.name AS name, collection.name AS collection, set.key AS key,
       COLLECT { MATCH (set)<-[:IN_SET]-(gene) RETURN gene.name } AS genes
ORDER BY name, collection
