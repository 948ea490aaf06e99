import math

import numpy as np
import pytest
import sympy as sp

from symbound.model.spans import Span, span_of
from symbound.numerics.facts import Facts


@pytest.mark.parametrize("name", ["erf", "erfc", "asinh", "asin", "acos", "ceil"])
def test_a_span_is_finite_and_holds_each_value(name):
    t = sp.Symbol("t", real=True)
    function = sp.ceiling if name == "ceil" else getattr(sp, name)
    span = span_of(function(t), {t: Span(-sp.S.Half, sp.S.One)}, Facts())
    values = list(map(getattr(math, name), np.linspace(-0.5, 1, 31)))
    assert span.is_bounded
    assert float(span.low) - 1e-12 <= min(values) and max(values) <= float(span.high) + 1e-12
