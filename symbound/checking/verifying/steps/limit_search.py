"""Find the confidence limits that have no formula."""

from collections.abc import Callable

from flint import arb


def _bisected(is_inside: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(200):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
    return inside


def kl_limit(mean: float, level: float, end: float) -> float:
    """Return the p with kl(mean ‖ p) ≤ level that is furthest towards `end`, which is 0 or 1."""

    def is_inside(p: float) -> bool:
        pairs = ((arb(mean), arb(p)), (1 - arb(mean), 1 - arb(p)))
        return bool(sum(a * (a / b).log() for a, b in pairs if a > 0) <= level)

    return _bisected(is_inside, mean, end)


def binomial_limit(errors: float, size: float, delta: float, end: float) -> float:
    """Return the Clopper-Pearson limit towards `end`, as a quantile of a beta distribution."""
    from scipy.stats import beta

    if errors == end * size:
        return end
    return float(
        beta.isf(delta, errors + 1, size - errors) if end else beta.ppf(delta, errors, size - errors + 1)
    )
