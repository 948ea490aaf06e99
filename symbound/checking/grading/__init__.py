"""Marking typed answers, worked tables and whole classes."""
