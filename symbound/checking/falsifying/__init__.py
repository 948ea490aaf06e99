"""The search for a counterexample to a typed claim."""
