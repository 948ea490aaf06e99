r"""The Rademacher complexity depends on the distribution

$R_n$ is the mean of the empirical complexity over all samples of $n$ points. This second expectation is
over the sample, so $R_n$ belongs to the class and the distribution together. The same lines have
$R_2 = 5/6$ for inputs that are uniform on $[0, 1]$, and $23/6$ on $[0, 10]$. And the class of all $\pm 1$
functions, which fits any signs on distinct points, has a complexity below 1 once inputs can repeat.
"""

import sympy as sp

import symbound as sb

lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
narrow = sb.expected_rademacher(lines, sb.Distribution("x ~ Uniform(0, 1)"), n=2)
wide = sb.expected_rademacher(lines, sb.Distribution("x ~ Uniform(0, 10)"), n=2)

assert (narrow.value, wide.value) == (sp.Rational(5, 6), sp.Rational(23, 6))

everything, coin = sb.classes.all_functions(values="{-1, 1}"), sb.Distribution("x ~ Uniform{0, 1}")
three, four = (sb.expected_rademacher(everything, coin, n) for n in (3, 4))

assert (three.value, four.value) == (sp.Rational(5, 8), sp.Rational(35, 64))
print(narrow, three, sep="\n")
