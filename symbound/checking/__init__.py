"""Checking the mathematics: our own, an author's and a student's."""
