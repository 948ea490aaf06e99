"""Evaluate a derivation's notation in one instance of a problem."""
