"""Classifiers that cut a line, under a continuous distribution: only the order of the points matters."""

from dataclasses import dataclass

import sympy as sp

from symbound import limits, mentions
from symbound.complexity.absolute_mean import by_central_limit, walk_mean
from symbound.complexity.expected.expected_problem import ExpectedRademacher, Solution
from symbound.complexity.expected.line_classes import on_the_line
from symbound.complexity.expected.mean_formulas import conclude, sum_of_walk_means, written_mean
from symbound.complexity.labeling_means import best_run_cost, threshold_mean
from symbound.complexity.mean_plans import Mean
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Equation, Given, Lemma, Proof, Prose, at, listed, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import BEST_CHANGES, ORDER_ONLY, WALK_IN_A_STRIP
from symbound.lemmas.sign_lemmas import HELD_WALK, WALK_ABS, WALK_MAX
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.setting import SIZE
from symbound.model.spans import span_of
from symbound.numerics import walks
from symbound.numerics.effort import Guarantee
from symbound.shattering.line_family import LineFamily
from symbound.solving.context import Context
from symbound.solving.planner import method

_BEST = nt.MaxOf(
    nt.Total(nt.Product(SIGMA[POINT], sp.IndexedBase(AuxiliarySymbol("h"))[POINT]), POINT, SIZE),
    nt.Chain(AuxiliarySymbol("h"), "∈", nt.Script("L")),
)


@dataclass(frozen=True)
class Ordered:
    """A proof that R_n = scale·factor·E max_h Σ σ_i h_i, which does not depend on the sample.

    Here h ranges over the labelings whose changes of label `changes` limits, as in `LineFamily`.
    """

    changes: tuple[int, int]
    scale: sp.Expr
    proof: Proof
    givens: list[Given]


def ordered(problem: ExpectedRademacher) -> Ordered | None:
    """Reduce R_n to a mean over the signs alone, if only the order of the points matters."""
    if not isinstance(problem.joint, BayesianNetwork) or (line := on_the_line(problem)) is None:
        return None
    family, checked = line.family, _premises(problem.context, line.family)
    changes = (max(family.changes),) * 2 if problem.convention.is_absolute else family.changes
    if checked is None or abs(changes[0] - changes[1]) > 1:
        return None
    if problem.convention.is_absolute and not problem.facts.zero(sum(line.outputs)):
        return None
    reason = say("The labelings {} are constant, whatever the sample is.", nt.Script("L"))
    if checked:
        reason = say(
            "Number the points so that {} increases. Written with {} and {}, the labelings {} are then the "
            "same for almost every sample: {}. So the empirical complexity does not depend on the sample.",
            *(family.feature, nt.Signed(-1), nt.Signed(1), nt.Script("L"), _described(changes)),
        )
    if changes != family.changes:
        reason += say(" The absolute value has added the negative of each labeling.")
    proof, factor = line.core.begin(line.weight), problem.convention.factor(SIZE)
    after = nt.product(line.scale, factor, nt.Mean(_BEST))
    proof.equals(after, ORDER_ONLY, reason + line.recoding(), checked=checked)
    return Ordered(changes, line.scale, proof, line.givens)


def _premises(context: Context, family: LineFamily) -> list[Prose] | None:
    """Check that the feature has no atoms and that the class can cut anywhere in its range.

    Return the words for what was checked, or None if a check fails.
    """
    assert isinstance(context.population.joint, BayesianNetwork)
    if max(family.changes) == 0 and family.feature == 0:
        return []
    feature = context.population.in_variables(family.feature)
    if not context.population.joint.is_atomless(feature):
        return None
    span, room = span_of(feature, context.population.joint.spans, context.facts), family.room
    for outer, inner in ((-room.low, -span.low), (room.high, span.high)):
        if outer is not sp.oo and (inner is sp.oo or not context.facts.nonnegative(outer - inner)):
            return None
    anywhere = say("the class can cut anywhere")
    if not family.is_unrestricted:
        anywhere += say(
            " in {}, which holds every value of {}", nt.Span(room.low, room.high, "()"), family.feature
        )
    return [say("{} has a continuous law, so ties have probability 0", family.feature), anywhere]


def _described(changes: tuple[int, int]) -> Prose:
    def limit(most: int) -> str:
        few = ("never change", "change at most once", "change at most twice")
        return few[most] if most < len(few) else f"change at most {most} times"

    if changes[0] == changes[1]:
        return say("those that {}", limit(changes[0]))
    parts = [
        say("those that begin with {} and {}", nt.Signed(label), limit(most))
        for label, most in zip((-1, 1), changes)
        if most >= 0
    ]
    return listed(parts, ", and ")


