"""The supremum of Σ σ_i f(x_i) over a class, and the hypothesis that attains it, for given signs."""
