// The 12 largest regulator clusters, each with its 6 leading regulators.
MATCH (:Study {name: $study})-[:CURRENT]->(:Run {analysis: $analysis})
      -[:PRODUCED]->(cluster:RegulatorCluster)
WITH cluster ORDER BY cluster.size DESC, cluster.name LIMIT 12
RETURN cluster, COLLECT {
  MATCH member = (regulator:Entity)-[edge:IN_CLUSTER]->(cluster)
  RETURN member ORDER BY edge.score DESC, regulator.name LIMIT 6
} AS members
