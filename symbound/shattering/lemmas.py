"""Lemmas that several parts of this package cite."""
