"""Pathway analyses of a study: fitting, scoring, validating and showing them."""
