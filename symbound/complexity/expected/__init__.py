"""The expected Rademacher complexity: the mean over samples as well as over signs."""
