// Each profile of a study, with its sample and assay.
MATCH (:Regugraph {key: $study})-[:HAS_SAMPLE]->(sample:Sample)-[:HAS_PROFILE]->(profile:Profile)
MATCH (profile)-[:IN_ASSAY]->(assay:Assay)
RETURN sample.name AS sample, assay.name AS assay, profile.key AS key
