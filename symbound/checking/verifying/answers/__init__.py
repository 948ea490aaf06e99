"""Checking an answer against its problem, without the steps."""
