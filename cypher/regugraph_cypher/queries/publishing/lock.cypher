// Merging a unique key locks it until the transaction ends. The node itself is never committed.
MERGE (lock:Regugraph {key: $key})
DELETE lock
