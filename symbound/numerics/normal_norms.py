"""Expected norms of normal vectors, computed as certified integrals in Arb."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import prod

import sympy as sp
from flint import acb, acb_poly, arb, arb_mat, ctx, fmpz

from symbound import limits
from symbound.numerics.balls import ball

_BITS = 96
_TOLERANCE = 2.0**-38
_REACH = 64  # the integral over t runs from exp(-_REACH) to exp(_REACH), and its tails are bounded
_NEGLIGIBLE = 2.0**-80
_DEVIATIONS = 12


def _integral(integrand: Callable[[acb, bool], acb], low: int, high: int) -> arb:
    return acb.integral(
        integrand, low, high, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE, eval_limit=limits.INTEGRAND_EVALUATIONS
    ).real


def _up_to(bound: arb) -> arb:
    return arb(0).union(bound)


def _determinant(matrix: sp.Matrix) -> acb_poly:
    """Return det(I + t·matrix) as a polynomial in t."""
    negated = arb_mat([[-ball(entry, _BITS) for entry in row] for row in matrix.tolist()])
    return acb_poly(negated.charpoly().coeffs()[::-1])


def _transform(covariance: sp.Matrix, mean: sp.Matrix) -> Callable[[acb, bool], tuple[acb, acb]]:
    """Return the map from t to det(I + t·covariance)^(-1/2) and t<mean, (I + t·covariance)^-1 mean>."""
    if not covariance.is_diagonal():
        plain, shifted = _determinant(covariance), _determinant(covariance + mean * mean.T)
        # The second part is the matrix determinant lemma.
        return lambda t, analytic: (plain(t).rsqrt(analytic=analytic), shifted(t) / plain(t) - 1)
    axes = Counter(zip(covariance.diagonal(), mean))
    groups = [(ball(variance, _BITS), ball(m**2, _BITS), times) for (variance, m), times in axes.items()]

    def by_axes(t: acb, analytic: bool) -> tuple[acb, acb]:
        root, pull = acb(1), acb(0)
        for variance, square, times in groups:
            root *= (1 + t * variance).rsqrt(analytic=analytic) ** times
            pull += times * square / (1 / t + variance)
        return root, pull

    return by_axes


def _sign_totals(n: int) -> list[tuple[arb, arb]]:
    """The values of (Σ σ_i)²/n that are not negligible, each with its probability."""
    found = []
    for k in range((n + 1) // 2, n + 1):
        mass = arb(fmpz.bin_uiui(n, k)) * (1 + (2 * k > n)) / arb(2) ** n
        if mass < _NEGLIGIBLE:
            break
        found.append((arb((2 * k - n) ** 2) / n, mass))
    return found


def mean_length(covariance: sp.Matrix, mean: sp.Matrix, n: int) -> arb:
    """Enclose E‖Σ σ_i a_i‖/sqrt(n), for independent normal vectors a_i."""
    square = covariance.trace() + mean.dot(mean)
    with ctx.workprec(_BITS):
        transform = _transform(covariance / square, mean / sp.sqrt(square))  # the mean square is now 1
        totals = [(arb(0), arb(1))] if not any(mean) else _sign_totals(n)
        kept = sum((mass for _, mass in totals), arb(0))

        def integrand(u: acb, analytic: bool) -> acb:
            """The integrand after the substitution u = log t."""
            root, pull = transform(u.exp(), analytic)
            if not (root.is_finite() and pull.is_finite()):
                return acb(arb.nan())
            exponential = root * sum(mass * (-size * pull / 2).exp() for size, mass in totals)
            return (kept - exponential) * (-u / 2).exp()

        tails = _up_to(3 * arb(-_REACH // 2).exp())
        dropped = _up_to(abs(1 - kept).upper().sqrt())  # by Cauchy-Schwarz
        length = (_integral(integrand, -_REACH, _REACH) + tails) / (2 * arb.pi()).sqrt() + dropped
        return length * ball(sp.sqrt(square), _BITS)


def mean_largest(variances: Sequence[sp.Expr]) -> arb:
    """Enclose E max_j |a_j|, for independent centred normal a_j."""
    largest = max(variances)
    with ctx.workprec(_BITS):
        rates = [(ball(sp.sqrt(largest / (2 * v)), _BITS), times) for v, times in Counter(variances).items()]

        def integrand(t: acb, _: bool) -> acb:
            return 1 - prod(((t * rate).erf() ** times for rate, times in rates), start=acb(1))

        tail = _up_to(len(variances) * arb(-(_DEVIATIONS**2) // 2).exp())
        return (_integral(integrand, 0, _DEVIATIONS) + tail) * ball(sp.sqrt(largest), _BITS)
