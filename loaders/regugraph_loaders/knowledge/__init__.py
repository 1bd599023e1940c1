"""Networks and gene sets: a reader for each format, and how each is written to the graph."""
