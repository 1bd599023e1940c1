// A row for each regulator of each network, with its targets and their signs.
UNWIND $networks AS key
MATCH (:Regugraph:Network {key: key})-[:HAS_REGULATOR]->(regulator:Entity)
CALL (key, regulator) {
  MATCH (regulator)-[edge:EXPRESSION|PROMOTER_BINDING {load: key}]->(target)
  // A list cannot collect null, so an unknown sign travels as NaN.
  RETURN collect(target.name) AS targets, collect(coalesce(edge.sign, NaN)) AS sign
}
RETURN regulator.name AS regulator, targets, sign
