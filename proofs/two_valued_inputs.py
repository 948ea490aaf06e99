"""The expected complexity of all ±1 functions, where the input takes two equally likely values."""

import sympy as sp

import symbound as sb

everything = sb.classes.all_functions(values="{-1, 1}")
coin = sb.Distribution("x ~ Uniform{0, 1}")

for n, answer in [(3, "5/8"), (4, "35/64")]:
    result = sb.expected_rademacher(everything, coin, n)
    assert result.value == sp.Rational(answer)
    print(result)
