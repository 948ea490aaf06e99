"""Prove a claim from the lemmas, or refute it."""
