"""What the exact rules share: common formulas, the display of a mean, and the last step of a proof."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import sympy as sp
from flint import arb, fmpz_poly

from symbound import limits, mentions
from symbound.complexity.absolute_mean import walk_value
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.decimals import decimal_text
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import enclosure, factored
from symbound.derivation.steps import Proof, say
from symbound.errors import TooLargeError, argument
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Law
from symbound.model.setting import SIZE
from symbound.numerics.absolute_sums import binomials
from symbound.numerics.balls import ball, exact_value
from symbound.solving.context import Context
from symbound.solving.planner import Goal

_READABLE_OPERATIONS = 40
_BITS = 512
_ACCURATE_BITS = 24


@dataclass(frozen=True)
class AbsoluteMean(Goal[Mean]):
    """E|v| over the points and the signs, for the signed sum v = Σ σ_i·feature(x_i)."""

    context: Context
    v: sp.Expr
    feature: sp.Expr


def as_line(context: Context, feature: sp.Expr) -> tuple[Law, sp.Expr, sp.Expr] | None:
    """Return (law, slope, level) if the feature is slope·t + level for one random variable t.

    The law of t must not depend on other variables.
    """
    if not isinstance(joint := context.population.joint, BayesianNetwork):
        return None
    formula = joint.in_drawn_variables(context.population.in_variables(feature))
    variables = joint.variables_in([formula])
    if len(variables) != 1 or (law := joint.law(variables[0])) is None:
        return None
    line = formula.as_poly(variables[0])
    return (law, line.nth(1), line.nth(0)) if line is not None and line.degree() == 1 else None


def written_mean(mean: Mean, context: Context) -> tuple[sp.Expr, sp.Expr]:
    """Return what replaces a mean in the proof, and the right side of the equation for that mean."""
    if mean.working is None or (mean.error == 0 and context.count is not None):
        return mean.written(readable(mean.value))
    form = mean.working if mean.error != 0 else nt.Shown(mean.working, mean.value)
    return form, form


def conclude(proof: Proof, context: Context, value: sp.Expr, error: sp.Expr = sp.S.Zero) -> None:
    """Add the last step, where n is a number or the value is known only to within `error`."""
    lead = say("Put in {}, and ", nt.Chain(SIZE, "=", context.size))
    if error == 0:
        proof.equals(readable(value), EVALUATION, lead + say("simplify."))
        return
    reason = say("Evaluate") if context.count is None else lead + say("evaluate")
    ends = (sp.expand(value + side * error) for side in (0, -1, 1))
    proof.equals(enclosure(*ends), EVALUATION, reason + say(" in interval arithmetic."))


def midpoint_and_error(value: arb) -> tuple[sp.Expr, sp.Expr] | None:
    """Return the midpoint of an Arb ball and an error bound that is not 0, or None if the ball is wide."""
    if not value.is_finite() or value.rel_accuracy_bits() < _ACCURATE_BITS:
        return None
    middle = exact_value(value.mid())
    return middle, exact_value(value.rad()) + abs(middle) / 2**60


def at_size(formula: sp.Expr, context: Context) -> tuple[sp.Expr, sp.Expr]:
    """Return (value, error) of a formula in n alone, at an n that is too large for exact arithmetic."""

    def put_in(part: sp.Expr) -> sp.Expr:
        if not part.has(SIZE):
            return part
        return context.size if part == SIZE else part.func(*map(put_in, part.args), evaluate=False)

    found = None if context.effort.method == "exact" else midpoint_and_error(ball(put_in(formula), _BITS))
    if found is None:
        raise TooLargeError(
            f"The exact value for {context.count:,} points has too many digits.",
            remedy=(
                "Leave out ",
                mentions.METHOD,
                " to get an enclosure, or use ",
                argument("n", '"n"'),
                " for a formula.",
            ),
        )
    return found


def sum_of_walk_means(context: Context, *steps: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Return (value, error) of the sum of E|σ_1 + ... + σ_m| over the given numbers of steps m."""
    if (context.count or 0) > limits.EXACT_POINTS:
        return at_size(sum(map(walk_value, steps)), context)
    return sum(walk_value(each.xreplace({SIZE: context.size})) for each in steps), sp.S.Zero


def binomial_limit(masses: Iterable[sp.Expr]) -> int:
    """Return the largest n for which a binomial sum with these probabilities is computed exactly."""
    return limits.BINOMIAL_TERMS if all(mass.is_Rational for mass in masses) else limits.SYMBOLIC_TERMS


def binomial_mean(values: Sequence[sp.Expr], mass: sp.Expr) -> sp.Expr:
    """Return E values[N], for N binomial with len(values) - 1 trials and success probability `mass`.

    The values must be rational.
    """
    n, whole = len(values) - 1, math.lcm(*(value.q for value in values))
    weights = [ways * value.p * (whole // value.q) for ways, value in zip(binomials(n), values)]
    if mass.is_Rational:
        total = sum(weight * mass.p**m * (mass.q - mass.p) ** (n - m) for m, weight in enumerate(weights))
        return sp.Rational(total, whole * mass.q**n)
    p = fmpz_poly([0, 1])
    polynomial = sum((weight * p**m * (1 - p) ** (n - m) for m, weight in enumerate(weights)), 0 * p)
    return sp.Add(*(sp.Rational(int(c), whole) * mass**m for m, c in enumerate(polynomial.coeffs())))


def mean_over_signs(value_at: Callable[[sp.Expr], sp.Expr], index: sp.Symbol, context: Context) -> sp.Expr:
    """Return E value_at(k), for the number k of positive signs. A symbolic n gives a sum over `index`."""
    if (n := context.count) is None:
        return sp.Sum(sp.binomial(SIZE, index) * value_at(index), (index, 0, SIZE)) / 2**SIZE
    # The terms are added here, since sympy's own evaluation of such sums is not to be trusted.
    return sp.Add(*(ways * value_at(sp.Integer(k)) for k, ways in enumerate(binomials(n)))) / 2**n


def readable(value: sp.Expr) -> sp.Expr:
    """Return a value for display. A long constant is shown as a decimal, but the result keeps its formula."""
    is_long = value.is_number and sp.count_ops(value) > _READABLE_OPERATIONS and decimal_text(value)
    return nt.Decimal(value) if is_long else factored(value)


def sum_from_zero(term: sp.Expr, index: sp.Symbol, last: sp.Expr) -> sp.Expr:
    return st.Summation(term, nt.Chain(0, "≤", index, "≤", last))
