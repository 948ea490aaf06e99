"""The complexity of a union can exceed the sum of the complexities, unless both classes contain 0."""

import sympy as sp

import symbound as sb

claim = "R(union(F, G)) <= R(F) + R(G)"
found = sb.falsify(claim).counterexample
repaired = sb.falsify(claim, premises="0 in F; 0 in G", trials=50)

assert found is not None
assert (found.witness["n"], found.value) == (1, sp.Rational(1, 2))
assert repaired.counterexample is None
print(found, repaired, sep="\n")
