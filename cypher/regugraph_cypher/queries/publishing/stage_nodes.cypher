// New nodes, which keep their labels in a property until they are published.
UNWIND $rows AS row
CREATE (node:Regugraph:Unpublished)
SET node = row, node.pending_labels = $labels, node.pending_in = $change
