"""Empirical risk minimisation, and the split of the excess risk."""
