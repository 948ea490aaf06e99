"""Structural risk minimisation: choosing the class whose empirical cost plus penalty is least."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from symbound import limits
from symbound.bounds.guarantees.applied_theorem import AppliedTheorem
from symbound.bounds.guarantees.bound_result import bound_result
from symbound.bounds.guarantees.catalogue import apply_theorem, theorem_named
from symbound.bounds.guarantees.observed_cost import ramp_cost
from symbound.bounds.guarantees.request import Request
from symbound.derivation.derivation import Derivation
from symbound.derivation.name_clashes import AuxiliarySymbol, without_name_clashes
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, Step, Table, say
from symbound.errors import InputError, SymboundError, UnsupportedError
from symbound.language.from_sympy import as_text
from symbound.learning.choosing.numbered_classes import (
    as_candidate,
    as_classes,
    name_of,
    names_of,
    rounded,
    stated_together,
)
from symbound.learning.fitting.erm import computed_fit
from symbound.learning.fitting.task import default_cost
from symbound.lemmas.fitting_lemmas import SRM
from symbound.model.aliases import Formula, Formulas
from symbound.model.class_tree import FunctionClass
from symbound.model.column_order import with_ordered_columns
from symbound.model.costs import Cost, CostLike, as_cost
from symbound.model.distributions.distribution import DistributionLike, as_distribution
from symbound.model.function_classes import FiniteClass, HypothesisClass
from symbound.model.labels import SIGNS, coding_of, distinct_labels
from symbound.model.losses import bind_loss
from symbound.model.numeric_arguments import Arguments
from symbound.model.sample import SampleLike, as_sample
from symbound.numerics.facts import Facts
from symbound.numerics.rounding import short_decimal, without_floats

_K = AuxiliarySymbol("k")
_OF_THE_CHOSEN = ("Notation", "Predictor", "Empirical cost", "Idea of the proof")
_UNUSED_KEYS = ("class", "empirical_cost", "predictor", "two_sided", "method", "draws", "rng")


@dataclass(frozen=True)
class _Candidate:
    fit: Result | None
    report: AppliedTheorem  # at its share of δ
    bound: Result  # the same, with that share as the whole of δ

    @property
    def cost(self) -> sp.Expr:
        return self.bound.terms["empirical cost"]

    @property
    def penalty(self) -> sp.Expr:
        return self.bound.value - self.cost


def select_class(
    classes: Iterable[FunctionClass],
    sample: SampleLike | None = None,
    *,
    delta: Formula = 0.05,
    empirical_costs: Iterable[Formula] | None = None,
    n: Formula | None = None,
    weights: Iterable[Formula] | None = None,
    theorem: str | None = None,
    form: str | None = None,
    distribution: DistributionLike | None = None,
    cost: CostLike | None = None,
    cost_range: Formulas | None = None,
    margin: Formula | None = None,
    growth: str = "best",
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Choose a class by its generalization bound.

    This is structural risk minimisation. The value is the least empirical cost plus penalty, and bounds the
    expected cost of the chosen class's fit.

    Parameters
    ----------
    classes
        The candidates.
    sample
        Points with labels, to which each class is fitted.
    empirical_costs, n
        In place of those fits: each class's least empirical cost, and the sample size.
    delta, weights
        Class k gets the share `weights[k]` of the failure probability δ; by default an equal share.
    theorem, form, distribution, cost, cost_range, margin, growth, timeout
        As in `generalization_bound`.

    Returns
    -------
    Result
        `.best` is the index of the class. `.scores`, `.penalties` and `.bounds` have an entry for each.

    Examples
    --------
    >>> import symbound as sb
    >>> classes = [sb.AbstractClass(size=size) for size in (10, 1000, 10**9)]
    >>> sb.select_class(classes, empirical_costs=[0.3, 0.1, 0.08], n=500).best
    1
    """
    classes = as_classes(classes)
    sample = None if sample is None else with_ordered_columns(sample, *classes)
    shares = _weights(weights, len(classes))
    if empirical_costs is None and sample is None:
        raise InputError("Give a sample to fit the classes to, or their empirical_costs and n.")
    if theorem is not None and not theorem_named(theorem).is_penalty:
        raise InputError(f"{theorem} is no empirical cost plus a penalty. Choose another theorem.")
    costs = _one_each(empirical_costs, "empirical_costs", len(classes))
    if not costs and cost is None and cost_range is None and margin is None:
        cost = default_cost(classes, sample, None)
    shared = Request.among(locals())
    candidates = []
    for k, (hypotheses, share) in enumerate(zip(classes, shares)):
        try:
            fit = None if costs else _fit(hypotheses, shared)
            start = _start(hypotheses, fit) if fit else {"empirical_cost": costs[k]}
            report = apply_theorem(replace(shared, hypotheses=hypotheses, **start), theorem, share)
            candidates.append(_Candidate(fit, report, _on_its_own(report, theorem)))
        except SymboundError as error:
            raise error.prefixed(f"Class {k + 1}: ") from None
    own = {
        "ask": "select-class",
        "theorem": theorem,
        "classes": [each._as_data() for each in classes],
        "empirical_costs": [as_text(each, "A cost") for each in costs] or None,
        "weights": None if weights is None else [as_text(share, "A weight") for share in shares],
    }
    return _chosen(candidates, dict.fromkeys(_UNUSED_KEYS) | own)


def _on_its_own(report: AppliedTheorem, theorem: str | None) -> Result:
    """A class's bound as a Result of its own, with its share of δ as the whole of δ."""
    alone = report.on_its_own()
    own = {"theorem": theorem, "delta": as_text(alone.case.delta, "delta")}
    return bound_result(alone, report.case.question("bound") | own)


