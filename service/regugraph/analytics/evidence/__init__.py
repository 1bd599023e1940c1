"""Evidence for and against a set of subtypes: resampling, rival methods, the sheet, survival."""
