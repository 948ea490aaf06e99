"""Choosing among classes: by cross-validation, or by a bound."""
