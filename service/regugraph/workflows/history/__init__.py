"""A study over time: new samples, refits, earlier runs and removals."""
