"""The parts of `python -m benchmarks`. Each yields table rows, and writes in the current folder."""
