"""Recognise the parameter sets that constraints describe, however they were typed."""
