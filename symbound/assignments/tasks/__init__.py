"""The sentence that poses each question. It may name the method, but never a value found by solving."""
