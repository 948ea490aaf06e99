"""The mean over the signs, term by term, for a sample that is too large for the table."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import sympy as sp

from symbound.complexity.absolute_mean import interval_of
from symbound.complexity.mean_plans import Term
from symbound.complexity.methods import means_of
from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import enclosure, factored
from symbound.derivation.steps import Equation, Proof, at, say
from symbound.lemmas.proof_lemmas import LINEARITY
from symbound.lemmas.sign_lemmas import ODD_PART
from symbound.model.sets.interval import Interval
from symbound.numerics.leading_term import leading
from symbound.suprema.combined_scores import M_OF_EITHER, M_OF_SIGNS
from symbound.suprema.linear_forms import written_form
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import Rewrite, replay
from symbound.suprema.scores import FixedScore, Score
from symbound.suprema.support_score import SupportScore

_UNIT = Interval((sp.Dummy(),), sp.S.NegativeOne, sp.S.One, True, True)


def average(
    objective: Objective, proof: Proof, wrap: Callable[[sp.Expr], sp.Expr]
) -> tuple[sp.Expr, sp.Expr | None]:
    """Add the steps that take the mean over the signs term by term.

    Return the complexity and, for a symbolic size, its asymptotic form. `wrap` turns a formula for the
    complexity into the whole line of the proof.
    """

    def scaled(inner: sp.Expr) -> sp.Expr:
        return wrap(nt.product(objective.factor, inner))

    terms = terms_of(objective, proof, scaled)
    means = means_of(objective, terms)
    rewrites = [
        mean.rewrite(nt.Mean(term.written), *mean.written(factored(mean.value)))
        for term, mean in zip(terms, means)
    ]
    parts = objective.score.summands()
    has_lone_sum = any(part.odd_part() for part in parts if isinstance(part, FixedScore) or interval_of(part))
    add_means(proof, scaled, [term.weight for term in terms], rewrites, has_lone_sum)

    def total_of(values: Iterable[sp.Expr]) -> sp.Expr:
        return objective.scale * sp.Add(*(term.weight * value for term, value in zip(terms, values)))

    value = enclosure(*map(total_of, zip(*(nt.ends(mean.value) for mean in means)))) if means else sp.S.Zero
    if objective.setting.count is not None:
        return value, None
    asymptotic = total_of(mean.asymptotic for mean in means)
    if (order := leading(asymptotic, objective.setting.size)) and order.trend == 0:
        asymptotic = order.coefficient
    return nt.Shown(proof.current, value), asymptotic


def add_means(
    proof: Proof,
    scaled: Callable[[sp.Expr], sp.Expr],
    weights: Sequence[sp.Expr],
    means: Sequence[Rewrite],
    has_lone_sum: bool,
) -> None:
    """Add the steps that write an expectation as a weighted sum of means, and replace each by its value.

    `has_lone_sum` says that a signed sum outside every norm drops out.
    """
    total = nt.terms(*(nt.product(factored(weight), mean.before) for weight, mean in zip(weights, means)))
    if scaled(total) != proof.current:
        reason = say("The expectation of a sum is the sum of the expectations.")
        if has_lone_sum:
            reason += say(" Each sign has mean 0, so a signed sum on its own has mean 0 and drops out.")
        # The supremum splits as it did when its odd part was separated.
        uses = [use for step in proof.steps[-1:] if step.lemma == ODD_PART for use in step.bindings]
        proof.equals(scaled(total), LINEARITY, reason, bindings=uses)
    replay(proof, total, scaled, means)


def terms_of(
    objective: Objective,
    proof: Proof,
    scaled: Callable[[sp.Expr], sp.Expr],
    mean: Callable[[sp.Expr], sp.Expr] = nt.Mean,
) -> list[Term]:
    """Split the supremum into terms, leaving out those whose mean is plainly 0.

    Under a convention with an absolute value, this may add a step that separates the odd part.
    """
    if not objective.takes_both_signs:
        return list(_summands(objective.signed))
    odd = objective.signed.odd_part()
    if odd is None:
        return [Term(sp.S.One, objective.score, M_OF_EITHER)]
    linear = objective.sums.combined(odd, "L")
    reason = say(
        "Changing all signs turns {} into its negative, and leaves the rest of {} as it is.",
        linear,
        M_OF_SIGNS,
    )
    body = nt.Terms(M_OF_SIGNS, -linear, nt.Bars(linear))
    feature, even = objective.sums.features.get(linear), nt.Terms(objective.signed.written(), -linear)
    uses = [at(z=M_OF_SIGNS, e=even, u=nt.row(objective.sums.column(linear)) if feature is None else feature)]
    equations = [Equation(linear, written_form(odd))]
    proof.equals(scaled(mean(body)), ODD_PART, reason, equations=equations, bindings=uses)
    return [*_summands(objective.signed), Term(sp.S.One, SupportScore(_UNIT, (linear,)), nt.Bars(linear))]


def _summands(score: Score) -> Iterator[Term]:
    for part in score.summands():
        if (span := interval_of(part)) and span.radius != 0:
            yield Term(span.radius, SupportScore(_UNIT, tuple(part.symbols())), nt.Bars(*part.symbols()))
        elif not span and not isinstance(part, FixedScore):
            yield Term(sp.S.One, part, part.written())
