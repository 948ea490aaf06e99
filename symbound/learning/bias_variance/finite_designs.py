"""Least squares where the input takes finitely many values: sum over how often each one is drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from flint import fmpq, fmpq_mat

from symbound import limits
from symbound.derivation.steps import Prose, say
from symbound.language.numbers import substitute
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import RuleFindings
from symbound.learning.bias_variance.term_methods import term_method
from symbound.learning.bias_variance.weight_moments import mean_from, variance_from
from symbound.lemmas.variance_lemmas import GIVEN_THE_INPUTS
from symbound.model.distributions.samples import count_multisets, multisets
from symbound.numerics.effort import Guarantee
from symbound.numerics.rationals import from_flint, to_flint

_SYMBOLIC_WORK = 30


@dataclass(frozen=True)
class Designs:
    """Moments of the least-squares fit, found by summing over `count` multisets of inputs."""

    count: int
    means: sp.Matrix
    covariance: sp.Matrix
    empirical_cost: sp.Expr
    singular: sp.Expr  # the probability that the minimiser is not unique


def _pseudoinverse(gram: Any) -> tuple[Any, int]:
    """The pseudoinverse and the rank of a symmetric matrix of rationals."""
    matrix = fmpq_mat(gram.tolist())
    echelon, rank = matrix.rref()
    if rank == 0:
        return gram, 0
    if rank == len(gram):
        inverse = matrix.inv()
    else:
        basis = fmpq_mat(echelon.tolist()[:rank])
        inverse = basis.transpose() * (basis * matrix * basis.transpose()).inv() * basis
    return np.array(inverse.tolist(), dtype=object), rank


def _as_sympy(value: Any) -> sp.Expr:
    return from_flint(value) if isinstance(value, fmpq) else sp.expand(value)


def over_designs(goal: BiasVariance) -> Designs | None:
    linear, n = goal.free, goal.context.count
    if linear is None or n is None or goal.points is None or not all(r.is_Rational for r in goal.ridges):
        return None
    formulas, p = (*linear.features, goal.target - linear.offset, goal.noise), len(linear.features)
    rows = [[*(substitute(each, point) for each in formulas), mass] for point, mass in goal.points]
    is_rational = all(entry.is_Rational for row in rows for entry in row)
    count = count_multisets(rows, n)
    work = count * (40 + n + p * p * (p + min(n, len(rows)))) * (1 if is_rational else _SYMBOLIC_WORK)
    if work > limits.DESIGN_WORK or not all(entry.is_Rational for row in rows for entry in row[:p]):
        return None
    all_to_flint, all_to_sympy = np.frompyfunc(to_flint, 1, 1), np.frompyfunc(_as_sympy, 1, 1)
    table = np.array(rows, dtype=object)
    features = all_to_flint(table[:, :p])
    targets, noises, masses = (all_to_flint(table) if is_rational else table)[:, p:].T
    penalty = all_to_flint(np.array(sp.diag(*goal.ridges).tolist(), dtype=object)) * n
    mean, products, cost, singular = 0, 0, 0, 0
    for counts, mass in multisets(masses, n):
        drawn, times = list(counts), np.array(list(counts.values()), dtype=object)
        design = features[drawn]
        inverse, rank = _pseudoinverse((design.T * times) @ design + penalty)
        shares = inverse @ design.T  # the effect on the weights of one label at each drawn point
        if not is_rational:
            shares, design = all_to_sympy(shares), all_to_sympy(design)
        weights, variances = shares @ (times * targets[drawn]), times * noises[drawn]
        hat = design @ shares
        errors = (
            (design @ weights - targets[drawn]) ** 2
            + hat**2 @ variances
            + noises[drawn] * (1 - 2 * hat.diagonal())
        )
        mean += weights * mass
        products += (np.outer(weights, weights) + (shares * variances) @ shares.T) * mass
        cost += times @ errors * mass
        singular += mass * int(rank < p)
    means = sp.Matrix(all_to_sympy(mean))
    covariance = sp.Matrix(all_to_sympy(products)) - means * means.T
    return Designs(int(count), means, covariance, _as_sympy(cost) / n, _as_sympy(singular))


def describe(designs: Designs) -> Prose:
    words = say(
        "Up to their order, the inputs of a dataset can fall in {} way{}, each with its multinomial "
        "probability.",
        designs.count,
        "s" * (designs.count > 1),
    )
    if designs.singular != 0:
        words += say(
            " With probability {} they do not determine the weights, and the minimiser of least norm is "
            "taken.",
            designs.singular,
        )
    return words


@term_method(Guarantee.EXACT, rank=40)
def by_designs(goal: BiasVariance) -> RuleFindings | None:
    if (designs := over_designs(goal)) is None:
        return None
    reason = describe(designs) + say(
        " In each case the weights are linear in the labels. Average their means."
    )
    words = say(
        "Add the mean of their covariance given the inputs, and the covariance of their mean given the "
        "inputs."
    )
    return RuleFindings(
        mean_from(goal, list(designs.means), GIVEN_THE_INPUTS, reason),
        variance_from(goal, designs.covariance, GIVEN_THE_INPUTS, words),
    )
