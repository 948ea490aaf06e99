"""Formulas in display notation from text. t is the unknown, a and b are positive, and u and v are real."""

import sympy as sp

from symbound.bounds.typed_inequality import typed_form
from symbound.language.parser import parse_formula

T, A, B = sp.symbols("t a b", positive=True)
U, V = sp.symbols("u v", real=True)
N = sp.Symbol("n", positive=True, integer=True)


def form(text):
    return typed_form(parse_formula(text), {each.name: each for each in (T, A, B, U, V, N)})
