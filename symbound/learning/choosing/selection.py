"""The public question: the class whose empirical cost plus penalty is least."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import limits
from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.catalogue import claim_for
from symbound.bounds.guarantees.claims import Claim
from symbound.bounds.guarantees.reading import bound_result
from symbound.bounds.guarantees.report import Report, Share
from symbound.bounds.guarantees.request import Request
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.result import Result
from symbound.derivation.steps import Derivation, Lemma, Prose, Step, Table, say
from symbound.errors import InputError, SymboundError, UnsupportedError
from symbound.language.writing import as_text
from symbound.learning.choosing.candidates import (
    as_candidate,
    as_classes,
    name_of,
    rounded,
    stated_together,
)
from symbound.learning.fitting.erm import erm
from symbound.learning.fitting.task import default_cost
from symbound.model.arguments import Arguments
from symbound.model.classes import FiniteClass, FunctionClass, HypothesisClass
from symbound.model.labels import coding_of, labels_of, recoded
from symbound.model.sample import as_sample
from symbound.numerics.facts import Facts
from symbound.numerics.rounding import short_decimal, without_floats

SRM = Lemma(
    "srm",
    "Share the failure probability among the classes",
    "If the bound for class k fails with probability at most w_k δ, and the weights w_k add up to at most 1, "
    "then with probability at least 1 - δ all of the bounds hold at once.",
    ("the classes and their weights were fixed before the sample was seen",),
)
_K = sp.Symbol("k")
_OF_THE_CHOSEN = ("Predictor", "Empirical cost")


def select_class(
    classes: Sequence[FunctionClass],
    sample: Any = None,
    *,
    delta: Any = 0.05,
    empirical_costs: Sequence[Any] | None = None,
    n: Any = None,
    weights: Sequence[Any] | None = None,
    theorem: str | None = None,
    form: str | None = None,
    distribution: Any = None,
    cost: Any = None,
    cost_range: Any = None,
    margin: Any = None,
    growth: str = "best",
    timeout: float | None = limits.SECONDS,
) -> Result:
    """Structural risk minimisation. The value bounds the expected cost of the chosen class's fit.

    Each class is fitted to the `sample`, unless `empirical_costs` and `n` say how well it did. Class k gets
    `weights[k]` of `delta`, by default an equal share. `.best` is the index of the class, and `.scores`,
    `.penalties` and `.bounds` have an entry for each. The other arguments are `generalization_bound`'s.
    """
    candidates = as_classes(classes)
    shares = _weights(weights, len(candidates))
    if empirical_costs is None and sample is None:
        raise InputError("Give a sample to fit the classes to, or their empirical_costs and n.")
    if theorem in ("erm-excess-risk", "finite-class-realizable"):
        raise InputError(f"{theorem} is no empirical cost plus a penalty. Choose another theorem.")
    costs = _one_each(empirical_costs, "empirical_costs", len(candidates))
    if not costs and cost is None and cost_range is None and margin is None:
        cost = default_cost(candidates, as_sample(sample), None)
    shared = Request(
        hypotheses=None, n=n, sample=sample, distribution=distribution, delta=delta, form=form, cost=cost,
        cost_range=cost_range, margin=margin, growth=growth, timeout=timeout,
    )  # fmt: skip
    fits, shared_bounds, bounds, question = [], [], [], {}
    for k, (hypotheses, share) in enumerate(zip(candidates, shares)):
        try:
            if not costs:
                fits.append(_fit(hypotheses, shared))
            start = {"empirical_cost": costs[k]} if costs else _start(hypotheses, fits[-1])
            case, claim = claim_for(replace(shared, hypotheses=hypotheses, **start), theorem)
            question = case.question("bound") | {"theorem": theorem}
            shared_bounds.append(bound_result(Report(case, claim, Share(weight=share)), question))
            bounds.append(_on_its_own(case, claim, share, question))
        except SymboundError as error:
            raise type(error)(f"Class {k + 1}: {error}") from None
    unused = dict.fromkeys(("class", "empirical_cost", "predictor", "two_sided", "method", "draws", "rng"))
    question |= unused | {
        "ask": "select-class",
        "classes": [each._as_data() for each in candidates],
        "empirical_costs": costs and [as_text(each, "A cost") for each in costs],
        "weights": None if weights is None else [as_text(share, "A weight") for share in shares],
    }
    chosen = _chosen(shared_bounds, fits, shares, question)
    return replace(chosen, parts={**chosen.parts, "bounds": tuple(bounds)})


def _on_its_own(case: Case, claim: Claim, share: sp.Expr, question: dict[str, Any]) -> Result:
    """The same bound, with the class's share as the whole of its δ."""
    alone = copy(case)
    alone.delta = share * case.delta
    return bound_result(Report(alone, claim), question | {"delta": as_text(alone.delta, "delta")})


