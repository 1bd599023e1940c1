// Every identifier of the gene table and the name that it stands for, a line each.
MATCH (table:Regugraph:GeneTable)
RETURN table.identifiers AS identifiers, table.names AS names, table.species AS species