def _one_each(values: object, role: str, count: int) -> list[Any]:
    """The values as a list with one for each class, or an empty list if none were given."""
    if values is None:
        return []
    found = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if len(found) != count:
        raise InputError(
            f"{role} must be a list with one number for each of the {count} classes.", keys=[role]
        )
    return found


def _weights(weights: object, count: int) -> list[sp.Expr]:
    given = _one_each(weights, "weights", count) or [sp.Rational(1, count)] * count
    shares = [Arguments().positive(weight, "A weight") for weight in given]
    total = sp.Add(*shares)
    if total.is_Rational and 1 < total < 1 + sp.Rational(1, 10**12):  # as seven times the float 1/7 is
        return [share / total for share in shares]
    if not total.is_number or not Facts().nonnegative(1 - total):
        raise InputError(
            f"The weights must be numbers that add up to at most 1, and these add up to {total}."
        )
    return shares


def _fit(hypotheses: FunctionClass, request: Request) -> Result:
    """Fit the class under the cost that the bound is about: with a margin, the ramp cost."""
    sample, cost = as_sample(request.sample), request.cost
    labels = distinct_labels(sample)
    declared = request.distribution is not None and as_distribution(request.distribution)._labels()
    if len(labels) == 1 and len(both := labels | (declared or set())) == 2:  # the sample shows only one kind
        labels, cost = both, cost and as_cost(cost)._with_coding(coding_of(both))
    if request.margin is None:
        return computed_fit(hypotheses, sample, cost=cost, timeout=request.timeout)
    errors = bind_loss(Cost("zero_one"), SIGNS, labels)
    fit = computed_fit(
        hypotheses, errors.recoded(sample), cost=ramp_cost(request.margin), timeout=request.timeout
    )
    return replace(fit, parts={**fit.parts, **errors.parts()})


def _start(hypotheses: FunctionClass, fit: Result) -> dict[str, Any]:
    """What the bound starts from: the fitted predictor, or else its cost."""
    if isinstance(hypotheses, FiniteClass):
        return {"predictor": fit.index}
    if isinstance(hypotheses, HypothesisClass) and fit.parameters is not None:
        return {"predictor": fit}
    if fit.cost.kind == "exact":
        return {"empirical_cost": fit.cost.value}
    return {"empirical_cost": short_decimal(without_floats(fit.cost.upper), 1)}


def _chosen(candidates: Sequence[_Candidate], own_keys: dict[str, Any]) -> Result:
    """The Result for the candidate with the least bound."""
    best, *tied = _least([each.bound.value for each in candidates])
    winner = candidates[best]
    question = winner.report.case.question("bound") | own_keys
    chosen = bound_result(winner.report, question)
    givens = stated_together(
        [[g for g in each.bound.derivation.givens if g.label not in _OF_THE_CHOSEN] for each in candidates]
    )
    givens += as_candidate(tuple(g for g in chosen.derivation.givens if g.label in _OF_THE_CHOSEN), best)
    steps = (_pick(candidates, best), *as_candidate(chosen.derivation.steps, best))
    verdict = _verdict(best, tied, all(each.bound.vacuous for each in candidates))
    if winner.fit and winner.fit.parameters is None:
        verdict += say(
            " No hypothesis was found that has its least empirical cost, so this bounds the infimum of the "
            "expected cost over the class."
        )
    parts = {
        "best": best,
        "scores": tuple(each.bound.value for each in candidates),
        "training_costs": tuple(each.cost for each in candidates),
        "penalties": tuple(each.penalty for each in candidates),
        "weights": tuple(each.report.share.weight for each in candidates),
    }
    if fit := winner.fit:
        parts |= {"fit": fit, "formula": fit.formula, "parameters": fit.parameters}
    parts["bounds"] = tuple(each.bound for each in candidates)
    remarks = (verdict, *chosen.derivation.remarks[:1])
    derivation = without_name_clashes(Derivation("Choosing a class by its bound", givens, steps, remarks))
    return replace(chosen, derivation=derivation, parts=parts, _question=question)


def _least(scores: Sequence[sp.Expr]) -> list[int]:
    """The index of the least bound, and then those that tie with it."""
    facts = Facts()
    best, *rivals = facts.contenders([-score for score in scores])
    if rivals and not all(score.is_number for score in scores):
        raise UnsupportedError(
            "Which bound is least depends on the symbols. Give n and the constants values."
        )
    return [best, *(k for k, score in enumerate(scores) if k != best and facts.zero(score - scores[best]))]


def _pick(candidates: Sequence[_Candidate], best: int) -> Step:
    """The step that shares δ among the classes and picks the best, with their table."""
    rows = tuple(
        (name_of(k), each.report.share.weight, *map(rounded, (each.cost, each.penalty, each.bound.value)))
        for k, each in enumerate(candidates)
    )
    titles = ("class", "weight", "empirical cost", "penalty", "bound")
    reason = say(
        "Each class gets its weight times {}, so that all of their bounds hold at once. Then the least may "
        "be picked, and {} is the number of its class. The steps below derive the bound for {}; the other "
        "rows are derived in the same way.",
        sp.Symbol("delta"),
        st.Star(_K),
        name_of(best),
    )
    return Step(
        st.Star(_K), "=", sp.Integer(best + 1), SRM, reason,
        checked=(say("the weights add up to at most 1"),),
        assumed=tuple(map(say, SRM.premises)),
        table=Table(tuple(map(say, titles)), rows),
    )  # fmt: skip


def _verdict(best: int, ties: list[int], is_vacuous: bool) -> Prose:
    words = say("The choice is {}.", name_of(best))
    if ties:
        words += say(" It ties with {}, and is the first of them.", names_of(ties))
    if is_vacuous:
        words += say(" Every bound is vacuous at this sample size, so the choice rests on no guarantee.")
    return words
