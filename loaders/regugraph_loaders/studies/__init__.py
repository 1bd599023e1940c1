"""A user's study files as a prepared cohort: matrices, sample sheets, probe maps and contrasts."""

from regugraph_loaders.studies.cohorts import PreparedStudy, prepare_samples, prepare_study

__all__ = ["PreparedStudy", "prepare_samples", "prepare_study"]
