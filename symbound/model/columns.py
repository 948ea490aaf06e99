"""Moved to `pointwise`."""

from symbound.model.pointwise import at_points, column_bounds, inputs_of, raw_column, stored_matrix

__all__ = ["at_points", "column_bounds", "inputs_of", "raw_column", "stored_matrix"]
