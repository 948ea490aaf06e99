"""The goal of finding one term's mean over the signs. Its methods stand in the modules of this package."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound import limits, mentions
from symbound.complexity.classical_bounds import ClassicalBounds, classical_bounds
from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Instance, Lemma, Prose, Table, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.numerics.effort import Effort, Guarantee
from symbound.numerics.intervals import Bounds
from symbound.solving.context import Context
from symbound.solving.planner import Goal
from symbound.suprema.batches import Features
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import Rewrite
from symbound.suprema.scores import Score
from symbound.suprema.signed_sums import SignedSums


@dataclass(frozen=True)
class Term:
    """One term of the complexity: weight·E[score]. `written` is the score as the proof displays it."""

    weight: sp.Expr
    score: Score
    written: sp.Expr


@dataclass(frozen=True)
class Mean:
    """The mean of one term over the signs, and maybe over the points too, with how it was found.

    `working` is the formula that a proof shows for the value. A numeric method over the signs gives an
    enclosure (`Within`) as the value. A formula in n that is evaluated in balls gives an `error` instead.
    """

    value: sp.Expr
    lemma: Lemma
    reason: Prose
    working: sp.Expr | None = None
    checked: Sequence[Prose] = ()
    asymptotic: sp.Expr | None = None
    equations: Sequence[Equation] = ()
    table: Table | None = None
    error: sp.Expr = sp.S.Zero  # the mean is within this of `value`
    bindings: Sequence[Instance] = ()

    def written(self, shown: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        """Return `shown`, which is the value as a proof displays it, alone and after the working."""
        return shown, shown if self.working is None else nt.Chain(self.working, "=", shown)

    def rewrite(self, before: sp.Expr, after: sp.Expr, line: sp.Expr) -> Rewrite:
        """Return the step that replaces `before` by `after`, beside the equation before = line."""
        equations = (*self.equations, Equation(before, line))
        return Rewrite(
            before,
            after,
            self.lemma,
            self.reason,
            equations,
            self.checked,
            table=self.table,
            bindings=self.bindings,
        )


@dataclass(frozen=True, eq=False)
class Task:
    """A request to enclose unit·E[score], where the score has no free constants.

    `atol` is the absolute tolerance for E[score].
    """

    score: Score
    unit: sp.Expr
    features: Features
    effort: Effort
    atol: float
    share: float  # this task's share of the question's budget for searches

    @cached_property
    def predictions(self) -> Bounds:
        return self.score.prediction_range(self.features)

    @cached_property
    def known(self) -> ClassicalBounds:
        return classical_bounds(self.score, self.features, self.predictions)

    def why(self, obstacle: Prose) -> Prose:
        """Explain why no better method was used."""
        if self.effort.method != "auto":
            return say('The method "{}" was asked for. ', self.effort.method)
        return (say("The supremum has no closed form here. ") if not self.score.is_exact() else ()) + obstacle

    def mean(
        self, found: Bounds, lemma: Lemma, reason: Prose, best: float | None = None, refine: bool = True
    ) -> Mean:
        """Turn the enclosure `found` into a Mean, intersected with the bounds from classical inequalities.

        Without `refine`, those bounds are used only if the enclosure is wider than the tolerance.
        """
        low, high = float(found.low), float(found.high)
        if refine or not high - low <= max(self.effort.tol * abs(low), self.atol):
            known = self.known
            if high < known.low or known.high < low:  # only sampling can fail so, as its confidence allows
                low, high = -math.inf, math.inf
                reason += say(" That interval misses what is known for sure, so it is not used.")
            reason += say(" The lower end is raised by {}.", known.low_name) if known.low > low else ()
            reason += say(" The upper end is lowered by {}.", known.high_name) if known.high < high else ()
            low, high = max(low, known.low), min(high, known.high)
        # A search may find no upper end, but a closed form that has none has passed the range of floats.
        is_open = high == math.inf and not self.score.is_exact()
        best = low if is_open else min(max((low + high) / 2 if best is None else best, low), high)
        upper = sp.oo if is_open else self.unit * _finite_rational(high)
        return Mean(
            nt.Within(*(self.unit * _finite_rational(end) for end in (best, low)), upper), lemma, reason
        )


def _finite_rational(value: float) -> sp.Rational:
    if not math.isfinite(value):
        raise UnsupportedError("The values pass the range of floats. Rescale the data.")
    return sp.Rational(value)


@dataclass(frozen=True, eq=False)
class TermGroup:
    """Terms whose means are sought together. They share budgets, the tolerance and a matrix of features."""

    objective: Objective
    terms: Sequence[Term]

    @cached_property
    def tasks(self) -> list[Task]:
        """The terms in floating point. Refuses if a point or a constant is no number."""
        objective, count = self.objective, len(self.terms)
        features = Features(objective.sums, [v for term in self.terms for v in term.score.named_sums()])
        tasks = []
        for term in self.terms:
            unit, score = term.score.normalised()
            weight = objective.scale * term.weight * unit
            atol = objective.effort.atol / count / float(weight) if weight.is_number and weight != 0 else 0.0
            tasks.append(Task(score, unit, features, objective.effort, atol, 1 / count))
        return tasks


@dataclass(frozen=True, eq=False)
class SignMean(Goal[Mean]):
    """The mean of `score` over all sign vectors, for one term of a group.

    An exact method reads `score` and `sums`, and an enclosing one reads `task`.
    """

    context: Context
    group: TermGroup
    index: int
    allowed: Sequence[Guarantee]

    @property
    def score(self) -> Score:
        return self.group.terms[self.index].score

    @property
    def sums(self) -> SignedSums:
        return self.group.objective.sums

    @property
    def task(self) -> Task:
        return self.group.tasks[self.index]

    @property
    def points(self) -> int | None:
        """The number of points, or None if that is a symbol."""
        return self.setting.count

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """The allowed guarantees. Once time is up, EXACT is dropped unless nothing else can answer."""
        is_late = (
            self.points is not None and self.effort.method != "exact" and self.effort.deadline.has_passed
        )
        return [each for each in self.allowed if not (is_late and each is Guarantee.EXACT)]

    def budget(self, guarantee: Guarantee) -> int:
        """Many terms share the budget for exact methods, unless nothing but an exact answer will do."""
        if guarantee is not Guarantee.EXACT:
            return limits.OPERATIONS * 4
        if self.effort.method == "exact":
            return limits.OPERATIONS
        return limits.OPERATIONS * 2 // max(2, len(self.group.terms))

    def refusal(self, obstacles: Sequence[UnsupportedError] = ()) -> UnsupportedError:
        if self.points is None:
            return UnsupportedError(
                "This complexity has no closed form for a symbolic number of points. Ask for the supremum, "
                "or use a few symbolic points, such as ",
                mentions.symbolic_sample("3"),
                ".",
            )
        if self.effort.method == "exact":
            return TooLargeError(
                f"The exact mean of {self.group.terms[self.index].written} over the 2^{self.points} sign "
                "vectors is too large a computation.",
                remedy=(
                    "Leave out ",
                    mentions.METHOD,
                    " to get an enclosure, use fewer points, or round the data to fewer digits.",
                ),
            )
        return TooLargeError(
            f"No deterministic method can cover the 2^{self.points} sign vectors. Use ",
            mentions.MONTE_CARLO,
            ".",
        )
