"""Which regulators are active in a sample, judged by their targets."""