def _one_each(values: object, role: str, count: int) -> list[Any] | None:
    if values is None:
        return None
    found = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if len(found) != count:
        raise InputError(f"{role} must be a list with one number for each of the {count} classes.")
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
    sample, cost = as_sample(request.sample), request.cost
    if request.margin is not None:
        sample = recoded(sample, coding_of(set(labels_of(sample))))
        cost = f"min(1, max(0, 1 - y*f/({as_text(request.margin, 'margin')})))"
    return erm(hypotheses, sample, cost=cost, timeout=request.timeout)


def _start(hypotheses: FunctionClass, fit: Result) -> dict[str, Any]:
    """What the bound starts from: the fitted predictor, or else its cost."""
    if isinstance(hypotheses, FiniteClass):
        return {"predictor": fit.index}
    if isinstance(hypotheses, HypothesisClass) and fit.parameters is not None:
        return {"predictor": fit}
    return {
        "empirical_cost": fit.cost.value
        if fit.cost.kind == "exact"
        else short_decimal(without_floats(fit.cost.upper), 1)
    }


def _chosen(
    bounds: list[Result], fits: list[Result], shares: list[sp.Expr], question: dict[str, Any]
) -> Result:
    scores, facts = [bound.value for bound in bounds], Facts()
    contenders = facts.contenders([-score for score in scores])
    if len(contenders) > 1 and not all(score.is_number for score in scores):
        raise UnsupportedError(
            "Which bound is least depends on the symbols. Give n and the constants values."
        )
    best = contenders[0]
    costs = [bound.terms["empirical cost"] for bound in bounds]
    penalties = [score - cost for score, cost in zip(scores, costs)]
    chosen, name = bounds[best], name_of(best)
    own = as_candidate(tuple(g for g in chosen.derivation.givens if g.label in _OF_THE_CHOSEN), best)
    givens = stated_together(
        [[g for g in b.derivation.givens if g.label not in _OF_THE_CHOSEN] for b in bounds]
    )
    rows = zip(
        map(name_of, range(len(bounds))), shares, *(map(rounded, c) for c in (costs, penalties, scores))
    )
    titles = ("class", "weight", "empirical cost", "penalty", "bound")
    reason = say(
        "Each class gets its weight times {}, so that all of their bounds hold at once. Then the least may "
        "be picked, and {} is the number of its class. The steps below derive the bound for {}; the other "
        "rows are derived in the same way.",
        sp.Symbol("delta"),
        st.Star(_K),
        name,
    )
    pick = Step(
        st.Star(_K), "=", sp.Integer(best + 1), SRM, reason,
        checked=(say("the weights add up to at most 1"),),
        assumed=tuple(map(say, SRM.premises)),
        table=Table(tuple(map(say, titles)), tuple(rows)),
    )  # fmt: skip
    steps = (pick, *as_candidate(chosen.derivation.steps, best))
    ties = [k for k, score in enumerate(scores) if k != best and facts.zero(score - scores[best])]
    remarks = (_verdict(best, ties, all(bound.vacuous for bound in bounds)), *chosen.derivation.remarks[:1])
    parts = {
        "best": best,
        "scores": tuple(scores),
        "training_costs": tuple(costs),
        "penalties": tuple(penalties),
        "weights": tuple(shares),
    }
    if fits:
        parts |= {
            "fit": fits[best],
            **{k: v for k, v in fits[best].parts.items() if k in ("formula", "parameters")},
        }
    derivation = Derivation("Choosing a class by its bound", (*givens, *own), steps, remarks)
    return replace(chosen, derivation=derivation, parts=parts, _question=question)


def _verdict(best: int, ties: list[int], is_vacuous: bool) -> Prose:
    words = say("The choice is {}.", name_of(best))
    if ties:
        words += say(" It ties with {}, and is the first of them.", nt.Listing(*map(name_of, ties)))
    if is_vacuous:
        words += say(" Every bound is vacuous at this sample size, so the choice rests on no guarantee.")
    return words
