"""Generalization theorems for a declared class."""
