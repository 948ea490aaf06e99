"""The theorems that take the complexity from a few drawn sign vectors."""

from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.bounds.concentration import COST
from symbound.bounds.guarantees import cost_properties
from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.bound_inputs import has_suprema
from symbound.bounds.guarantees.claims import (
    DELTA,
    BoundedQuantity,
    Claim,
    bounded_costs,
    bounded_difference,
    deviation,
    sides,
)
from symbound.bounds.guarantees.cost_properties import CostRange
from symbound.bounds.guarantees.theorem import theorem
from symbound.complexity.drawn_mean import drawn_mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Prose, say
from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.to_sympy import Reader
from symbound.lemmas.generalization_lemmas import DRAWN_MEAN, DRAWN_SUPREMA, MCERA_DIRECT, MCERA_MCRAPPER
from symbound.model.costs import PREDICTION, TRUTH
from symbound.model.numeric_arguments import decimal_if_exact
from symbound.model.setting import SIZE
from symbound.numerics.deadline import Deadline
from symbound.suprema.rewrites import CLASS, over_class


def _drawn(case: Case, costs: CostRange) -> BoundedQuantity:
    """Return an upper bound on the mean supremum of the centred costs, over the drawn sign vectors."""
    hypotheses, cost = case.hypotheses, cost_properties.named_cost(case)
    if not has_suprema(hypotheses) or not case.observed:
        raise InputError("A Monte Carlo bound needs a class with a formula, and the sample's points.")
    centre = (costs.low + costs.high) / 2
    effort = replace(case.effort, deadline=Deadline.after(case.request.timeout), tol=limits.TOL)
    if case.is_zero_one and case.outputs:
        # The centred cost is ± a multiple of the centred prediction, and a drawn sign absorbs the ±.
        low, high = case.outputs
        value = drawn_mean(hypotheses, case.sample, (low + high) / 2, effort) / (high - low)
    else:
        formula = cost._formula(Reader({**case.setting.symbols, "f": PREDICTION, "y": TRUTH}))
        if formula.free_symbols - {PREDICTION, TRUTH} or not (case.sample and case.sample._labels):
            raise InputError("A Monte Carlo bound needs labels, and numbers for the constants of the cost.")
        text = as_text(formula, "The cost") if cost._name == "table" else cost._text
        value = drawn_mean(hypotheses.loss_class(text), case.sample, centre, effort)
    m, k = case.letter("m"), case.letter("k")
    centred = nt.terms(COST, -centre)
    correlation = nt.Total(nt.Product(SIGMA[k, POINT], nt.Row(centred)), POINT, SIZE)
    mean = nt.Product(
        nt.Over(1, m), nt.Total(over_class(CLASS, nt.Product(nt.Over(1, SIZE), correlation)), k, m)
    )
    proof = Proof(st.Sub(st.Hat(sp.Symbol("R")), m))
    proof.equals(mean, DRAWN_MEAN, say("Centre the costs: subtract the middle of their range."))
    reason = say(
        "{} sign vectors were drawn with seed {}. Each supremum was bounded from above, and the mean "
        "rounded up.",
        nt.Chain(m, "=", effort.draws),
        str(effort.seed),
    )
    proof.at_most(decimal_if_exact(value), DRAWN_SUPREMA, reason)
    assumed = say("the seed and the number of draws were not chosen by their outcome")
    return BoundedQuantity(proof.steps, proof.current, assumed=(assumed,))


def _on_draws(known: BoundedQuantity) -> Prose:
    return say("{} is the mean supremum over the drawn sign vectors.", known.name)


@theorem(
    MCERA_DIRECT,
    reads=("draws",),
    sides="split",
)
def direct(case: Case, _: str) -> Claim:
    costs, width, letters = bounded_costs(case)
    known = case.once("drawn", lambda: _drawn(case, costs))
    idea = say(
        "Take the largest gap between expected and empirical cost, less twice the draws' mean supremum. "
        "Count a point's signs as part of it. By symmetrization, the mean of this difference is at most 0. "
        "{}, so McDiarmid's inequality applies.",
        bounded_difference("it", 3, width),
    )
    terms = {
        "complexity": nt.Product(2, known.name),
        "confidence": nt.product(3, width, deviation(sides(case))),
    }
    return Claim(_on_draws(known), terms, costs, known, letters, {"r": known.name}, idea=idea)


@theorem(
    MCERA_MCRAPPER,
    reads=("draws",),
    sides="both",
)
def mcrapper(case: Case, _: str) -> Claim:
    costs, width, letters = bounded_costs(case)
    known = case.once("drawn", lambda: _drawn(case, costs))
    m, price, r = case.letter("m"), case.letter("lambda"), case.letter("r")
    spread = nt.product(width, nt.Root(nt.Over(price, nt.Product(2, m, SIZE))))
    short_for = {price: st.Log(nt.Over(4, DELTA)), r: nt.Largest(0, nt.Terms(known.name, spread))}
    scaled = nt.product(width, price)
    idea = say(
        "Spend a quarter of the failure probability on passing from the draws to the sample's complexity, a "
        "quarter on passing to its mean, and the rest on McDiarmid's inequality for the two sides."
    )
    reason = _on_draws(known) + say(" {} bounds the sample's complexity.", r)
    root = nt.Root(nt.Product(scaled, nt.Terms(nt.Product(4, SIZE, r), scaled)))
    terms = {
        "complexity": nt.Product(2, r),
        "self-bounding": nt.Terms(nt.Over(root, SIZE), nt.Over(scaled, SIZE)),
        "confidence": nt.product(width, nt.Root(nt.Over(price, nt.Product(2, SIZE)))),
    }
    letters |= {m: sp.Integer(case.effort.draws)}
    return Claim(
        reason, terms, costs, known, letters, {"r": known.name, "m": m}, idea=idea, short_for=short_for
    )
