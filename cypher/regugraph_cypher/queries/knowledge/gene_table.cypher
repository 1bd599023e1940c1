// The gene table's own node.
MATCH (table:Regugraph:GeneTable)
RETURN table.key AS key, table.checksum AS checksum, table.naming AS naming, table.source AS source
