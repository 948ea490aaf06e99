"""Checking a result without the rules that produced it."""
