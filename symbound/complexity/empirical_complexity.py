"""The empirical Rademacher complexity of a class on a sample."""

from collections.abc import Callable, Iterator
from typing import Any

import sympy as sp

from symbound import limits, mentions
from symbound.complexity.blackbox_estimate import estimate
from symbound.complexity.complexity_bounds import ComplexityQuantity
from symbound.complexity.piecewise_mean import mean_by_pieces
from symbound.complexity.sign_table import has_table, tabulate
from symbound.complexity.term_means import average
from symbound.complexity.unbounded import finite_when, prove_infinite
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation.textbook_form import factored, under_one_root
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, Prose, at, say
from symbound.errors import UnsupportedError
from symbound.language.numbers import from_python
from symbound.lemmas.sign_lemmas import DEFINITION, MONTE_CARLO, UNBOUNDED_DIRECTION
from symbound.model.aliases import Seed
from symbound.model.blackbox import BlackBoxClass
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.sample import SampleLike
from symbound.model.setting import SIZE
from symbound.numerics.effort import Effort
from symbound.suprema.closed_forms.by_cases import has_candidates
from symbound.suprema.combined_scores import M_OF_EITHER
from symbound.suprema.conventions import convention_named
from symbound.suprema.fallback.sure_answer import answered
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import CLASS, finish


def empirical_rademacher(
    hypotheses: FunctionClass,
    sample: SampleLike | None = None,
    *,
    convention: str = "standard",
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    draws: int = 1000,
    delta: float = 1e-3,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
    progress: bool = True,
) -> Result:
    """The empirical Rademacher complexity on a sample.

    That is E_σ sup_f (1/n) Σ σ_i f(x_i), over independent fair signs σ_i. It is exact if that is
    affordable, and else an enclosure. Where constants are symbols, its ends are formulas in them.

    Parameters
    ----------
    hypotheses
        The class.
    sample
        The points. A `FiniteClass` needs none.
    convention
        "standard" is the formula above, "absolute" takes the sum's absolute value, and
        "bartlett-mendelson" is twice "absolute".
    method
        "auto", or one to insist on: "exact", "enclosure" or "monte-carlo".
    tol, atol
        An enclosure is narrow enough at the relative width `tol`, or at the absolute width `atol`.
    draws, delta, rng
        For Monte Carlo: the number of sign vectors, the chance that the enclosure misses, and the seed.
    timeout
        The seconds for searches, or None for no limit. When they run out, the enclosure is wider.
    progress
        Whether long work shows a bar, at a terminal or in a notebook.

    Returns
    -------
    Result
        An unbounded class gives oo. The witness is then the direction that escapes, with signs that
        follow it.

    Raises
    ------
    SymboundError
        If the `method` that was asked for does not apply.

    Examples
    --------
    >>> import symbound as sb
    >>> lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
    >>> sb.empirical_rademacher(lines, [1, 2])
    <Result 3/2 (exact, standard convention)>
    """
    effort = Effort.of(
        method,
        tol=tol,
        atol=atol,
        timeout=timeout,
        progress=progress,
        draws=0 if draws is None else draws,  # None has no meaning here, and is refused as 0 is
        delta=delta,
        rng=rng,
    )
    return _asked(hypotheses, sample, convention, effort, answered)


def computed_complexity(
    hypotheses: FunctionClass, sample: SampleLike | None, convention: str = "standard", **options: Any
) -> Result:
    """Like `empirical_rademacher` without the fallback, for callers that have bounds of their own."""
    options = {"draws": 1000, "delta": 1e-3} | options
    effort = Effort.of(**options)
    return _asked(hypotheses, sample, convention, effort, ComplexityQuantity.computed)


def _asked(
    hypotheses: FunctionClass,
    sample: SampleLike | None,
    convention: str,
    effort: Effort,
    answer: Callable[[ComplexityQuantity], Result],
) -> Result:
    sample = None if sample is None else with_ordered_columns(sample, hypotheses)
    question = {"ask": "rademacher", "class": hypotheses, "sample": sample, "convention": convention}
    question |= effort.keys("method", "tol", "atol", "timeout", "draws", "delta", "rng")
    if isinstance(hypotheses, BlackBoxClass):
        return estimate(hypotheses, sample, convention_named(convention), effort, question)
    hypotheses, named = as_class(hypotheses), convention_named(convention)
    return answer(ComplexityQuantity(hypotheses, sample, effort, question, named, _computed))


