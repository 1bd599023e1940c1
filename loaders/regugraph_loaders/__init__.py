"""Files and downloads, as checked tables, into the graph."""
