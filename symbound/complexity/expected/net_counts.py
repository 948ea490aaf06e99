"""Finite distributions, for a class whose supremum is a maximum over finitely many functions.

The supremum then depends only on the net counts: the sum of the signs at each outcome.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp
from flint import fmpz_mpoly_ctx

from symbound import limits
from symbound.complexity.expected.expected_problem import ExpectedRademacher, Solution
from symbound.complexity.expected.mean_formulas import readable
from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Given, Proof, say
from symbound.errors import UnsupportedError
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.sample_lemmas import NET_COUNTS
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.numerics.integer_scaling import as_integer_rows
from symbound.numerics.intervals import Floats
from symbound.solving.planner import method
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import CLASS, FUNCTION, over_class

_OUTCOMES = 300


@dataclass(frozen=True)
class Corners:
    """The finitely many vectors of predictions on the outcomes u_k that can be the best.

    For any weights z, sup Σ z_k f(u_k) is unit·max(rows @ z). Where the sign of a symbol is unknown, that may
    be the supremum for -z, which has the same distribution.
    """

    unit: sp.Expr
    rows: Floats  # whole numbers, so small that floats add them exactly
    givens: tuple[Given, ...]

    def best(self, weights: Floats) -> Floats:
        """Return max(rows @ z) for each row z of `weights`."""
        step = max(1, 2**20 // len(self.rows))
        parts = ((weights[k : k + step] @ self.rows.T).max(axis=1) for k in range(0, len(weights), step))
        return np.concatenate(list(parts))


def corners_of(problem: ExpectedRademacher) -> Corners | None:
    """Return the class's `Corners`, if it has finitely many and floats can hold them exactly."""
    outcomes, n = problem.outcomes, problem.context.count
    if outcomes is None or n is None or len(outcomes) > _OUTCOMES or problem.mentions_size:
        return None
    try:
        effort = replace(problem.effort, method="exact")
        objective = Objective(
            problem.hypotheses,
            problem.context.population.sample_of(list(outcomes)),
            problem.convention,
            effort,
        )
    except UnsupportedError:
        return None
    symbols, forms = objective.score.symbols(), objective.score.corners()
    if not symbols or not forms or objective.escapes:
        return None
    left = as_integer_rows([[form.get(symbol, sp.S.Zero) for symbol in symbols] for form in forms])
    right = as_integer_rows(list(map(objective.sums.column, symbols)))
    if left is None or right is None:
        return None
    sizes = [max(1, *(abs(entry) for row in rows for entry in row)) for _, rows in (left, right)]
    if math.prod(sizes) * len(symbols) * n >= 2**53:
        return None
    rows = np.unique(np.array(left[1], dtype=float) @ np.array(right[1], dtype=float), axis=0)
    unit = left[0] * right[0]
    side = -1 if objective.facts.nonnegative(-unit) else 1
    return Corners(objective.facts.absolute(unit), side * rows, objective.givens())


def _reachable(outcomes: int, steps: int) -> int:
    """The number of vectors of net counts: the coefficient of t^n in (1 + t)^(K - 1)/(1 - t)^(K + 1)."""
    return sum(
        math.comb(outcomes - 1, j) * math.comb(steps - j + outcomes, outcomes)
        for j in range(min(outcomes, steps + 1))
    )


@method(ExpectedRademacher, Guarantee.EXACT, rank=70)
def by_net_counts(problem: ExpectedRademacher) -> Solution | None:
    """Compute R_n exactly from the joint distribution of the net counts."""
    outcomes, n = problem.outcomes, problem.context.count
    if outcomes is None or n is None or not all(mass.is_Rational for mass in outcomes.values()):
        return None
    if len(outcomes) > _OUTCOMES or n > limits.BINOMIAL_TERMS:
        return None
    cells = _reachable(len(outcomes), n) * len(outcomes)
    if cells > limits.NET_COUNTS or cells * n * (n + 64) > 4 * limits.OPERATIONS:
        return None
    if (corners := corners_of(problem)) is None or cells * len(corners.rows) > limits.OPERATIONS:
        return None
    whole = math.lcm(*(mass.q for mass in outcomes.values()))
    ring = fmpz_mpoly_ctx.get(("u", len(outcomes)))
    every = math.prod(ring.gens())  # a factor that keeps the exponents from being negative
    step = sum(int(mass * whole) * (every * u + every / u) for u, mass in zip(ring.gens(), outcomes.values()))
    law = step**n
    best = corners.best(np.array([list(map(int, z)) for z in law.monoms()], dtype=float) - n)
    total = int(sum(ways * int(value) for ways, value in zip(law.coeffs(), best)))
    value = nt.plain(problem.factor) * corners.unit * sp.Rational(total, (2 * whole) ** n)
    return Solution(_proof(problem, len(outcomes), len(law), len(corners.rows), value), corners.givens)


def _proof(problem: ExpectedRademacher, outcomes: int, vectors: int, corners: int, value: sp.Expr) -> Proof:
    k, vector = problem.context.symbol("k"), problem.context.symbol("z")
    z, u = sp.IndexedBase(vector), sp.IndexedBase(problem.context.symbol("u"))
    body = nt.Total(nt.Product(z[k], nt.Call(FUNCTION, u[k])), k, outcomes)
    supremum = over_class(CLASS, nt.Bars(body) if problem.convention.is_absolute else body)
    reason = say(
        "Call the {} possible outcomes {}, and let {} be the sum of the signs {} of the points that equal "
        "{}. The supremum depends on the sample and the signs only through the vector {}.",
        outcomes,
        u[k],
        z[k],
        SIGMA[POINT],
        u[k],
        vector,
    )
    proof, factor = problem.begin(), problem.convention.factor(SIZE)
    proof.equals(nt.product(factor, st.Expectation(supremum, vector)), NET_COUNTS, reason)
    reason = say(
        "Each point moves one coordinate of {} up or down by 1, each with half the probability of its "
        "outcome. After {} steps the vector has {} possible values, whose probabilities follow step by step. "
        "For each, the supremum is the best of {} vectors of predictions. Add up, in exact arithmetic.",
        vector,
        nt.Chain(SIZE, "=", problem.context.size),
        vectors,
        corners,
    )
    proof.equals(readable(value), EVALUATION, reason)
    return proof
