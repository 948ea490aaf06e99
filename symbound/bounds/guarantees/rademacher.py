"""The theorems that bound the gap by a Rademacher complexity."""

from dataclasses import replace

import sympy as sp

from symbound.bounds.guarantees import cost_properties
from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.claims import (
    BoundedQuantity,
    Claim,
    bounded_costs,
    bounded_difference,
    deviation,
    letter_for,
    sides,
)
from symbound.bounds.guarantees.complexity_term import of_class, of_losses
from symbound.bounds.guarantees.cost_properties import CostRange, require_classifier
from symbound.bounds.guarantees.request import FORMS
from symbound.bounds.guarantees.theorem import Theorem, theorem
from symbound.derivation import notation as nt
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError, argument
from symbound.lemmas.generalization_lemmas import (
    ERM_EXCESS_RISK,
    LECTURE_THEOREM,
    LIPSCHITZ_REGRESSION,
    MARGIN,
    RADEMACHER_EMPIRICAL,
    RADEMACHER_EMPIRICAL_SHARP,
    RADEMACHER_EXPECTED,
    SQUARED_LOSS,
)

_EMPIRICAL = "empirical"  # the event of the sharp bound, which implies the other empirical forms


def _idea(form: str, width: sp.Expr) -> Prose:
    words = say(
        "Take the largest gap, over the class, between expected and empirical cost. By symmetrization, its "
        "mean is at most twice the Rademacher complexity of the costs. {}, so McDiarmid's inequality keeps "
        "it near its mean.",
        bounded_difference("the gap", 1, width),
    )
    if form == "empirical":
        words += say(
            " The sample's own complexity is near its mean for the same reason. Each of the two gets half "
            "of the failure probability."
        )
    return words


def _standard(
    case: Case, form: str, weight: sp.Expr, known: BoundedQuantity, costs: CostRange, width: sp.Expr
) -> Claim:
    """Return the claim weight·R_n + Mε(δ) or, in the empirical form, weight·R_D + 3Mε(δ/2)."""
    times, parts = (1, sides(case)) if form == "expected" else (3, 2 * sides(case))
    factors = weight.args if isinstance(weight, nt.Product) else [weight]
    terms = {
        "complexity": nt.product(*factors, known.name),
        "confidence": nt.product(times, width, deviation(parts)),
    }
    return Claim((), terms, costs, known, idea=_idea(form, width))


@theorem(
    LECTURE_THEOREM,
    forms=FORMS,
    sides="split",
    shared_event=_EMPIRICAL,
)
def lecture(case: Case, form: str) -> Claim:
    checked, costs = require_classifier(case, lecture.name), cost_properties.cost_range(case)
    factor = 2 * cost_properties.reduction(case).factor
    if factor == 1:
        lead = say("The 0-1 costs have half the complexity of the class, which cancels a factor 2.")
    else:
        lead = say("With these outputs, the 0-1 costs have {} times the complexity of the class.", factor / 2)
    claim = _standard(case, form, factor, of_class(case, form), costs, sp.S.One)
    return replace(claim, reason=lead, checked=checked)


@theorem(
    MARGIN,
    forms=FORMS,
    reads=("margin",),
    about="margin",
)
def margin(case: Case, form: str) -> Claim:
    if case.margin is None:
        raise InputError(
            "The margin bound needs ", argument("margin"), ", a positive number that was fixed beforehand."
        )
    if not case.is_zero_one:
        raise InputError("The margin bound has a cost of its own. Leave out ", argument("cost"), ".")
    rho = case.margin_letter
    lead = say(
        "The margin cost lies in {}, is 1 on every error, and has slope at most {}, so contraction applies.",
        nt.Span(0, 1, "[]"),
        nt.Over(1, rho),
    )
    letters, costs = {} if case.margin.is_Symbol else {rho: case.margin}, CostRange(sp.S.Zero, sp.S.One)
    claim = _standard(case, form, nt.Over(2, rho), of_class(case, form), costs, sp.S.One)
    assumed = (say("the margin was fixed beforehand too"),)
    return replace(claim, reason=lead, letters=letters, bindings={"rho": rho}, assumed=assumed)


