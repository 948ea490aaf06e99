"""The theorems that pay for a class by counting: its hypotheses, their weights, or their labelings."""

from contextlib import suppress

import sympy as sp

from symbound.bounds.guarantees import losses
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.claims import DELTA, PREMISES, Claim, Known, Theorem, deviation, named, sides
from symbound.bounds.guarantees.rademacher import require_classifier
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Lemma, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.classes import Combination, FunctionClass, HypothesisClass
from symbound.model.domain import domain_of
from symbound.model.generic import Generic
from symbound.model.setting import SIZE
from symbound.suprema.algebra import CLASS

_WITH = "With probability at least 1 - δ, every "
_BINARY = (*PREMISES, "the class has two outputs", "the cost is 0-1")
FINITE = Lemma(
    "finite-class",
    "Union bound over a finite class",
    _WITH + "one of N hypotheses has C <= Ĉ + M sqrt(log(N/δ)/(2n)).",
    (*PREMISES, "the cost lies in a range of width M"),
)
REALIZABLE = Lemma(
    "finite-class-realizable",
    "Union bound for a predictor without errors",
    _WITH + "one of N hypotheses that makes no error on the sample has C <= log(N/δ)/n.",
    (*PREMISES, "the cost is 0-1"),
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
)
MOHRI = Lemma(
    "vc-mohri",
    "The VC bound through Massart's lemma",
    _WITH + "f has C <= Ĉ + sqrt(2 log Π(n)/n) + sqrt(log(1/δ)/(2n)).",
    _BINARY,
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
        nt.Chain(nt.Call(case.letter("C", "L"), sp.Symbol("f")), ">", t),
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


def occam(case: Case, _: str) -> Claim:
    if case.prior is None:
        raise InputError('occam needs prior=, the weight of this hypothesis, such as "2^(-20)" for 20 bits.')
    costs = losses.cost_range(case)
    (width, letters), (weight, more) = named(case, costs.width, "M"), named(case, case.prior, "p")
    share = nt.product(weight, DELTA)
    reason = say(
        "Apply Hoeffding's inequality to each hypothesis, with its weight times {} as the failure "
        "probability. Those add up to at most {}. This hypothesis has the weight {}.",
        DELTA,
        DELTA,
        weight,
    )
    terms = {"complexity and confidence": nt.product(width, deviation(sides(case), share))}
    assumed = say(
        "so were the weights, which add up to at most 1 (for code lengths, the code is prefix-free)"
    )
    return Claim(OCCAM, reason, terms, costs, letters=letters | more, assumed=(assumed,), event="weights")


def _log_growth(case: Case, times: int) -> tuple[Known, Prose]:
    if case.hypotheses is None:
        raise InputError("A VC bound needs a class. Use AbstractClass(vc_dimension=...) for a bare number.")
    written, form = nt.product(times, SIZE), case.request.growth
    found, trend = case.capacity.log_growth(CLASS, written, times * case.size, form), None
    with suppress(UnsupportedError):
        trend = case.capacity.log_growth(CLASS, written, times * SIZE, form).value
    steps = tuple(found.proof.steps)
    falling = say("The logarithm of the growth bound, over the number of points, never increases.")
    known = Known(
        steps[0].left,
        steps[-1].right,
        steps,
        all(step.relation == "=" for step in steps),
        trend,
        falling * found.is_concave,
        sp.ceiling(found.start / times),
    )
    return known, say("For the growth function, this uses {}.", found.label)


def vapnik(case: Case, _: str) -> Claim:
    checked, (known, remark) = require_classifier(case, VAPNIK.name), _log_growth(case, 2)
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
    return Claim(VAPNIK, reason, terms, costs, known, checked=checked, remarks=(remark,), stated=stated)


def mohri(case: Case, _: str) -> Claim:
    checked = require_classifier(case, MOHRI.name)
    if case.request.two_sided:
        raise InputError('vc-mohri is one-sided. For both sides use "vc-vapnik" or "lecture-theorem".')
    known, remark = _log_growth(case, 1)
    reason = say(
        "Take the Rademacher bound for classifiers. On any {} points the class has at most {} labelings, so "
        "Massart's lemma bounds its complexity.",
        SIZE,
        known.name.args[0],
    )
    terms = {"complexity": nt.Root(nt.Over(nt.Product(2, known.name), SIZE)), "confidence": deviation()}
    return Claim(MOHRI, reason, terms, losses.cost_range(case), known, checked=checked, remarks=(remark,))


THEOREMS = (
    Theorem(FINITE, finite),
    Theorem(REALIZABLE, realizable),
    Theorem(OCCAM, occam),
    Theorem(MOHRI, mohri),
    Theorem(VAPNIK, vapnik),
)
