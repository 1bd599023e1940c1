// Tell readers that the graph has changed. The number is random, so that none comes twice, even
// after a restore.
MERGE (format:Regugraph {key: 'format'})
ON CREATE SET format:Format, format.version = $version
SET format.revision = toInteger(rand() * 2^53)
