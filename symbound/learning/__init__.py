"""Expected cost, optimal prediction, ERM, bias and variance, and choosing a class."""
