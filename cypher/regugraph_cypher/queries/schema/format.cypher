// The graph's format version, and a number that every publication changes.
MATCH (format:Regugraph {key: 'format'})
RETURN format.version AS version, format.revision AS revision
