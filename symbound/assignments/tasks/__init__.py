"""The sentence that sets each question. It may name the method, and never a value that solving found."""
