"""regugraph."""
