"""Labelings, the growth function and the VC dimension."""
