"""Genetic alterations: loading them, and showing them beside regulators."""

from regugraph.workflows.alterations.annotation import annotate

__all__ = ["annotate"]
