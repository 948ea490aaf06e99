"""What is known of a predictor's costs on a test set."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.errors import InputError, TooLargeError
from symbound.language.numbers import from_python
from symbound.language.parser import parse_formula, parse_list
from symbound.language.to_sympy import Reader
from symbound.model.numeric_arguments import Arguments, decimal_if_exact


@dataclass(frozen=True)
class HeldOut:
    """The statistics of the costs on n test points. [low, high] is the declared range of the cost."""

    n: sp.Expr
    mean: sp.Expr
    low: sp.Expr
    high: sp.Expr
    variance: sp.Expr | None = None  # the sum of squared deviations over n - 1
    errors: sp.Expr | None = None  # where every cost seen is 0 or 1, the number of ones
    losses: list[str | int] | None = None  # as plain data

    @property
    def fraction(self) -> sp.Expr:
        """The mean, with the range of the cost rescaled to [0, 1]."""
        return (self.mean - self.low) / (self.high - self.low)

    @property
    def written_mean(self) -> sp.Expr:
        is_count = self.errors is not None and not self.mean.is_Integer
        return nt.Over(self.errors, self.n) if is_count else decimal_if_exact(self.mean)


def of_errors(errors: object, n: object, low: sp.Expr, high: sp.Expr, arguments: Arguments) -> HeldOut:
    """Read a test set from its number of errors under the 0-1 cost."""
    if (low, high) != (0, 1):
        raise InputError(
            "errors counts 0/1 costs. With another cost_range, give losses or empirical_cost.",
            keys=["errors"],
        )
    size, count = _count(n, "n", 1, arguments), _count(errors, "errors", 0, arguments)
    arguments.require(
        sp.Le(count, size, evaluate=False),
        "errors cannot exceed n, the number of test points.",
        keys=["errors"],
    )
    variance = None if size == 1 else count * (size - count) / (size * (size - 1))
    return HeldOut(size, count / size, low, high, variance, count)


def of_summary(
    cost: object, n: object, variance: object, low: sp.Expr, high: sp.Expr, arguments: Arguments
) -> HeldOut:
    """Read a test set from its mean cost and, if given, its sample variance."""
    size, mean = _count(n, "n", 1, arguments), arguments.real(cost, "empirical_cost")
    _require_inside(mean, mean, low, high, "empirical_cost", arguments)
    if variance is None:
        return HeldOut(size, mean, low, high)
    spread = arguments.nonnegative(variance, "variance")
    if spread.is_number and size.is_number and (mean * low * high).is_number:
        arguments.require(
            sp.Le(spread * (size - 1), size * (high - mean) * (mean - low), evaluate=False),
            "No costs in cost_range have this mean and so large a variance. Check cost_range, and that "
            "the variance is not a standard deviation and is not rounded up.",
        )
    return HeldOut(size, mean, low, high, spread)


def of_losses(losses: object, n: object, low: sp.Expr, high: sp.Expr, arguments: Arguments) -> HeldOut:
    """Read a test set from the cost of each point."""
    items = _items(losses)
    if n is not None and arguments.count(n, "n") != len(items):
        raise InputError(f"There are {len(items):,} losses, which is not n. Leave n out.")
    counts = Counter(items)
    if len(counts) > limits.EXACT_POINTS:
        raise TooLargeError(
            f"losses may hold {limits.EXACT_POINTS:,} distinct values. Give empirical_cost, variance and n.",
            keys=["losses"],
        )
    exact = {item: _exact(item) for item in counts}
    size = len(items)
    first, second = (sum(count * exact[item] ** k for item, count in counts.items()) for k in (1, 2))
    least, most = (sp.Rational(pick(exact.values())) for pick in (min, max))
    _require_inside(least, most, low, high, "A loss", arguments)
    variance = sp.Rational((second - first**2 / size) / (size - 1)) if size > 1 else None
    errors = sp.Rational(first) if set(exact.values()) <= {0, 1} else None
    data = {item: int(value) if value in (0, 1) else str(value) for item, value in exact.items()}
    mean = sp.Rational(first) / size
    return HeldOut(sp.Integer(size), mean, low, high, variance, errors, [data[item] for item in items])


def _count(value: object, role: str, least: int, arguments: Arguments) -> sp.Expr:
    """Read a count. A formula, such as n - 5, is assumed to reach `least`, and refused if it cannot."""
    found = arguments.count(value, role, least)
    if not found.is_Atom:
        arguments.require(sp.Ge(found, least, evaluate=False), f"{role} must be at least {least}.", [role])
    return found


def _items(losses: object) -> list[Any]:
    if isinstance(losses, str):
        losses = [node.place.text for node in parse_list(losses)]
    is_array = isinstance(losses, np.ndarray) and losses.ndim != 1
    if is_array or not isinstance(losses, Iterable) or isinstance(losses, Mapping | set | frozenset | bytes):
        raise InputError("losses must be a flat list with one number for each test point.", keys=["losses"])
    items = list(losses)
    if not items or any(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        raise InputError(
            "losses must be a flat list with one number for each test point, and not empty.", keys=["losses"]
        )
    return items


def _exact(item: object) -> Fraction:
    if isinstance(item, bool | np.bool_):  # as from predictions != labels
        return Fraction(int(item))
    value = Reader({}).scalar(parse_formula(item)) if isinstance(item, str) else from_python(item)
    if not value.is_Rational:
        raise InputError("Each loss must be a decimal or a fraction. Otherwise give empirical_cost and n.")
    return Fraction(value.p, value.q)


def _require_inside(
    least: sp.Expr, most: sp.Expr, low: sp.Expr, high: sp.Expr, role: str, arguments: Arguments
) -> None:
    complaint = (
        f"{role} lies outside the cost range [{low}, {high}]. Give as cost_range all the values that the "
        "cost can take, and not just those that were seen."
    )
    arguments.require(sp.Ge(least, low, evaluate=False), complaint, keys=[role])
    arguments.require(sp.Le(most, high, evaluate=False), complaint, keys=[role])
