r"""Kernel classes

A ball in the space of a kernel is a Euclidean ball of linear functions of the kernel's features. Its
complexity depends on the points only through their kernel matrix $K$, and is at most
$B \sqrt{\operatorname{tr} K}/n$. The first derivation is exact, for the Gaussian kernel on two points. The
second bounds a quadratic kernel on any points.
"""

import sympy as sp

import symbound as sb

gaussian = sb.KernelClass("exp(-norm(x - z, 2)^2/2)")
exact = sb.empirical_rademacher(gaussian, [0, 1])

overlap = sp.exp(-sp.S.Half)
assert exact.value == (sp.sqrt(2 + 2 * overlap) + sp.sqrt(2 - 2 * overlap)) / 4
assert sb.rademacher_bound(gaussian, [0, 1], lemma="kernel-trace").value == sp.sqrt(2) / 2

quadratic = sb.KernelClass("(1 + dot(x, z))^2", radius="B")
bound = sb.rademacher_bound(quadratic, sb.Sample.symbolic("n", where="norm(x, 2) <= C"))

B, C = sp.symbols("B C", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
assert bound.value == B * (1 + C**2) / sp.sqrt(n)
print(exact, bound, sep="\n")
