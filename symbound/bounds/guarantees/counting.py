"""The theorems that pay for a class by counting: its hypotheses, their weights, or their labelings."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symbound.bounds.guarantees import losses
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.claims import (
    DELTA,
    GROWTH_FALLS,
    PREMISES,
    Claim,
    Known,
    Theorem,
    deviation,
    named,
    sides,
)
from symbound.bounds.guarantees.rademacher import require_classifier
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import EVALUATION, Lemma, Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.classes import Combination, FunctionClass, HypothesisClass
from symbound.model.domain import domain_of
from symbound.model.generic import Generic
from symbound.model.setting import SIZE
from symbound.shattering.capacity import SAUER_POLYNOMIAL, LogGrowth
from symbound.suprema.algebra import CLASS

_LARGEST_DEGREE = 1000  # beyond it, sympy takes minutes to find the sign of (2n)^d + 1
_WITH = "With probability at least 1 - δ, every "
_BINARY = (*PREMISES, "the class has two outputs", "the cost is 0-1")
FINITE = Lemma(
    "finite-class",
    "Union bound over a finite class",
    _WITH + "one of N hypotheses has C <= Ĉ + M sqrt(log(N/δ)/(2n)).",
    (*PREMISES, "the cost lies in a range of width M"),
    called="the union bound for a finite class",
)
REALIZABLE = Lemma(
    "finite-class-realizable",
    "Union bound for a predictor without errors",
    _WITH + "one of N hypotheses that makes no error on the sample has C <= log(N/δ)/n.",
    (*PREMISES, "the cost is 0-1"),
    called="the union bound for a predictor without errors",
)
OCCAM = Lemma(
    "occam",
    "Occam's razor",
    _WITH + "f has C <= Ĉ + M sqrt(log(1/(p(f) δ))/(2n)).",
    (*FINITE.premises, "the weights p were fixed beforehand, and add up to at most 1"),
)
VAPNIK = Lemma(
    "vc-vapnik",
    "The Vapnik-Chervonenkis bound",
    _WITH + "f has |C - Ĉ| <= sqrt((8/n) log(4Π(2n)/δ)).",
    _BINARY,
    called="the Vapnik-Chervonenkis bound",
)
MOHRI = Lemma(
    "vc-mohri",
    "The VC bound through Massart's lemma",
    _WITH + "f has C <= Ĉ + sqrt(2 log Π(n)/n) + sqrt(log(1/δ)/(2n)).",
    _BINARY,
    called="the VC bound that follows from Massart's lemma",
)


def class_size(case: Case) -> sp.Expr | None:
    """At least the number of hypotheses, if the declaration shows that it is finite."""
    stated = case.capacity.stated("size")
    return _count(case.described, case) if stated is None else stated


def _count(hypotheses: FunctionClass, case: Case) -> sp.Expr | None:
    if isinstance(hypotheses, HypothesisClass):
        generic = Generic.of(hypotheses._declaration, domain_of(case.support.twin()))
        return generic.count(sp.Tuple(*generic.parameters))
    if not isinstance(hypotheses, Combination) or hypotheses._operation == "hull":
        return None
    counts = [_count(part, case) for part in hypotheses._parts]
    return None if None in counts else (sp.Add if hypotheses._operation == "union" else sp.Mul)(*counts)


def _size(case: Case, name: str) -> tuple[sp.Expr, dict[sp.Symbol, sp.Expr], Prose]:
    if (size := class_size(case)) is None:
        fits = '"vc-mohri"' if case.outputs else "a Rademacher bound"
        raise InputError(
            f"{name} needs finitely many hypotheses, and this class does not declare so. Use {fits}."
        )
    letter, letters = named(case, size, "N")
    return letter, letters, say("the class has at most {} hypotheses", letter)


def finite(case: Case, _: str) -> Claim:
    (size, letters, checked), costs = _size(case, FINITE.name), losses.cost_range(case)
    width, more = named(case, costs.width, "M")
    parts = nt.product(sides(case), size)
    reason = say(
        "Apply Hoeffding's inequality to each hypothesis, with failure probability {}, and add up those "
        "probabilities.",
        DELTA if parts == 1 else nt.Over(DELTA, parts),
    )
    terms = {"complexity and confidence": nt.product(width, deviation(parts))}
    return Claim(FINITE, reason, terms, costs, letters=letters | more, checked=(checked,))


def realizable(case: Case, _: str) -> Claim:
    size, letters, checked = _size(case, REALIZABLE.name)
    if not case.is_zero_one or case.request.two_sided:
        raise InputError(f'{REALIZABLE.name} is one-sided, and for the 0-1 cost. Use "finite-class".')
    t = case.letter("t")
    reason = say(
        "A hypothesis with {} gets all {} points right with probability at most {}. Add that up over the "
        "hypotheses, and set the total to {}.",
        nt.Chain(st.Risk(case.letter("C", "L"), sp.Symbol("f")), ">", t),
        SIZE,
        st.Exp(nt.Product(-1, nt.Product(SIZE, t))),
        DELTA,
    )
    terms = {"complexity and confidence": nt.Over(st.Log(nt.Over(size, DELTA)), SIZE)}
    costs = losses.cost_range(case)
    return Claim(
        REALIZABLE,
        reason,
        terms,
        costs,
        letters=letters,
        checked=(checked,),
        event="perfect",
        about="perfect",
    )


def _in_bits(weight: sp.Expr) -> sp.Expr:
    """A code length is quoted as 2^(-20), and not as its 14 decimals."""
    is_power = weight.is_Rational and weight.p == 1 and weight.q > 8 and weight.q.bit_count() == 1
    return nt.Shown(nt.Power(2, 1 - weight.q.bit_length()), weight) if is_power else weight


def occam(case: Case, _: str) -> Claim:
    if case.prior is None:
        raise InputError('occam needs prior=, the weight of this hypothesis, such as "2^(-20)" for 20 bits.')
    costs = losses.cost_range(case)
    (width, letters), (weight, more) = named(case, costs.width, "M"), named(case, _in_bits(case.prior), "p")
    share = nt.product(weight, DELTA)
    reason = say(
        "Apply Hoeffding's inequality to each hypothesis, with its weight times {} as the failure "
        "probability. Those add up to at most {}. Write {} for the weight of the hypothesis at hand.",
        DELTA,
        DELTA,
        weight,
    )
    terms = {"complexity and confidence": nt.product(width, deviation(sides(case), share))}
    assumed = say(
        "so were the weights, which add up to at most 1 (for code lengths, the code is prefix-free)"
    )
    return Claim(OCCAM, reason, terms, costs, letters=letters | more, assumed=(assumed,), event="weights")


def _growth_at(case: Case, written: sp.Expr, size: sp.Expr, form: str) -> LogGrowth:
    d = case.capacity.stated("vc_dimension")
    if form != "polynomial" or d is None or not d.is_Integer or d <= _LARGEST_DEGREE:
        return case.capacity.log_growth(CLASS, written, size, form)
    first = case.capacity.log_growth(CLASS, written, size, "sauer").proof.steps[0]
    proof = Proof(first.right)
    proof.steps.append(first)

    def relaxed(points: sp.Expr) -> sp.Expr:
        return nt.Terms(nt.Product(d, st.Log(points)), nt.Over(1, points))

    count = nt.Terms(nt.Power(written, d), 1)
    reason = say("The sum is at most {}. The 1 adds at most {} to the logarithm.", count, nt.Over(1, written))
    proof.at_most(relaxed(written), SAUER_POLYNOMIAL, reason)
    if size.is_number:
        proof.equals(relaxed(size), EVALUATION, say("Put in the number of points."))
    return LogGrowth(proof, "the polynomial bound n^d + 1", False)


def _known_growth(case: Case, times: int, form: str) -> Known:
    written = nt.product(times, SIZE)
    found, trend = _growth_at(case, written, times * case.size, form), None
    with suppress(UnsupportedError):
        trend = _growth_at(case, written, times * SIZE, form).value
    steps, falling = tuple(found.proof.steps), GROWTH_FALLS * found.is_concave
    is_exact, start = all(step.relation == "=" for step in steps), sp.ceiling(found.start / times)
    remarks = (say("For the growth function, this uses {}.", found.label),)
    return Known(steps[0].left, steps[-1].right, steps, is_exact, trend, falling, start, remarks=remarks)


def _log_growth(case: Case, times: int) -> Known:
    if case.hypotheses is None:
        raise InputError("A VC bound needs a class. Use AbstractClass(vc_dimension=...) for a bare number.")
    known = _known_growth(case, times, case.request.growth)
    if case.request.growth == "best" and case.size == SIZE and case.capacity.stated("vc_dimension"):
        by_sauer = _known_growth(case, times, "sauer")
        known = known if by_sauer.value == known.value else replace(known, others=(by_sauer,))
    return known


def vapnik(case: Case, _: str) -> Claim:
    checked, known = require_classifier(case, VAPNIK.name), _log_growth(case, 2)
    growth, factor = known.name.args[0], nt.Over(8, SIZE)
    reason = say(
        "Set the sample beside a second one of {} points. On the two together the class has at most {} "
        "labelings. Apply Hoeffding's inequality to each, and add up the failure probabilities.",
        SIZE,
        growth,
    )
    gap = nt.Root(nt.Product(factor, nt.Terms(known.name, st.Log(nt.Over(4, DELTA)))))
    stated = nt.Root(nt.Product(factor, st.Log(nt.Over(nt.Product(4, growth), DELTA))))
    terms, costs = {"complexity and confidence": gap}, losses.cost_range(case)
    return Claim(VAPNIK, reason, terms, costs, known, checked=checked, stated=stated)


def mohri(case: Case, _: str) -> Claim:
    checked = require_classifier(case, MOHRI.name)
    if case.request.two_sided:
        raise InputError('vc-mohri is one-sided. For both sides use "vc-vapnik" or "lecture-theorem".')
    known = _log_growth(case, 1)
    reason = say(
        "Take the Rademacher bound for classifiers. On any {} points the class has at most {} labelings, so "
        "Massart's lemma bounds its complexity.",
        SIZE,
        known.name.args[0],
    )
    terms = {"complexity": nt.Root(nt.Over(nt.Product(2, known.name), SIZE)), "confidence": deviation()}
    return Claim(MOHRI, reason, terms, losses.cost_range(case), known, checked=checked)


THEOREMS = (
    Theorem(FINITE, finite),
    Theorem(REALIZABLE, realizable),
    Theorem(OCCAM, occam),
    Theorem(MOHRI, mohri),
    Theorem(VAPNIK, vapnik),
)