@method(ExpectedRademacher, Guarantee.EXACT, rank=40)
def by_order(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n exactly for classifiers that cut a line, under a continuous distribution."""
    if (found := ordered(problem)) is None:
        return None
    mean, proof = _mean(found.changes, problem.context), found.proof
    after, line = written_mean(mean, problem.context)
    factor = problem.convention.factor(SIZE)
    equations = [Equation(nt.Mean(_BEST), line)]
    proof.equals(
        nt.product(found.scale, factor, after),
        mean.lemma,
        mean.reason,
        equations=equations,
        bindings=mean.bindings,
    )
    weight = found.scale * nt.plain(problem.factor)
    if problem.context.count is None:
        return Solution(proof, found.givens, weight * (mean.asymptotic or mean.value))
    conclude(proof, problem.context, weight * mean.value, weight * mean.error)
    return Solution(proof, found.givens)


def _mean(changes: tuple[int, int], context: Context) -> Mean:
    """Return E max_h Σ σ_i h_i over the labelings h with at most these changes of label."""
    n, count, kind = context.size, context.count, sorted(changes)
    if kind == [-1, 0]:
        return Mean(sp.S.Zero, EVALUATION, say("There is one labeling, and each sign has mean 0."))
    if kind == [0, 0]:
        reason = say("The best constant gives the distance of a random walk from 0, whose mean is known.")
        (value, error), growth = sum_of_walk_means(context, SIZE), by_central_limit(sp.S.One)
        return Mean(value, WALK_ABS, reason, walk_mean(SIZE), asymptotic=growth, error=error, bindings=[at()])
    if kind == [0, 1]:
        form, reason = threshold_mean(SIZE)
        (value, error), growth = sum_of_walk_means(context, SIZE, SIZE + 1), 2 * by_central_limit(sp.S.One)
        return Mean(value - 1, WALK_MAX, reason, form, asymptotic=growth, error=error)
    if count is None:
        raise UnsupportedError(
            "Among classifiers, only constants and one-way thresholds have a formula in n. Give n as a "
            "number, or ask for ",
            mentions.RADEMACHER_BOUND,
            ".",
        )
    if count - 1 <= kind[0]:
        return Mean(n, EVALUATION, say("Every labeling occurs, so the signs themselves are one."))
    total, lemma, reason = _total(changes, count, context)
    if total is None:
        raise TooLargeError(
            f"The exact mean over the 2^{count} sign vectors is too large a computation.",
            remedy=("Leave out ", mentions.METHOD, " to get a confidence interval, or use fewer points."),
        )
    return Mean(sp.Rational(total, 2**count), lemma, reason)


def _total(changes: tuple[int, int], count: int, context: Context) -> tuple[int | None, Lemma, Prose]:
    """Return the best score summed over all sign vectors (None if too costly), with its lemma and reason."""
    if changes == (1, 1):
        k, r, s = map(context.symbol, "krS")
        s_k, s_n = sp.IndexedBase(s)[k], sp.IndexedBase(s)[SIZE]
        reason = say(
            "With {} the sum of the first {} signs, a cut after point {} scores {}. So the best score is at "
            "most {} exactly if the walk stays within {} of {}. The reflection principle counts those walks "
            "for each end and each {}, which gives the whole law of the best score.",
            *(s_k, k, k, nt.Bars(nt.Terms(2 * s_k, -s_n)), r, r / 2, s_n / 2, r),
        )
        is_affordable = 4 * count**3 <= limits.OPERATIONS
        return walks.best_cut_either_way_total(count) if is_affordable else None, WALK_IN_A_STRIP, reason
    if sorted(changes) == [1, 2]:
        reason = say(
            "Each labeling is a constant one with a run of consecutive points turned round, which adds "
            "twice the run's sum to a sum of mean 0. The best run that ends at a point is a walk held at 0. "
            "The law of its highest value is built point by point, in exact arithmetic."
        )
        is_affordable = best_run_cost(count) <= limits.OPERATIONS
        return 2 * walks.best_run_total([1] * count) if is_affordable else None, HELD_WALK, reason
    reason = say(
        "Go along the points, and keep the best score so far for each number of changes. Each sign updates "
        "these scores. Their joint law is built point by point, in exact arithmetic, and gives the mean."
    )
    return walks.best_with_changes_total(count, changes, limits.WALK_STATES), BEST_CHANGES, reason
