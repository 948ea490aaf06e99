"""Prove two terms equal as rational functions, treating each root, logarithm and the like as a variable."""

from functools import reduce
from typing import Any

from flint import fmpq_mpoly_ctx

from symbound.checking.grading.terms import Term

VARIABLES = 24
PRODUCT_SIZE = 20_000  # limits a product's pairs of terms, and the total bits of its coefficients
_Quotient = tuple[Any, Any]


def are_identical(left: Term, right: Term) -> bool:
    """Whether the terms are proved equal wherever both are defined. False proves nothing."""
    atoms = list(dict.fromkeys((*_atoms(left), *_atoms(right))))
    if len(atoms) > VARIABLES or left.has("infinity") or right.has("infinity"):
        return False
    ring = fmpq_mpoly_ctx.get(("t", VARIABLES), "lex")
    variables, one = dict(zip(atoms, ring.gens())), ring.constant(1)

    def quotient(term: Term) -> _Quotient:
        if term.operation in ("number", "decimal"):
            return one * (term.data if term.operation == "number" else term.data[0]), one
        if term in variables:
            return variables[term], one
        if term.operation != "pow":
            return reduce(_sum if term.operation == "add" else _product, map(quotient, term.parts))
        exponent, base = int(term.parts[1].data.p), quotient(term.parts[0])
        return reduce(_product, [base[::-1] if exponent < 0 else base] * abs(exponent), (one, one))

    try:
        (a, b), (c, d) = quotient(left), quotient(right)
        return bool(b != 0 and d != 0 and _times(a, d) == _times(b, c))
    except OverflowError:
        return False


def _atoms(term: Term) -> list[Term]:
    if term.operation in ("number", "decimal"):
        return []
    if term.operation in ("add", "mul"):
        return [atom for part in term.parts for atom in _atoms(part)]
    exponent = term.parts[1] if term.operation == "pow" else term
    is_small = exponent.operation == "number" and exponent.data.q == 1 and abs(exponent.data) <= 12
    return _atoms(term.parts[0]) if is_small else [term]


def _sum(left: _Quotient, right: _Quotient) -> _Quotient:
    return _times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1])


def _product(left: _Quotient, right: _Quotient) -> _Quotient:
    return _times(left[0], right[0]), _times(left[1], right[1])


def _times(left: Any, right: Any) -> Any:
    sizes = [coefficient.height_bits() for factor in (left, right) for coefficient in factor.coeffs()]
    if len(left) * len(right) > PRODUCT_SIZE or sum(sizes) > PRODUCT_SIZE:
        raise OverflowError
    return left * right
