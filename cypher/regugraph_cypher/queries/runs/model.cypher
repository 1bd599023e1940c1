// A run's model.
MATCH (model:Regugraph {key: $key})
RETURN properties(model) AS model
