r"""Two tempting claims that are false

The complexity of a union is not bounded by the sum of the complexities. A single hypothesis has complexity
0, yet two of them can follow a sign. The claim does hold if both classes contain 0, or if the definition
has an absolute value. And in Massart's lemma, a vector of $n$ predictions $\pm 1$ has length $\sqrt{n}$:
with 1 in its place, the bound fails. A search finds a small counterexample to each.
"""

import sympy as sp

import symbound as sb

claim = "R(union(F, G)) <= R(F) + R(G)"
union = sb.falsify(claim).counterexample
massart = sb.falsify("R(F) <= sqrt(2*log(size(F)))/n", premises="F in {-1, 1}").counterexample

assert (union.witness["n"], union.value) == (1, sp.Rational(1, 2))
assert sb.falsify(claim, premises="0 in F; 0 in G", trials=50).counterexample is None
assert massart.witness["n"] == 2 and massart.value > 0

plus, minus = sb.FiniteClass([[1]]), sb.FiniteClass([[-1]])
for convention, answers in [("standard", [0, 0, 1]), ("absolute", [1, 1, 1])]:
    found = [sb.empirical_rademacher(F, convention=convention) for F in (plus, minus, plus | minus)]
    assert [each.value for each in found] == answers
print(union, massart, sep="\n")
