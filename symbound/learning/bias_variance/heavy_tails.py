"""Proofs that the fitted predictor has an infinite variance, or no mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Prose, say
from symbound.learning.bias_variance.bias_variance_goal import BiasVariance
from symbound.learning.bias_variance.finding import FITTED, UNDEFINED, Finding, RuleFindings, over_datasets
from symbound.learning.bias_variance.linear_features import Linear, is_analytic
from symbound.learning.bias_variance.regularity import (
    common_zeros,
    has_density,
    has_full_rank,
    in_support,
    intervals_of,
    is_affine,
    used_inputs,
)
from symbound.lemmas.variance_lemmas import CROWDED_INPUTS
from symbound.model.setting import SIZE

_GENERIC = say("the inputs have a density"), say("the design has full rank with probability 1")
_REMEDY = say("A larger {}, a ridge penalty or bounded weights would make the variance finite.", SIZE)


@dataclass(frozen=True)
class HeavyTail:
    """A proof that the prediction has no moments from `order` on, at any x where some witness is not 0."""

    order: sp.Expr
    lemma: Lemma
    reason: Prose
    checked: Sequence[Prose]
    witnesses: Sequence[sp.Expr]


def _is_positive_at(goal: BiasVariance, formula: sp.Expr, point: dict[sp.Symbol, sp.Expr]) -> bool:
    """Whether the formula is positive and continuous at the point, and so positive near it."""
    is_continuous = is_analytic(formula.replace(sp.Abs, lambda inside: inside**2), goal.inputs)
    value = formula.xreplace(point)
    if not is_continuous:  # a rational function is continuous where it is finite
        is_continuous = bool(formula.is_rational_function(*goal.inputs) and value.is_finite)
    return is_continuous and not value.has(*goal.inputs) and goal.facts.positive(value)


def _inner_point(goal: BiasVariance) -> dict[sp.Symbol, sp.Expr]:
    point = {}
    for x in goal.inputs:
        if has_density(goal.joint.law(x), goal):
            low, high = intervals_of(goal, x)[0]
            point[x] = (4 * low + 7 * high) / 11 if high is not sp.oo else sp.Rational(7, 11)
    return point


def _flattest(features: Sequence[sp.Expr], x: sp.Symbol, place: sp.Expr) -> tuple[int, sp.Expr] | None:
    """The highest order to which a combination of the features vanishes at `place`, and that combination."""
    kernel, derivatives = sp.eye(len(features)), sp.Matrix([features])
    for order in range(limits.DEGREE + 1):
        row = (derivatives.xreplace({x: place}) * kernel).expand()
        if not all(entry.is_Rational for entry in row) and kernel.cols > 1:
            return None
        if not row.is_zero_matrix:
            if kernel.cols == 1:
                return (order, kernel.dot(features)) if row[0].is_nonzero else None
            kernel *= sp.Matrix.hstack(*row.nullspace())
        derivatives = derivatives.diff(x)
    return None


def _blowups(goal: BiasVariance) -> Iterator[HeavyTail]:
    linear = goal.ordinary
    if linear is None or not has_full_rank(goal) or not (used := used_inputs(goal)):
        return
    is_noisy = len(linear.features) > 1 and _is_positive_at(goal, goal.noise, _inner_point(goal))
    if is_noisy and (len(used) == 1 or is_affine(goal)):
        yield _anywhere(goal, linear, has_one_input=len(used) == 1)
    if len(used) == 1:
        yield from _near_zeros(goal, linear, used[0])


def _anywhere(goal: BiasVariance, linear: Linear, has_one_input: bool) -> HeavyTail:
    """The blow-up from datasets whose inputs cluster around any one point, or along a hyperplane."""
    n, p, epsilon = goal.context.size, len(linear.features), goal.context.letter("epsilon")
    k, q = (n - 1, p - 1) if has_one_input else (n - p + 1, 1)
    reason = say(
        "With probability of order {}, all {} inputs lie within {} of {}. Some combination of the features "
        "is then of order {} at every input, so the noise moves its weight by order {}.",
        *(epsilon**k, n, epsilon),
        "each other" if has_one_input else "a hyperplane on which a hypothesis is 0",
        *(epsilon**q, epsilon**-q),
    )
    return HeavyTail(k / q, CROWDED_INPUTS, reason, [*_GENERIC, say("the labels are noisy")], linear.features)


def _near_zeros(goal: BiasVariance, linear: Linear, x: sp.Symbol) -> Iterator[HeavyTail]:
    """The blow-ups from datasets whose inputs cluster at a zero of some combination of the features."""
    n, epsilon, is_single = goal.context.size, goal.context.letter("epsilon"), len(linear.features) == 1
    # A single weight is thrown off by any label that is not 0 there, noisy or not.
    disturbance = goal.noise + (goal.target - linear.offset) ** 2 if is_single else goal.noise
    for place in dict.fromkeys([sp.S.Zero, *(root for root, _ in common_zeros(goal, x) or ())]):
        point = _inner_point(goal) | {x: place}
        if not in_support(goal, x, place) or not _is_positive_at(goal, disturbance, point):
            continue
        if (flattest := _flattest(linear.features, x, place)) and flattest[0]:
            q, small = flattest
            reason = say(
                "With probability of order {}, every input lies within {} of {}. Then {} is of order {} at "
                "every input while the labels are not small, so its weight is of order {}.",
                *(epsilon**n, epsilon, place, goal.shown(small), epsilon**q, epsilon**-q),
            )
            labels = say("the labels {} near {}", "do not vanish" if is_single else "are noisy", place)
            yield HeavyTail(n / q, CROWDED_INPUTS, reason, [*_GENERIC, labels], [small])


def by_heavy_tail(goal: BiasVariance, known: HeavyTail | None) -> RuleFindings | None:
    """Prove that the variance is infinite, and that there is no mean predictor if the tails show that."""
    candidates = [each for each in ([known] if known else _blowups(goal)) if each.order <= 2]
    for blowup in sorted(candidates, key=lambda each: each.order):
        assumed: list[Prose] = []
        if goal.point is not None:
            values = [goal.over_inputs(witness) for witness in blowup.witnesses]
            if all((value.is_number and not goal.facts.nonzero(value)) or value == 0 for value in values):
                if goal.free and all(goal.over_inputs(each) == 0 for each in goal.free.features):
                    return RuleFindings(_unbounded(goal, blowup, []).mean)  # the mean covers all inputs
                continue
            if not any(map(goal.facts.nonzero, values)):
                assumed.append(say("{}", nt.joined("or", [nt.Chain(v, "≠", 0) for v in values if v != 0])))
        return _unbounded(goal, blowup, assumed)
    return None


def _unbounded(goal: BiasVariance, blowup: HeavyTail, assumed: list[Prose]) -> RuleFindings:
    variance = goal.begin_variance()
    if blowup.order > 1:
        t = goal.context.letter("t")
        reason = say(
            " So the prediction exceeds {} in size with probability at least of order {}. That falls too "
            "slowly for its square to have a finite mean.",
            t,
            1 / t**blowup.order,
        )
        variance.equals(sp.oo, blowup.lemma, blowup.reason + reason, checked=blowup.checked, assumed=assumed)
        variance.remarks.append(_REMEDY)
        return RuleFindings(variance=variance)
    size = Finding(over_datasets(nt.Bars(nt.Call(FITTED, goal.x))))
    reason = say(" So even the size of the prediction has an infinite mean, at almost every input.")
    size.equals(sp.oo, blowup.lemma, blowup.reason + reason, checked=blowup.checked, assumed=assumed)
    mean, bias = Finding(goal.begin_mean().subject, size.steps), goal.begin_bias(size.steps)
    words = say(
        "As with a Cauchy law, the predictions have no mean: their average over datasets never settles."
    )
    mean.equals(UNDEFINED, blowup.lemma, words)
    bias.equals(UNDEFINED, blowup.lemma, say("There is no mean predictor, and so no bias."))
    variance.lead = size.steps
    words = say("The mean squared distance of the prediction from any fixed number is infinite.")
    variance.equals(sp.oo, blowup.lemma, words)
    variance.remarks.append(_REMEDY)
    return RuleFindings(mean, variance, bias)
