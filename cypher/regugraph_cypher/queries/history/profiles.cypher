// The checksums of some samples' values in one assay.
UNWIND $samples AS key
MATCH (sample:Regugraph {key: key})-[:HAS_PROFILE]->(profile:Profile)
WHERE $assay IN [(profile)-[:IN_ASSAY]->(assay) | assay.key]
RETURN sample.name AS sample, profile.key AS key, profile.checksum AS checksum
