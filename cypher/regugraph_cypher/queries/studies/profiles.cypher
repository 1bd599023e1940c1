// Samples' values in one assay, in the order asked for: little-endian float32, one for each gene.
UNWIND range(0, size($samples) - 1) AS position
MATCH (sample:Regugraph {key: $samples[position]})-[:HAS_PROFILE]->(profile:Profile)
WHERE $assay IN [(profile)-[:IN_ASSAY]->(assay) | assay.key]
WITH sample, profile
ORDER BY position
RETURN sample.name AS sample, profile.values AS values
