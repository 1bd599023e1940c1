"""The knowledge service: the Python API over HTTP, and pages on it.

The serving process only checks requests and passes them on. All work is done in worker processes.
"""
