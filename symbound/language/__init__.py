"""Text to sympy, by a grammar of our own."""
