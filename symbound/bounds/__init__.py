"""Generalization theorems, and their inversion."""
