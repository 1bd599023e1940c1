// The gene table, the networks and the collections of gene sets, with their sizes.
CALL () {
  MATCH (load:GeneTable) RETURN load, 'genes' AS kind, load.genes AS size, 'gene' AS unit
  UNION ALL
  MATCH (load:Network) RETURN load, 'network' AS kind, load.edges AS size, 'edge' AS unit
  UNION ALL
  MATCH (load:Collection) RETURN load, 'genesets' AS kind, load.sets AS size, 'set' AS unit
}
WITH * WHERE load:Regugraph
RETURN kind, load.name AS name, size, unit, load.source AS source
ORDER BY kind, name
