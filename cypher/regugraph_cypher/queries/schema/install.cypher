// The one constraint, which binds only our own nodes, and the indexes that queries start from.
CREATE CONSTRAINT regugraph_key IF NOT EXISTS FOR (node:Regugraph) REQUIRE node.key IS UNIQUE;
CREATE INDEX regugraph_entity IF NOT EXISTS FOR (entity:Entity) ON (entity.name);
CREATE INDEX regugraph_gene IF NOT EXISTS FOR (gene:Gene) ON (gene.name);
CREATE INDEX regugraph_gene_set IF NOT EXISTS FOR (set:GeneSet) ON (set.name);
CREATE INDEX regugraph_study IF NOT EXISTS FOR (study:Study) ON (study.name);
CREATE INDEX regugraph_sample IF NOT EXISTS FOR (sample:Sample) ON (sample.name);
CALL db.awaitIndexes()
