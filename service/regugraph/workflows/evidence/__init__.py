"""Whether the subtypes of a run hold up, and whether they matter."""
