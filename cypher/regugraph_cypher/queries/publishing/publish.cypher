// Give a change's nodes their labels.
MATCH (node:Regugraph:Unpublished {pending_in: $change})
SET node:$(node.pending_labels)
REMOVE node:Unpublished, node.pending_labels, node.pending_in
