"""The best hypothesis for given signs."""
