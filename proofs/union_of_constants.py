"""Two classes of complexity 0 whose union has complexity 1. With an absolute value, each has 1 already."""

import symbound as sb

plus, minus = sb.FiniteClass([[1]]), sb.FiniteClass([[-1]])
result = sb.empirical_rademacher(plus | minus)

assert [sb.empirical_rademacher(each).value for each in (plus, minus)] == [0, 0]
assert result.value == 1
assert [sb.empirical_rademacher(each, convention="absolute").value for each in (plus, plus | minus)] == [1, 1]
print(result)
