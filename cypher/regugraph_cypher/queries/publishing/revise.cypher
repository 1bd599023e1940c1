// Tell readers that the graph has changed.
MERGE (format:Regugraph {key: 'format'})
ON CREATE SET format:Format, format.version = $version, format.revision = 0
SET format.revision = format.revision + 1
