"""Check the steps of a derivation."""
