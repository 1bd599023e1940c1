// Every gene set that a run tested, the most significant first.
MATCH (:Regugraph {key: $run})-[:PRODUCED]->(set:Enrichment)
RETURN set.name AS pathway, set.assay AS assay, set.size AS size, set.p AS p, set.q AS q,
       set.es AS es, set.nes AS nes, set.fdr AS fdr,
       set.es_t AS es_t, set.nes_t AS nes_t, set.fdr_t AS fdr_t, set.leading_edge AS leading_edge
ORDER BY assay, q, p, abs(nes) DESC, pathway
