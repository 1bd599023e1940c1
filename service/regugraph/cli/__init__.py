"""The command line, over the Python API."""
