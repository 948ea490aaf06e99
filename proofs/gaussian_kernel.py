"""The unit ball of the Gaussian kernel, on x = 0 and x = 1."""

import sympy as sp

import symbound as sb

gaussian = sb.KernelClass("exp(-norm(x - z, 2)^2/2)")
result = sb.empirical_rademacher(gaussian, [0, 1])

overlap = sp.exp(-sp.S.Half)
assert result.value == (sp.sqrt(2 + 2 * overlap) + sp.sqrt(2 - 2 * overlap)) / 4
print(result)

bound = sb.rademacher_bound(gaussian, [0, 1], lemma="kernel-trace")

assert bound.value == sp.sqrt(2) / 2
print(bound)
