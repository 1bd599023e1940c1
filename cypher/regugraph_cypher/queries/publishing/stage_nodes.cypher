// New nodes, which keep their labels in a property until they are published.
UNWIND $rows AS row
CREATE (node:Regugraph:Unpublished {pending_labels: $labels, pending_in: $change})
// Set apart, or they would share a record with a large array, and publishing would rewrite it.
WITH node, row
SET node += row
