// What each sample of a screen was profiled for, and its alterations in some genes.
MATCH (:Regugraph:Screen {key: $screen})-[:OWNS]->(found:Alterations)
RETURN found.sample AS sample, found.covered AS covered, found.exome_wide AS exome_wide,
       [i IN range(0, size(found.genes) - 1) WHERE found.genes[i] IN $genes
        | [found.genes[i], found.changes[i]]] AS events
ORDER BY sample
