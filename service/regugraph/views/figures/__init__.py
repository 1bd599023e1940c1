"""Figures: tidy tables in, a matplotlib figure out. `catalogue` says which an analysis has."""
