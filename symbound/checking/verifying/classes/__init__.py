"""Sets of parameters and classes of functions, known only by evaluating them."""
