"""Expectations under a declared distribution: exact, enclosed or simulated."""
