// The PAN of one class: red is up, blue is down, an orange edge is in this class only.
MATCH (:Study {name: $study})-[:CURRENT]->(:Run {analysis: $analysis})
      -[:PRODUCED]->(pathway:PanNode {class: $class, assay: $assay})
OPTIONAL MATCH (pathway)-[edge:ASSOCIATED|CLASS_ONLY]->(other:PanNode)
WHERE edge:CLASS_ONLY OR NOT (pathway)-[:CLASS_ONLY]->(other)
RETURN pathway, edge, other
