"""The checker's own real roots of polynomials."""

from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly


def real_root(rank: Any, *coefficients: Any) -> Any:
    """The distinct real root of this rank, from 0 or from -1 on the right, or NaN. The constant comes first.

    A ball is taken for its midpoint. Roots that only this rounding could tell apart are one root.
    """
    if not all(arb(each).is_finite() for each in coefficients):
        return arb.nan()
    is_exact = all(isinstance(each, fmpq) for each in coefficients)
    blur = arb(0) if is_exact else arb(2) ** -(ctx.prec // 3)
    found: list[arb] = []
    roots = fmpq_poly(list(map(_middle, coefficients))).numer().complex_roots()
    for root in sorted((root for root, _ in roots), key=lambda root: root.real.mid()):
        room = (blur * abs(root.real)).upper()
        if abs(root.imag) <= room and not (found and root.real - found[-1] < room):
            found.append(root.real + arb(0, room))
    return found[int(rank)] if -len(found) <= int(rank) < len(found) else arb.nan()


def _middle(value: Any) -> fmpq:
    if isinstance(value, fmpq):
        return value
    mantissa, exponent = (arb(0) if value.contains(0) else value.mid()).man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
