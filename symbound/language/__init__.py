"""The formula language: parse text with our own grammar, and convert it to sympy."""
