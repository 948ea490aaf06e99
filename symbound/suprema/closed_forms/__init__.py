"""Exact suprema of formulas that are not linear in their parameters, as functions of the constants."""
