"""A result's problem, converted to a form that can be evaluated."""
