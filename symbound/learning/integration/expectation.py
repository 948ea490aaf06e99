"""The expectation of a formula under a joint law: exact, or else a certified enclosure.

    mean = expectation(formula, joint)   # in joint.inputs, joint.label, other variables and constants
    mean.value                           # a sympy expression if mean.is_exact, and else a notation.Within
    write_steps(proof, mean)             # in expectation_steps.py: the steps from E[formula] to the value

A comparison of constants that `joint.facts` leaves open makes the value a Piecewise. A symbol that the joint
does not draw is a constant. The formula must be defined on the support.
"""

from dataclasses import dataclass

import sympy as sp
from flint import arb, ctx

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.errors import TooLargeError, UnsupportedError
from symbound.learning.integration.antiderivatives import MayDiverge
from symbound.learning.integration.branches import Branch, branches, needed_laws
from symbound.learning.integration.iterated_means import Laws, Stage, stages
from symbound.learning.integration.quadrature import enclosed_mean
from symbound.learning.integration.tail_growth import has_all_moments
from symbound.model.distributions.joint import BayesianNetwork, Joint
from symbound.model.distributions.laws import Defined
from symbound.model.spans import span_of
from symbound.numerics.balls import ball, exact_value
from symbound.numerics.expansion import shortest
from symbound.numerics.facts import Facts
from symbound.numerics.functions import calls_in

_BITS = 128
_DIGITS = 12


@dataclass(frozen=True)
class Part:
    """One term of the expectation: `weight` times the mean of `formula` under `laws`."""

    branches: tuple[Branch, ...]
    weight: sp.Expr
    formula: sp.Expr
    laws: Laws
    stages: tuple[Stage, ...]
    value: sp.Expr  # the mean; a Within if the last variable was integrated numerically


@dataclass(frozen=True)
class Mean:
    """A computed expectation, with the parts from which its steps are written."""

    formula: sp.Expr
    joint: Joint
    value: sp.Expr
    parts: tuple[Part, ...]  # empty if the outcomes were too many to list, and moments gave the value

    @property
    def is_exact(self) -> bool:
        return not isinstance(self.value, nt.Within)


def expectation(formula: sp.Expr, joint: Joint, *, exact: bool = False) -> Mean:
    """Compute the expectation of the formula under the joint law.

    Raises UnsupportedError if there is no closed form, unless `exact` is False and an enclosure is found.
    """
    mean = _expectation(formula, joint, exact)
    if isinstance(joint, BayesianNetwork) and _may_hide_infinities(formula, joint):
        _require_finite_size(joint.in_drawn_variables(formula), joint)
    return mean


def _may_hide_infinities(formula: sp.Expr, joint: BayesianNetwork) -> bool:
    """Whether iterated averaging may give a value although the formula is not integrable.

    For example, averaging e/x over a centred e first gives 0, even where e/x has no mean.
    """
    used = joint.ancestors(joint.variables_in([formula]))
    if sum(not isinstance(joint.laws[symbol], Defined) for symbol in used) < 2 or formula.is_nonnegative:
        return False
    if has_all_moments(formula, joint, joint.spans):
        return False
    return not joint.facts.nonnegative(span_of(formula, joint.spans, joint.facts).low)


def _require_finite_size(formula: sp.Expr, joint: BayesianNetwork) -> None:
    """Raise MayDiverge if the mean of |formula| may be infinite.

    Most such means have no closed form, so failing to compute it counts only if the formula has a pole.
    """
    suspects = [part for part in formula.atoms(sp.Pow) if part.exp.is_negative and not part.base.is_positive]
    suspects += [function.apply(argument) for function, argument in calls_in(formula) if function.divisor]
    has_pole = not all(has_all_moments(part, joint, joint.spans) for part in suspects)
    try:
        _expectation(sp.Mul(*map(sp.Abs, sp.Mul.make_args(formula))), joint, exact=not has_pole)
    except UnsupportedError as error:
        if has_pole or isinstance(error, MayDiverge):
            raise MayDiverge from None


def _expectation(formula: sp.Expr, joint: Joint, exact: bool) -> Mean:
    try:
        found = branches(joint, [formula])
    except UnsupportedError:
        if (value := joint.mean(formula)) is None:
            raise
        return Mean(formula, joint, value, ())
    groups: dict[object, list[tuple[Branch, sp.Expr]]] = {}
    for index, branch in enumerate(found):
        value = branch.at(formula)
        laws = needed_laws(branch.laws, branch.weight * value)
        groups.setdefault(tuple(laws.items()) if laws else index, []).append((branch, value))
    if sum(not isinstance(key, int) for key in groups) > limits.CASES:
        raise TooLargeError(f"The expectation falls into more than {limits.CASES} integrals.")
    parts = tuple(_part(group, joint.facts, exact) for group in groups.values())
    return Mean(formula, joint, _total(parts), parts)


def _part(group: list[tuple[Branch, sp.Expr]], facts: Facts, exact: bool) -> Part:
    first, formula = group[0]
    weight = first.weight
    if len(group) > 1 or weight.has(*first.laws):
        weight, formula = sp.S.One, sp.Add(*(branch.weight * value for branch, value in group))
    if formula.has(sp.zoo, sp.nan, sp.I):
        raise UnsupportedError("The formula is undefined at an outcome that can occur.", remedy="Correct it.")
    laws, done = needed_laws(first.laws, formula), list[Stage]()
    try:
        for stage in stages(formula, laws, facts):
            done.append(stage)
        value = shortest(done[-1].formula) if done else formula
    except UnsupportedError as error:
        left, rest = (done[-1].formula, done[-1].laws) if done else (formula, laws)
        names = sp.Tuple(left, weight, *(p for law in rest.values() for p in law.parameters)).free_symbols
        if exact or len(rest) > 1 or names - rest.keys():
            raise
        try:
            value = _within(enclosed_mean(left, *next(iter(rest.items()))))
        except UnsupportedError as second:
            raise (error if isinstance(error, MayDiverge) else second) from None
    return Part(tuple(branch for branch, _ in group), weight, formula, laws, tuple(done), value)


def _total(parts: tuple[Part, ...]) -> sp.Expr:
    if not any(isinstance(part.value, nt.Within) for part in parts):
        return shortest(_folded(sp.Add(*(part.weight * part.value for part in parts))))
    total = arb(0)
    with ctx.workprec(_BITS):
        for part in parts:
            _, low, high = nt.ends(part.value)
            total += ball(part.weight, _BITS) * ball(low, _BITS).union(ball(high, _BITS))
    if not total.is_finite():
        raise UnsupportedError(
            "An integral has no closed form, and quadrature needs numbers for all constants."
        )
    return _within(total)


def _folded(value: sp.Expr) -> sp.Expr:
    """Merge the Piecewise parts of the value into one Piecewise, if they all have the same conditions."""
    lists = value.atoms(sp.Piecewise)
    shared = {tuple(case.cond for case in each.args) for each in lists}
    if len(shared) != 1:
        return value
    return sp.Piecewise(
        *(
            (value.xreplace({each: each.args[k].expr for each in lists}), where)
            for k, where in enumerate(shared.pop())
        )
    )


def _within(found: arb) -> sp.Expr:
    middle, radius = exact_value(found.mid()), exact_value(found.rad())
    return nt.Within(*nt.ends(between(middle - radius, middle + radius, _DIGITS)))