def _computed(asked: ComplexityQuantity) -> Result:
    effort = asked.effort
    objective = Objective(asked.hypotheses, asked.sample, asked.convention, effort)
    proof = Proof(nt.Complexity(CLASS))
    reason = say(
        "The signs {} are independent, and each is {} or {} with equal probability. The sample stays fixed.",
        SIGMA[POINT],
        nt.Signed(-1),
        nt.Signed(1),
    )
    checked = [] if objective.setting.knowledge.assumed else [say("the class is not empty")]
    proof.equals(nt.Mean(objective.written()), DEFINITION, reason, checked=checked, bindings=[at(F=CLASS)])
    objective.derive(proof, nt.Mean)
    witness = prove_infinite(objective, proof)
    attained, asymptotic = (False, None) if witness else _evaluate(objective, proof)
    if effort.method == "exact" and proof.steps[-1].relation != "=":
        raise UnsupportedError(
            "No exact method applies to this class.",
            remedy=mentions.ALLOW_ENCLOSURE,
        )
    is_sampled = any(step.lemma == MONTE_CARLO for step in proof.steps)
    confidence = 1 - from_python(effort.delta) if is_sampled else sp.S.One
    remarks = [] if witness else list(_remarks(objective, proof, confidence, attained, asymptotic))
    return result_of(
        Derivation("Empirical Rademacher complexity", objective.givens(), tuple(proof.steps), tuple(remarks)),
        asked.question,
        objective.setting.own_symbols,
        witness=witness,
        confidence=confidence,
        attained=attained,
        asymptotic=asymptotic,
        convention=asked.convention.name,
    )


def _remarks(
    objective: Objective, proof: Proof, confidence: sp.Expr, attained: bool | None, asymptotic: sp.Expr | None
) -> Iterator[Prose]:
    if confidence != 1:
        yield say("This holds with probability at least {} over the drawn signs.", nt.Decimal(confidence))
    yield from objective.width_remarks(proof, is_sampled=confidence != 1)
    if asymptotic is not None and asymptotic != nt.plain(proof.current):
        similar = nt.Chain(nt.Complexity(CLASS), "∼", under_one_root(asymptotic))
        yield say("As {} grows, Stirling's formula gives {}.", SIZE, similar)
    may_be_missed = attained is False or (attained is None and not objective.signed.is_closed())
    if may_be_missed and objective.score.is_exact():
        yield say(
            "The class is not closed, so a supremum need not be attained. That does not change its value."
        )


def _evaluate(objective: Objective, proof: Proof) -> tuple[bool | None, sp.Expr | None]:
    """Finish the proof. Returns whether every supremum is attained, and the asymptotic form."""
    condition = finite_when(objective)
    is_exact = objective.score.is_exact() and objective.effort.tries_exact_first
    if objective.escapes and (objective.setting.count is None or not is_exact):
        raise UnsupportedError("Whether this class is unbounded depends on the points. Give them as numbers.")

    def wrap(finite: sp.Expr) -> sp.Expr:
        return finite if condition is sp.true else nt.Cases(finite, condition, sp.oo)

    if objective.escapes:
        closed_form = nt.Mean(M_OF_EITHER if objective.takes_both_signs else objective.signed.written())
        reason = say(
            "An unbounded direction changes no prediction if {}. Otherwise some signs follow it to infinity.",
            condition,
        )
        proof.equals(wrap(nt.product(objective.factor, closed_form)), UNBOUNDED_DIRECTION, reason)
    if has_candidates(objective):
        value, attained = mean_by_pieces(objective, proof)
        asymptotic = None
    elif is_exact and has_table(objective):
        value, attained = tabulate(objective, proof, wrap)
        asymptotic = None
    else:
        value, asymptotic = average(objective, proof, wrap)
        attained = objective.signed.is_closed() or None
    if isinstance(value, nt.Shown) and nt.plain(value).count(sp.binomial) < 2:
        value = nt.plain(value)
    finish(proof, wrap(factored(value)), say("Add up and simplify."))
    return (None, None) if objective.escapes or not objective.score.is_exact() else (attained, asymptotic)
