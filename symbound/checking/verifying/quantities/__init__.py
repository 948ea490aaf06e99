"""Evaluate the quantities of learning theory from their definitions."""
