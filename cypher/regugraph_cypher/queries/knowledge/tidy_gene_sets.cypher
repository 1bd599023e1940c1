// Retire the gene sets that have neither a collection nor a result.
MATCH (set:GeneSet)
WHERE set:Regugraph AND NOT EXISTS { (set)<-[:HAS_SET|OF]-(:!Unpublished) }
REMOVE set:GeneSet
SET set:Unpublished
