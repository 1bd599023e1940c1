"""Pull, compute, write back: one function for each thing that a user asks for."""
