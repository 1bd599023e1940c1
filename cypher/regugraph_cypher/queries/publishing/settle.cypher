// Tell readers that the last publication has been applied in full.
MATCH (format:Regugraph {key: 'format'})
SET format.revision = toInteger(rand() * 2^53)
