// What identifies each profile of an assay, without its values.
MATCH (:Regugraph {key: $study})-[:HAS_ASSAY]->(:Assay {name: $assay})
      <-[:IN_ASSAY]-(profile:Profile)<-[:HAS_PROFILE]-(sample:Sample)
RETURN sample.name AS sample, sample.group AS group, profile.checksum AS checksum
ORDER BY sample
