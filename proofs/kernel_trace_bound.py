"""The trace bound for a ball in the space of a quadratic kernel, on any n points of length at most C."""

import sympy as sp

import symbound as sb

quadratic = sb.KernelClass("(1 + dot(x, z))^2", radius="B")
result = sb.rademacher_bound(quadratic, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert result.value == B * (1 + C**2) / sp.sqrt(n)
print(result)
