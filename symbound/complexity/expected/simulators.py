"""Simulators that find the suprema of many drawn samples at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from symbound import limits, mentions
from symbound.complexity.expected.draws import (
    NUMBERS_AT_ONCE,
    Drawn,
    Simulation,
    Simulator,
    assumed_by,
    draw_counts,
    signs_of,
)
from symbound.complexity.expected.net_counts import corners_of
from symbound.complexity.expected.order import ordered
from symbound.complexity.expected.termwise import is_linear
from symbound.derivation import notation as nt
from symbound.derivation.indices import OTHER_POINT, POINT, SIGMA
from symbound.derivation.steps import say
from symbound.errors import InputError, TooLargeError
from symbound.model.distributions.samples import (
    draw_columns,
    probabilities,
)
from symbound.model.function_classes import KernelClass
from symbound.model.sets.kernel_ball import NOT_A_KERNEL
from symbound.model.spans import Span
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.interval_evaluation import Evaluation, constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.walks import best_with_changes
from symbound.solving.planner import method
from symbound.suprema.scores import FormulaScore


@method(Simulation, Guarantee.SAMPLED, rank=10)
def by_net_signs(goal: Simulation) -> Simulator | None:
    """Simulate a finite distribution by drawing the sum of the signs at each outcome, for any n."""
    problem, size = goal.problem, goal.size
    if (corners := corners_of(problem)) is None:
        return None
    masses, unit = probabilities(problem.outcomes or {}), constant_bounds(corners.unit)

    def draw(rng: np.random.Generator, count: int) -> Drawn:
        counts = rng.multinomial(size, masses, count)
        net = 2.0 * rng.binomial(counts, 0.5) - counts
        return Drawn(iv.exactly(corners.best(net)) * unit, net.sum(axis=1))

    cells = len(masses) * (2 + len(corners.rows) // 100)
    return Simulator(
        draw, *draw_counts(cells), corners.givens, say("Each supremum is exact."), problem.begin()
    )


@method(Simulation, Guarantee.SAMPLED, rank=20)
def refuse_large_samples(goal: Simulation) -> None:
    """The methods of higher rank draw every point, so their samples must fit in memory."""
    if goal.size * len(goal.problem.variables) > limits.DRAWN_NUMBERS:
        raise TooLargeError(
            f"A simulated sample may hold {limits.DRAWN_NUMBERS:,} numbers. Ask for ",
            mentions.RADEMACHER_BOUND,
            ", or use fewer points.",
        )


@method(Simulation, Guarantee.SAMPLED, rank=30)
def by_signs_alone(goal: Simulation) -> Simulator | None:
    """Simulate classifiers that cut a line, for which only the signs need to be drawn."""
    problem, size = goal.problem, goal.size
    if (found := ordered(problem)) is None:
        return None
    scale = constant_bounds(found.scale)

    def draw(rng: np.random.Generator, count: int) -> Drawn:
        signs = signs_of(rng, count, size)
        return Drawn(iv.exactly(best_with_changes(signs, found.changes)) * scale, signs.sum(axis=1))

    how = say("Only the signs need to be drawn, and each best labeling is found exactly.")
    return Simulator(draw, *draw_counts(size), found.givens, how, found.proof, Span.around_zero(found.scale))


@dataclass(frozen=True)
class _SumsOnly:
    """A substitute for Batch in which each row has its own sample.

    It holds only the signed sums, which is all that a linear score asks for.
    """

    values: dict[sp.Expr, Bounds]
    count: int

    def negated(self) -> "_SumsOnly":
        return _SumsOnly({symbol: -value for symbol, value in self.values.items()}, self.count)

    def sums(self, symbols: Sequence[sp.Expr]) -> Bounds:
        low, high = np.zeros((2, self.count, len(symbols)))
        for k, symbol in enumerate(symbols):
            if symbol != 0:
                low[:, k], high[:, k] = self.values[symbol].low, self.values[symbol].high
        return Bounds(low, high)


@method(Simulation, Guarantee.SAMPLED, rank=40)
def by_signed_sums(goal: Simulation) -> Simulator | None:
    """Simulate a class whose supremum has a closed form in a few signed sums."""
    problem, size = goal.problem, goal.size
    objective = problem.on_any_sample
    if objective is None or objective.escapes or problem.mentions_size or not is_linear(objective.score):
        return None
    features = {
        v: problem.context.population.in_variables(objective.sums.features[v])
        for v in objective.score.symbols()
    }
    has_jumps = sp.Tuple(*features.values()).has(sp.Piecewise, sp.floor)
    if has_jumps and any(map(problem.joint.values, problem.variables)):
        return None  # a rounded atom could land on the wrong side of a jump

    def draw(rng: np.random.Generator, count: int) -> Drawn:
        columns = draw_columns(problem.joint, problem.variables, count * size, rng)
        signs = signs_of(rng, count, size)
        at = Evaluation({t: iv.exactly(c.reshape(count, size)) for t, c in zip(problem.variables, columns)})
        sums = {v: iv.total(at(feature) * iv.exactly(signs)) for v, feature in features.items()}
        batch: Any = _SumsOnly(sums, count)
        return Drawn(objective.score.enclose(batch).broadcast(count), signs.sum(axis=1))

    cells = size * (1 + len(features)) + objective.score.operations() // 50
    how = say("Each supremum has a closed form in the signed sums.")
    return Simulator(draw, *draw_counts(cells), objective.givens(), how, problem.begin())


@method(Simulation, Guarantee.SAMPLED, rank=50)
def by_gram_matrices(goal: Simulation) -> Simulator | None:
    """Simulate a kernel class, whose supremum is the root of a quadratic form in the signs."""
    problem, size = goal.problem, goal.size
    objective = problem.on_any_sample
    if not isinstance(problem.hypotheses, KernelClass) or objective is None or problem.mentions_size:
        return None
    if size > limits.KERNEL_POINTS:
        return None
    assert isinstance(objective.signed, FormulaScore)
    form = nt.plain(objective.signed.form)  # radius·sqrt(Σ Σ σ_i σ_j entry)
    (double_sum,) = form.atoms(sp.Sum)
    entry = double_sum.function.xreplace({SIGMA[POINT]: sp.S.One, SIGMA[OTHER_POINT]: sp.S.One})
    radius = constant_bounds(form.xreplace({double_sum: sp.S.One}))
    width, rows = len(problem.variables), max(1, NUMBERS_AT_ONCE // size)

    def draw(rng: np.random.Generator, count: int) -> Drawn:
        drawn = draw_columns(problem.joint, problem.variables, count * size, rng)
        columns = [column.reshape(count, size, 1) for column in drawn]
        signs, square = signs_of(rng, count, size)[:, :, None], iv.exactly(0.0)
        others = {
            z: iv.exactly(c.swapaxes(1, 2))
            for z, c in zip(problem.setting.coordinates(width, OTHER_POINT), columns)
        }
        for part in (np.s_[:, start : start + rows] for start in range(0, size, rows)):
            own = {x: iv.exactly(c[part]) for x, c in zip(problem.setting.coordinates(width), columns)}
            gram = Evaluation(own | others)(entry)
            square += iv.total(iv.total(gram * iv.exactly(signs[part] * signs.swapaxes(1, 2))))
        if (square.high < 0).any():
            raise InputError(NOT_A_KERNEL)
        lengths = iv.sqrt(iv.clipped(square, 0.0, np.inf))
        return Drawn(lengths * radius, signs.sum(axis=(1, 2)))

    how = say(
        "Each supremum is the radius times {}, for the Gram matrix {}.",
        nt.Root(nt.Inner(nt.Mark("sigma"), nt.Product(sp.Symbol("K"), nt.Mark("sigma")))),
        sp.Symbol("K"),
    )
    return Simulator(
        draw,
        *draw_counts(size * size * width),
        objective.givens(),
        how,
        problem.begin(),
        assumed=assumed_by(objective),
    )
