"""Generalization bounds, bounds from a test set, and solving an inequality for a sample size or a gap."""
