// How an assay's values were prepared, for preparing new samples in the same way.
MATCH (:Regugraph {key: $assay})-[:OWNS]->(preparation:Preparation)
RETURN properties(preparation) AS preparation
