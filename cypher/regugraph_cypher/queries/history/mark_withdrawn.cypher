// Record that a run was fitted on samples that are no longer there as they were.
MATCH (run:Regugraph {key: $run})
SET run.withdrawn = coalesce(run.withdrawn, 0) + $samples
