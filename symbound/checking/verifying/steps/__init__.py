"""Checking a derivation."""
