"""Distributions of a point and its label: their laws, supports, moments and samplers."""
