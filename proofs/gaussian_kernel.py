"""The unit ball of the Gaussian kernel, on x = 0 and x = 1."""

import sympy as sp

import symbound as sb

result = sb.empirical_rademacher(sb.KernelClass("exp(-norm(x - z, 2)^2/2)"), [0, 1])

overlap = sp.exp(-sp.S.Half)
assert result.value == (sp.sqrt(2 + 2 * overlap) + sp.sqrt(2 - 2 * overlap)) / 4
print(result)
