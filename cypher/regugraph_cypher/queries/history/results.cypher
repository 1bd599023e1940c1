// What any run holds about some samples: in one assay, or with a null $assay in all.
UNWIND $samples AS sample
MATCH (:Regugraph {key: sample})<-[:OF]-(result:!Unpublished)<-[:PRODUCED]-(run:Run)
WHERE $assay IS NULL OR coalesce(result.assay, 'expression') = $assay
RETURN sample, run.key AS run, result.key AS key, coalesce(result.fitted, false) AS fitted
