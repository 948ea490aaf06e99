"""Rademacher complexity: the mean of the supremum over signs."""
