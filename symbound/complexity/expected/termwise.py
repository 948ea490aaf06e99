"""Classes whose supremum is a sum of norms of signed sums: each term's mean follows from the sum's law."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp

from symbound.complexity.absolute_mean import mean_slope
from symbound.complexity.expected.euclidean_norm import ball_mean, euclidean_mean
from symbound.complexity.expected.expected_problem import SAMPLE, ExpectedRademacher, Solution
from symbound.complexity.expected.max_norm import max_norm_mean
from symbound.complexity.expected.mean_formulas import AbsoluteMean, conclude, written_mean
from symbound.complexity.expected.unbounded_directions import unbounded_direction
from symbound.complexity.mean_plans import Mean, Term
from symbound.complexity.term_means import add_means, terms_of
from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL, POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Proof, at, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sign_lemmas import DEFINITION, UNBOUNDED_DIRECTION
from symbound.model.sets.ball import Ball
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.solving.context import Context
from symbound.solving.planner import attempt, method
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import CLASS
from symbound.suprema.scores import FixedScore, FormulaScore, Score
from symbound.suprema.support_score import SupportScore


def is_linear(score: Score) -> bool:
    """Whether the score is built only from support functions of named signed sums, with no single signs."""
    return all(isinstance(leaf, SupportScore | FixedScore) for leaf in score.leaves()) and not any(
        symbol.is_Indexed for symbol in score.symbols()
    )


def _reduced(problem: ExpectedRademacher, objective: Objective) -> Proof:
    """Begin the proof, up to the expectation of the supremum's closed form."""
    proof = problem.begin()
    reason = say(
        "The signs {} are independent of each other and of the sample, and each is {} or {} with equal "
        "probability. From here on, {} is over the sample and the signs together.",
        SIGMA[POINT],
        nt.Signed(-1),
        nt.Signed(1),
        nt.Mark("E"),
    )
    both = st.Expectation(objective.written(), nt.Listing(SAMPLE, nt.Mark("sigma")))
    proof.equals(both, DEFINITION, reason, bindings=[at(F=CLASS)])
    objective.derive(proof, st.Expectation)
    return proof


@method(ExpectedRademacher, Guarantee.EXACT, rank=10)
def by_unbounded_direction(problem: ExpectedRademacher) -> Solution | None:
    return _infinite(problem)


@method(ExpectedRademacher, Guarantee.SAMPLED, rank=10)
def instead_of_sampling(problem: ExpectedRademacher) -> Solution | None:
    """Try to prove R_n infinite even if a simulation is asked for, since no simulation can show that."""
    return _infinite(problem) if problem.effort.method == "monte-carlo" else None


def _infinite(problem: ExpectedRademacher) -> Solution | None:
    """Prove that R_n is infinite, if the class is unbounded with positive probability."""
    objective = problem.on_any_sample
    if objective is None or (change := unbounded_direction(problem.context, objective)) is None:
        return None
    proof = _reduced(problem, objective)
    reason = say(
        "{} With positive probability that is not 0 at the first point, and then the signs that follow it "
        "make the supremum infinite. No supremum is {}.",
        change,
        -sp.oo,
    )
    proof.equals(sp.oo, UNBOUNDED_DIRECTION, reason)
    return Solution(proof, objective.givens())


