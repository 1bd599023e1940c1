"""Pathways, their association rules and the classifiers built on them."""
