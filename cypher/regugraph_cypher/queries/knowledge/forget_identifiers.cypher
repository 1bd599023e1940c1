// Take from the genes what an earlier gene table gave them.
MATCH (gene:Gene)
WHERE gene:Regugraph AND (gene.symbol IS NOT NULL OR EXISTS { (gene)-[:SAME_AS]->() })
REMOVE gene.symbol, gene.description, gene.hgnc, gene.entrez, gene.ensembl, gene.aliases
WITH gene
MATCH (gene)-[link:SAME_AS]->()
DELETE link
