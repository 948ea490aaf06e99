r"""Linear functions in a Euclidean ball

For weights of length at most $B$, the best $w$ points along the signed sum of the inputs. On a few points
that gives the exact complexity. On any $n$ points of length at most $C$, Jensen's inequality gives the
bound $BC/\sqrt{n}$, in which the dimension does not appear. For normal inputs, $R_n$ itself has a closed
form.
"""

import sympy as sp

import symbound as sb

linear = sb.HypothesisClass("dot(w, x)", where="w in R^d; norm(w, 2) <= B")
points = [(1, 0), (0, 1), (1, 1)]
exact = sb.empirical_rademacher(linear, points)
bound = sb.rademacher_bound(linear, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert sp.expand(exact.value - B * (2 + sp.sqrt(2)) / 6) == 0
assert sb.rademacher_bound(linear, points).value == 2 * B / 3
assert bound.value == B * C / sp.sqrt(n)

for s in (1, 3, sp.Symbol("s", positive=True)):
    normal = sb.expected_rademacher(sb.classes.linear(radius=1), f"x ~ Normal(0, {s})^5", n=50)
    assert normal.value == 8 * s / (15 * sp.sqrt(sp.pi))
print(exact, bound, sep="\n")