@method(ExpectedRademacher, Guarantee.EXACT, rank=30)
def by_terms(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n term by term, if the mean of every term of the supremum is known."""
    objective = problem.on_any_sample
    if objective is None or objective.escapes:
        return None

    def scaled(inner: sp.Expr) -> sp.Expr:
        return nt.product(objective.factor, inner)

    proof = _reduced(problem, objective)
    terms = []
    for term in terms_of(objective, proof, scaled, st.Expectation):
        if (found := _mean_of(problem.context, objective, term)) is None:
            return None
        terms.append(found)
    rewrites = [
        mean.rewrite(st.Expectation(body), *written_mean(mean, problem.context)) for _, body, mean in terms
    ]
    has_lone_sum = any(map(_has_own_sum, objective.score.summands()))
    add_means(proof, scaled, [weight for weight, _, _ in terms], rewrites, has_lone_sum)

    def added(value_of: Callable[[Mean], sp.Expr]) -> sp.Expr:
        return sp.Add(*(objective.scale * weight * value_of(mean) for weight, _, mean in terms))

    value = added(lambda mean: mean.value)
    error = sp.Add(*(problem.facts.absolute(objective.scale * w) * mean.error for w, _, mean in terms))
    if problem.context.count is not None or error != 0:
        conclude(
            proof, problem.context, *(each.xreplace({SIZE: problem.context.size}) for each in (value, error))
        )
        return Solution(proof, objective.givens())
    if not value.has(sp.binomial, sp.Sum):
        proof.equals(factored(value), EVALUATION, say("Simplify."))
    elif not terms or nt.plain(proof.current) != value:
        proof.restate(nt.Shown(proof.current, value))
    asymptotic = added(lambda mean: mean.value if mean.asymptotic is None else mean.asymptotic)
    return Solution(proof, objective.givens(), sp.factor_terms(asymptotic))


def _has_own_sum(part: Score) -> bool:
    """Whether the part may include a signed sum that is outside every norm, and so has mean 0."""
    if isinstance(part, FormulaScore):
        return part.odd_part() != {}
    return isinstance(part, FixedScore | SupportScore) and bool(part.odd_part())


def _mean_of(context: Context, objective: Objective, term: Term) -> tuple[sp.Expr, sp.Expr, Mean] | None:
    """Return (weight, body, mean of the body), where the term has the same mean as weight·body."""
    score, features = term.score, objective.sums.features
    if isinstance(score, FormulaScore):
        return _in_any_dimension(context, objective, score)
    if not is_linear(score):
        return None
    if len(symbols := score.symbols()) == 1:
        slope = mean_slope(score, {symbols[0]: sp.S.One}, objective.facts)
        mean = _absolute_mean(context, symbols[0], features[symbols[0]])
        return (term.weight * slope, nt.Bars(symbols[0]), mean) if mean else None
    if not (isinstance(score, SupportScore) and isinstance(ball := score.set, Ball)):
        return None
    if any(ball.signs) or ball.q not in (2, sp.oo):
        return None
    pulls = [(scale * v, scale * features[v]) for scale, v in zip(ball.scales, score.v) if v != 0]
    rule = ball_mean if ball.q == 2 else max_norm_mean
    mean = _up_to_label(context, [feature for _, feature in pulls], lambda plain: rule(context, plain))
    norm = nt.Norm(nt.Row(*(v for v, _ in pulls)), ball.q)
    return (term.weight * ball.radius, norm, mean) if mean else None


def _without_label_sign(context: Context, features: Sequence[sp.Expr]) -> list[sp.Expr] | None:
    """Return the features without the factor y, if the label y is ±1 and multiplies each."""
    label, y = context.population.joint.label, LABEL[POINT]
    if label is None or not all(feature.has(y) for feature in features):
        return None
    if not set(context.population.joint.values(label) or [0]) <= {sp.S.One, sp.S.NegativeOne}:
        return None
    plus, minus = ([f.xreplace({y: sp.Integer(side)}) for f in features] for side in (1, -1))
    return plus if all(sp.expand(a + b) == 0 for a, b in zip(plus, minus)) else None


def _up_to_label(
    context: Context, features: Sequence[sp.Expr], rule: Callable[[Sequence[sp.Expr]], Mean | None]
) -> Mean | None:
    """Apply the rule to the features, after dropping a label of ±1 that multiplies them all."""
    if (plain := _without_label_sign(context, features)) is None:
        return rule(features)
    lead = say(
        "The label is {} or {}, so {} is a fair sign that is independent of the point, and the factor {} may "
        "be dropped. ",
        *(nt.Signed(-1), nt.Signed(1), nt.Product(SIGMA[POINT], LABEL[POINT]), LABEL[POINT]),
    )
    mean = rule(plain)
    return mean and replace(mean, reason=lead + mean.reason)


def _absolute_mean(context: Context, v: sp.Expr, feature: sp.Expr) -> Mean | None:
    return _up_to_label(context, [feature], lambda plain: attempt(AbsoluteMean(context, v, plain[0])))


def _in_any_dimension(
    context: Context, objective: Objective, score: FormulaScore
) -> tuple[sp.Expr, sp.Expr, Mean] | None:
    """Do the work of `_mean_of` for centre·Σ v_j + weight·‖v‖ in a symbolic dimension.

    All coordinates of a point have the same distribution there.
    """
    dimension = context.setting.dimension
    if isinstance(dimension, int) or len(score.sums) != 2 or score.form.has(nt.Cases):
        return None
    v_j, v = score.sums
    norms = [part for part in score.form.atoms(nt.Shown) if part.args[0] in (nt.Norm(v, 1), nt.Norm(v, 2))]
    if len(norms) != 1:
        return None
    weight = nt.plain(
        score.form.xreplace({norms[0]: sp.S.One} | dict.fromkeys(score.form.atoms(nt.Total), sp.S.Zero))
    )
    norm, feature = norms[0].args[0], objective.sums.features[v_j]
    if norm.args[1] == 2:
        mean = _up_to_label(context, [feature], lambda plain: euclidean_mean(context, plain[0], dimension))
        return (weight, norm, mean) if mean else None
    mean = _absolute_mean(context, v_j, feature)
    lead = say("Each of the {} coordinates adds the same mean to the norm. ", dimension)
    return (weight * dimension, nt.Bars(v_j), replace(mean, reason=lead + mean.reason)) if mean else None
