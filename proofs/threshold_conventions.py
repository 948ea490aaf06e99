"""Thresholds on x = 1, 2, 3: how the output coding, the loss class and the convention change the number."""

import sympy as sp

import symbound as sb

sample = sb.Sample([1, 2, 3], y=[1, -1, 1])
signed = sb.HypothesisClass("x >= t", where="t in R")
binary = sb.HypothesisClass("x >= t", where="t in R", outputs=(0, 1))

for hypotheses, convention, answer in [
    (signed, "standard", "2/3"),
    (signed.loss_class("zero_one"), "standard", "1/3"),
    (binary, "standard", "1/3"),
    (signed, "absolute", "5/6"),
    (binary, "absolute", "7/12"),
    (signed, "bartlett-mendelson", "5/3"),
]:
    result = sb.empirical_rademacher(hypotheses, sample, convention=convention)
    assert result.value == sp.Rational(answer)
    print(result)
