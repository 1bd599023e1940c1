"""Walks through the graph that join a study's pathways, regulators and samples."""
