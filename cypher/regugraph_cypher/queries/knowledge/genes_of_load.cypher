// The genes that a network or a collection names.
MATCH (load:Regugraph {key: $key})
RETURN load.genes AS genes
