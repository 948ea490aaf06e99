"""The quantities of learning theory, from their definitions."""
