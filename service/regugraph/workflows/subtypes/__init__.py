"""Subtype analyses: fitting them, scoring further samples, and reading their tables."""
