// Take from some genes what an earlier gene table gave them.
UNWIND $keys AS key
MATCH (gene:Regugraph {key: key})
REMOVE gene.symbol, gene.description, gene.hgnc, gene.entrez, gene.ensembl, gene.aliases
WITH gene
MATCH (gene)-[link:SAME_AS]->()
DELETE link
