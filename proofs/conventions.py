r"""One class, several conventions

Books differ in what they call the Rademacher complexity. Outputs may be $\pm 1$ or 0 and 1, the class may
be that of the hypotheses or that of their costs, and the definition may have an absolute value, or a factor
2. For thresholds on three points, the answer runs from $1/3$ to $5/3$. Check the convention before putting
a number into a theorem. The derivation shows the convention of this book.
"""

import sympy as sp

import symbound as sb

sample = sb.Sample([1, 2, 3], y=[1, -1, 1])
signed = sb.HypothesisClass("x >= t", where="t in R")
binary = sb.HypothesisClass("x >= t", where="t in R", outputs=(0, 1))

results = []
for hypotheses, convention, answer in [
    (signed, "standard", "2/3"),
    (signed, "absolute", "5/6"),
    (signed, "bartlett-mendelson", "5/3"),
    (binary, "standard", "1/3"),
    (binary, "absolute", "7/12"),
    (signed.loss_class("zero_one"), "standard", "1/3"),
]:
    results.append(sb.empirical_rademacher(hypotheses, sample, convention=convention))
    assert results[-1].value == sp.Rational(answer)
print(results[0])
