// The networks, or the collections of gene sets.
CALL () {
  MATCH (load:Network) WHERE $label = 'Network' RETURN load
  UNION ALL
  MATCH (load:Collection) WHERE $label = 'Collection' RETURN load
}
WITH load
WHERE load:Regugraph
RETURN load.key AS key, load.name AS name, load.checksum AS checksum, load.demo AS demo,
       coalesce(load.families, 0) > 0 AS families
ORDER BY name
