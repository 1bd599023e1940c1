// The names that each network and each collection of gene sets uses.
CALL () {
  MATCH (load:Regugraph:Network) RETURN load
  UNION ALL
  MATCH (load:Regugraph:Collection) RETURN load
}
RETURN load.name AS name, load.demo AS demo, load.genes AS genes
ORDER BY name