@theorem(
    SQUARED_LOSS,
    forms=FORMS,
    sides="split",
    shared_event=_EMPIRICAL,
    default_cost="squared",
)
def squared(case: Case, form: str) -> Claim:
    if cost_properties.named_cost(case)._name != "squared":
        raise InputError(
            "squared-loss is for ",
            argument("cost", '"squared"'),
            '. For other costs use "lipschitz-regression".',
        )
    error = cost_properties.largest_error(case)
    letter, letters = letter_for(case, error, "D")
    bars = nt.Bars(nt.Terms(nt.Call(*sp.symbols("f x")), -sp.Symbol("y")))
    checked = (
        *cost_properties.checked_predictions(case),
        say("on the declared support, {}", nt.Chain(bars, "≤", letter)),
    )
    width = sp.S.One if letter == 1 else nt.Power(letter, 2)
    lead = say(
        "No error exceeds {}. So the cost lies in {} and has slope at most {}, and contraction applies.",
        letter,
        nt.Span(0, width, "[]"),
        nt.product(2, letter),
    )
    costs = CostRange(sp.S.Zero, error**2, checked)
    claim = _standard(case, form, nt.product(4, letter), of_class(case, form), costs, width)
    return replace(claim, reason=lead, letters=letters, bindings={"B": letter})


@theorem(
    LIPSCHITZ_REGRESSION,
    forms=FORMS,
    sides="split",
    shared_event=_EMPIRICAL,
)
def lipschitz(case: Case, form: str) -> Claim:
    costs, width, letters = bounded_costs(case)
    slope, more = letter_for(case, cost_properties.cost_lipschitz_constant(case), "mu")
    lead = say(
        "The cost has slope at most {} in the prediction, so by contraction the costs have at most {} times "
        "the complexity of the class.",
        slope,
        slope,
    )
    claim = _standard(case, form, nt.product(2, slope), of_class(case, form), costs, width)
    return replace(claim, reason=lead, letters=letters | more, bindings={"mu": slope})


def _bounded(case: Case, form: str) -> Claim:
    costs, width, letters = bounded_costs(case)
    return replace(_standard(case, form, sp.Integer(2), of_losses(case, form), costs, width), letters=letters)


expected = Theorem(
    RADEMACHER_EXPECTED,
    _bounded,
    forms=("expected",),
    sides="split",
)
empirical = Theorem(
    RADEMACHER_EMPIRICAL,
    _bounded,
    forms=("empirical",),
    sides="split",
    shared_event=_EMPIRICAL,
)


@theorem(
    RADEMACHER_EMPIRICAL_SHARP,
    forms=("empirical",),
    sides="split",
    shared_event=_EMPIRICAL,
)
def sharp(case: Case, form: str) -> Claim:
    claim = _bounded(case, form)
    width, _ = letter_for(case, claim.costs.width, "M")
    idea = say(
        "Take the largest gap between expected and empirical cost, less twice the sample's complexity. By "
        "symmetrization its mean is at most 0. {}, so one use of McDiarmid's inequality is enough.",
        bounded_difference("this difference", 2, width),
    )
    confidence = nt.product(2, width, deviation(sides(case)))
    return replace(claim, idea=idea, terms={**claim.terms, "confidence": confidence})


@theorem(
    ERM_EXCESS_RISK,
    forms=FORMS,
    about="minimiser",
)
def excess(case: Case, form: str) -> Claim:
    request = case.request
    if request.empirical_cost is not None or request.predictor is not None:
        raise InputError(
            "erm-excess-risk compares the minimiser with the best of the class, whatever its empirical "
            "cost. Leave out ",
            argument("empirical_cost"),
            " and ",
            argument("predictor"),
            ".",
        )
    claim = _bounded(case, form)
    width, _ = letter_for(case, claim.costs.width, "M")
    times, parts = (2, 2) if form == "expected" else (4, 3)
    idea = say(
        "On the sample, the minimiser costs no more than the best hypothesis of the class. The Rademacher "
        "bound covers the minimiser, and Hoeffding's inequality covers that fixed hypothesis. Each "
        "inequality takes an equal share of the failure probability."
    )
    terms = {**claim.terms, "confidence": nt.product(times, width, deviation(parts))}
    assumed = (say("the predictor minimises the empirical cost exactly"),)
    return replace(claim, idea=idea, terms=terms, assumed=assumed)
