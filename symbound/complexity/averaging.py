"""The mean over the signs, term by term, for a sample that is too large for the table."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.complexity.absolute import absolute_plans, mean_of_groups
from symbound.complexity.any_size import mean_for_any_size
from symbound.complexity.binary import binary_plans, sign_vectors
from symbound.complexity.enumeration import enumeration_plans, mean_of, tally
from symbound.complexity.planning import Mean, cheapest
from symbound.derivation import notation as nt
from symbound.derivation.arranging import factored
from symbound.derivation.pen import Pen
from symbound.derivation.steps import EVALUATION, Equation, Lemma, Proof, say
from symbound.errors import TooLargeError
from symbound.model.sets.interval import Interval
from symbound.suprema.all_functions import Unconstrained
from symbound.suprema.objective import M_OF_SIGNS, Objective
from symbound.suprema.rewriting import Rewrite, replay
from symbound.suprema.scores import Block, Fixed, Mirrored, Score, written_form

LINEARITY = Lemma(
    "linearity",
    "Take the mean term by term",
    "The expectation of a sum is the sum of the expectations, and a signed sum has expectation 0.",
)
ODD_PART = Lemma(
    "odd-part",
    "Separate the part that changes sign",
    "If M(σ) - L(σ) is the same for σ and -σ, and L is linear, then max(M(σ), M(-σ)) = M(σ) - L(σ) + |L(σ)|.",
    ("each parameter set is symmetric about its centre",),
)
MONOTONICITY = Lemma(
    "monotonicity", "A smaller and a larger class", "If F is part of G, then 0 <= R(F) <= R(G)."
)
_UNIT = Interval((sp.Dummy(),), sp.S.NegativeOne, sp.S.One, True, True)


@dataclass(frozen=True)
class _Term:
    """weight·E[written]"""

    weight: sp.Expr
    score: Score
    written: sp.Expr


def average(
    objective: Objective, proof: Proof, wrap: Callable[[sp.Expr], sp.Expr]
) -> tuple[sp.Expr, sp.Expr | None]:
    """Adds the steps. Returns the complexity and, for a symbolic size, its asymptotic form."""

    def scaled(inner: sp.Expr) -> sp.Expr:
        return wrap(nt.product(objective.factor, inner))

    terms = _terms(objective, proof, scaled)
    total = nt.terms(*(nt.product(factored(term.weight), nt.Mean(term.written)) for term in terms))
    if scaled(total) != proof.current:
        reason = say("The expectation of a sum is the sum of the expectations.")
        if any(
            part.odd_part()
            for part in objective.score.summands()
            if isinstance(part, Fixed) or _interval(part)
        ):
            reason += say(" Each sign has mean 0, so a signed sum on its own has mean 0 and drops out.")
        proof.equals(scaled(total), LINEARITY, reason)
    means = [_mean(objective, term, len(terms)) for term in terms]
    rewrites = []
    for term, mean in zip(terms, means):
        shown = factored(mean.value)
        equation = Equation(
            nt.Mean(term.written), shown if mean.working is None else nt.Chain(mean.working, "=", shown)
        )
        rewrites.append(Rewrite(equation.left, shown, mean.lemma, mean.reason, (equation,)))
    replay(proof, total, scaled, rewrites)

    def total_of(values: Iterable[sp.Expr]) -> sp.Expr:
        return objective.scale * sp.Add(*(term.weight * value for term, value in zip(terms, values)))

    value = nt.within(*map(total_of, zip(*(nt.ends(mean.value) for mean in means)))) if means else sp.S.Zero
    if objective.setting.count is not None:
        return value, None
    leading = total_of(mean.asymptotic for mean in means)
    if (limit := leading.expand().subs(objective.setting.size, sp.oo)) != 0:
        leading = limit
    return nt.Shown(
        proof.current.args[0] if isinstance(proof.current, nt.Cases) else proof.current, value
    ), leading


def _interval(score: Score) -> Interval | None:
    return score.set if isinstance(score, Block) and isinstance(score.set, Interval) else None


def _terms(objective: Objective, proof: Proof, scaled: Callable[[sp.Expr], sp.Expr]) -> list[_Term]:
    if not objective.takes_both_signs:
        return list(_summands(objective.signed))
    odd = objective.signed.odd_part()
    if odd is None:
        return [
            _Term(sp.S.One, objective.score, nt.Largest(M_OF_SIGNS, Mirrored(objective.signed).written()))
        ]
    linear = objective.sums.combined(odd, "L")
    reason = say(
        "Changing all signs turns {} into its negative, and leaves the rest of {} as it is.",
        linear,
        M_OF_SIGNS,
    )
    body = nt.Terms(M_OF_SIGNS, -linear, nt.Bars(linear))
    proof.equals(scaled(nt.Mean(body)), ODD_PART, reason, equations=[Equation(linear, written_form(odd))])
    return [*_summands(objective.signed), _Term(sp.S.One, Block(_UNIT, (linear,)), nt.Bars(linear))]


def _summands(score: Score) -> Iterator[_Term]:
    for part in score.summands():
        if (span := _interval(part)) and span.radius != 0:
            yield _Term(span.radius, Block(_UNIT, tuple(part.symbols())), nt.Bars(*part.symbols()))
        elif not span and not isinstance(part, Fixed):
            yield _Term(sp.S.One, part, part.written())


def _mean(objective: Objective, term: _Term, terms: int) -> Mean:
    sums, facts, size, score = objective.sums, objective.facts, objective.setting.count, term.score
    if size is None:
        return mean_for_any_size(score, sums)
    if not score.symbols():
        return Mean(sp.S.Zero, EVALUATION, say("It is 0 for all signs."))
    if size <= limits.TALLY_POINTS and terms <= limits.TALLY_POINTS:
        values = tally(score, sums, facts)
        if values and len(values) <= limits.SHOWN_TERMS:
            return mean_of(values, sums)
    mean = None
    if _interval(score):
        mean = cheapest(absolute_plans(sums.column(score.symbols()[0]), facts))
    elif isinstance(score, Unconstrained):
        mean = mean_of_groups(score, facts)
    elif vectors := sign_vectors(score, size):
        mean = cheapest(binary_plans(vectors, size, facts))
        if mean and not score.is_exact():
            most = cheapest(binary_plans(sign_vectors(score, size, doubtful=True) or vectors, size, facts))
            reason = say(
                "The labelings that were found give a lower bound, and all that may occur give an upper one."
            )
            mean = most and Mean(nt.within(mean.value, mean.value, most.value), MONOTONICITY, reason)
    if mean := mean or cheapest(enumeration_plans(score, sums, facts)):
        return mean
    raise TooLargeError(
        f"The exact mean of {Pen(latex=False).inline(term.written)} over the 2^{size} sign vectors is too "
        f"large a computation. Use fewer points (a classifier may have {limits.CUBE_POINTS}) or, for a box "
        "class, round the data to fewer digits."
    )
