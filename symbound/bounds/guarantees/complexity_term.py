"""The Rademacher complexity in a theorem: its exact value where that is known, and else an upper bound."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import mentions
from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.bound_inputs import has_suprema
from symbound.bounds.guarantees.claims import BoundedQuantity
from symbound.bounds.guarantees.cost_properties import DECLARE_SUPPORT, reduction
from symbound.bounds.guarantees.supplied_complexity import (
    LOSSES,
    complexity_name,
    premises_of,
    supplied,
    upper_end,
)
from symbound.bounds.notation_values import put_values, unevaluated
from symbound.complexity.chains.class_parts import root_part
from symbound.complexity.chains.rademacher_bound import expected_routes
from symbound.complexity.chains.route import ChainSearch, Route
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.complexity.expected.expected_complexity import expected_rademacher
from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import textbook
from symbound.derivation.result import Result
from symbound.derivation.steps import Proof, say
from symbound.errors import InputError, SymboundError, UnsupportedError, argument
from symbound.lemmas.arithmetic_lemmas import COMBINING, EVALUATION
from symbound.model.function_classes import FiniteClass, HypothesisClass
from symbound.model.setting import SIZE
from symbound.numerics.rounding import short_decimal
from symbound.numerics.tightest import is_tighter
from symbound.suprema.rewrites import CLASS

_SAMPLING_SHARE = sp.Rational(1, 10)  # the share of δ that method="monte-carlo" spends on sampling
_DRAWS = 1000
_TOLERANCE = 1e-4
_STATED_ALREADY = ("Class", "Combined class", "Sample", "Constants", "Distribution", "Convention")


def of_class(case: Case, form: str) -> BoundedQuantity:
    """Return the expected or empirical complexity of the class of predictors."""
    return case.once(f"{form} complexity", lambda: supplied(case, form, CLASS) or _tightest(case, form))


def of_losses(case: Case, form: str) -> BoundedQuantity:
    """Return the complexity of the loss class: as supplied, or else through that of the predictors."""
    if found := supplied(case, form, LOSSES):
        return found
    if case.cost_range:
        raise InputError(
            "With only a cost_range, give the loss class's ", argument("complexity"), ", or use finite-class."
        )
    step, inner = reduction(case), of_class(case, form)

    def through(inner: BoundedQuantity) -> BoundedQuantity:
        proof = Proof(complexity_name(form, LOSSES))
        proof.advance(
            step.relation,
            nt.product(step.factor, inner.name),
            step.lemma,
            step.reason,
            bindings=[step.values],
        )
        proof.steps += inner.steps
        written = textbook(step.factor * inner.value)
        if proof.current != inner.name:
            proof.advance("=" if inner.is_exact else "≤", written, COMBINING, say("Go back to {}.", LOSSES))
        return replace(
            inner,
            written=written,
            steps=proof.steps,
            is_exact=inner.is_exact and step.relation == "=",
            trend=None if inner.trend is None else step.factor * inner.trend,
            others=tuple(map(through, inner.others)),
        )

    return through(inner)


def _tightest(case: Case, form: str) -> BoundedQuantity:
    """Return the better of the computed complexity and the chains, with the rest as `others`."""
    if case.hypotheses is None:
        raise InputError("Give a class, or its ", argument("complexity"), ".")
    is_listed = isinstance(case.hypotheses, FiniteClass)
    if is_listed and (form == "expected" or not case.observed):
        raise InputError(
            "A listed class is known only on its sample. Use ",
            argument("form", '"empirical"'),
            ", or finite-class.",
        )
    chains = expected_routes(case.part, case.distribution) if form == "expected" else case.part.routes
    formula = _formula(case) if form == "expected" else None
    trend = formula.asymptotic if formula and formula.asymptotic else _trend(case, chains)
    options = []
    if computed := _computed(case, form):
        options.append(_from_result(case, form, computed, trend))
        if options[0].is_exact and not options[0].value.has(sp.oo):
            # Its formula in n may be one that cannot be solved for n.
            bounds = (_from_route(route, route.value) for route in chains if case.size == SIZE)
            return replace(options[0], others=tuple(k for k in bounds if not k.value.has(sp.oo)))
    elif formula:
        with suppress(UnsupportedError):
            return _evaluated(case, formula)
    if form == "empirical" and case.observed:
        chains = root_part(case.hypotheses, ChainSearch(case.observed, case.request.growth)).routes
    options += (_from_route(route, trend if case.size != SIZE else route.value) for route in chains)
    if not (finite := [option for option in options if not option.value.has(sp.oo)]):
        raise InputError("The complexity is infinite, or nothing bounds it. ", DECLARE_SUPPORT)
    best = finite[0]
    # The chains come in order already, so only a computed value has to be set against the best of them.
    if computed and len(finite) > 1 and is_tighter(finite[1].value, best.value, case.facts):
        best = finite[1]
    return replace(best, spent=options[0].spent, others=tuple(k for k in finite if k is not best))


def _trend(case: Case, chains: list[Route]) -> sp.Expr | None:
    """Return a formula in n with the order of the best chain that shrinks with n, if there is one."""
    shrinking = [route for route in chains if route.rate != 1 and not route.value.has(sp.Indexed)]
    if not shrinking:
        return None
    return shrinking[0].value if case.size == SIZE else shrinking[0].rate


def _computed(case: Case, form: str) -> Result | None:
    """Compute the complexity on the sample or the distribution, or return None if no guarantee results."""
    hypotheses, request = case.hypotheses, case.request
    is_sampled = request.method == "monte-carlo"
    has_data = case.distribution if form == "expected" else case.observed
    if not has_suprema(hypotheses) or not has_data:
        if is_sampled:
            raise InputError(
                mentions.MONTE_CARLO,
                " needs a class with a formula, and a sample or distribution.",
                keys=["method"],
            )
        return None
    if is_sampled and not case.delta.is_Rational:
        raise InputError(mentions.MONTE_CARLO, " needs a number for delta.", keys=["method"])
    options: dict[str, Any] = {"timeout": request.timeout, "progress": False, "rng": case.effort.seed}
    # With one draw, it costs nothing to learn that only sampling would do.
    options |= {"method": "exact"} if form == "expected" else {"draws": 1, "tol": _TOLERANCE}
    if is_sampled:
        share = float(case.delta * _SAMPLING_SHARE)
        options |= {"method": "monte-carlo", "delta": share, "draws": request.draws or _DRAWS}
    try:
        if form == "expected":
            assert case.distribution
            found = expected_rademacher(hypotheses, case.distribution, case.size, **options)
        else:
            found = computed_complexity(hypotheses, case.sample, **options)
    except UnsupportedError:
        if is_sampled:
            raise
        return None
    if not is_sampled:
        return found if found.confidence == 1 and found.kind != "estimate" else None
    if found.kind == "estimate":
        raise InputError(
            "Sampling gives only an estimate here, and no theorem accepts one. ", DECLARE_SUPPORT
        )
    return found


def _formula(case: Case) -> Result | None:
    """Return R_n as an exact formula in n, if there is one and the case has a number for n."""
    hypotheses, timeout = case.hypotheses, case.request.timeout
    if case.distribution and case.size != SIZE and isinstance(hypotheses, HypothesisClass):
        with suppress(SymboundError):
            found = expected_rademacher(hypotheses, case.distribution, SIZE, method="exact", timeout=timeout)
            if found.value.free_symbols == {SIZE} and not premises_of(case, found):
                return found
    return None


def _evaluated(case: Case, formula: Result) -> BoundedQuantity:
    """Evaluate a formula for R_n at the case's n and round up, where the exact value is too long to write."""
    proof = Proof(formula.derivation[-1].right)
    rounded = short_decimal(unevaluated(put_values(proof.current, {SIZE: case.size})), 1, 12)
    reason = say("Put in {}, and round up.", nt.Chain(SIZE, "=", case.size))
    proof.at_most(nt.Decimal(rounded), EVALUATION, reason)
    return BoundedQuantity((*formula.derivation, *proof.steps), proof.current, trend=formula.asymptotic)


def _from_result(case: Case, form: str, found: Result, trend: sp.Expr | None) -> BoundedQuantity:
    last, is_exact = found.derivation[-1].right, found.kind == "exact"
    is_alike = is_exact and case.alike(nt.plain(last)) == nt.plain(last)
    falling = say("A Rademacher complexity never increases with {}.", SIZE)
    return BoundedQuantity(
        found.derivation.steps,
        last if is_alike else upper_end(case, found),
        is_exact,
        trend if found.asymptotic is None else case.alike(found.asymptotic),
        falling if is_exact and form == "expected" else (),
        spent=1 - found.confidence,
        givens=tuple(g for g in found.derivation.givens if not g.label.startswith(_STATED_ALREADY)),
    )


def _from_route(route: Route, trend: sp.Expr | None) -> BoundedQuantity:
    return BoundedQuantity(route.steps, route.steps[-1].right, trend=trend)
