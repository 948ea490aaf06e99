"""Monte Carlo over samples and signs together: a confidence interval if the class is bounded."""

import math
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symbound.complexity.chains.class_parts import prediction_span
from symbound.complexity.expected.draws import Simulation, Simulator
from symbound.complexity.expected.expected_problem import ExpectedRademacher, Solution
from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Prose, at, say
from symbound.errors import UndecidedError, UnsupportedError
from symbound.language.numbers import from_python
from symbound.lemmas.calculus_lemmas import TRANSLATION
from symbound.lemmas.sample_lemmas import SAMPLED_POINTS, SIMULATED_MEAN
from symbound.model.distributions.simulation_options import as_decimals, rounded
from symbound.model.setting import SIZE
from symbound.model.spans import Span
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Guarantee
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.rounding import short_decimal
from symbound.solving.monte_carlo import Tally, margin_equation, monte_carlo, opening
from symbound.solving.planner import attempt, method
from symbound.suprema.rewrites import CLASS

_DRAWS = sp.Symbol("m")


@dataclass(frozen=True)
class _Run:
    """The mean of the suprema, with the convention's factor."""

    tally: Tally
    average: Bounds
    best: float
    standard_error: float


@method(ExpectedRademacher, Guarantee.SAMPLED, rank=20)
def by_sampling(problem: ExpectedRademacher) -> Solution | None:
    """Simulate R_n. The result is a confidence interval if the class is bounded, and else an estimate."""
    if problem.context.open_names:
        return None
    simulator = attempt(Simulation(problem))
    assert simulator  # the last method applies to every class
    span = simulator.span or _span(problem)
    if not span.is_bounded and problem.on_any_sample and problem.on_any_sample.escapes:
        raise UndecidedError(
            "The class is unbounded on some samples, and whether those can occur could not be decided. If "
            "they can, the complexity is infinite. Bound the parameters."
        )
    if span.radius == 0:
        reason = say("On the whole support every prediction is {}, and each sign has mean 0.", span.low)
        simulator.proof.equals(
            sp.S.Zero, TRANSLATION, reason, assumed=simulator.assumed, bindings=[at(F=CLASS)]
        )
        return Solution(simulator.proof, simulator.givens)
    # Taking centre·Σ σ_i off each supremum leaves its mean alone, and makes a point's influence small.
    centre = float(span.middle) if span.is_bounded else 0.0
    run = _simulated(problem, simulator, centre)
    story = opening(
        problem.effort, run.tally.done, run.tally.planned, "samples with their signs, using", _DRAWS
    )
    story += say(", and average the suprema. {}", simulator.method)
    if span.is_bounded:
        return _enclosed(problem, simulator, run, story, span, centre)
    if math.isfinite(run.standard_error):
        story += say(" Its standard error is about {}.", as_decimals(rounded(run.standard_error, 1)))
    story += say(
        " No bound is known on the predictions over the support, so there is no confidence interval, and "
        "no theorem may use this number."
    )
    estimate = as_decimals(rounded(run.best, 3))
    simulator.proof.advance("≈", estimate, SIMULATED_MEAN, story, assumed=simulator.assumed)
    return Solution(simulator.proof, simulator.givens)


def _span(problem: ExpectedRademacher) -> Span:
    """Bound the range of the predictions, and of their negatives if the convention has an absolute value."""
    try:
        span = prediction_span(problem.hypotheses, problem.support)
    except UnsupportedError:
        return Span()
    span = Span(*(end.xreplace({SIZE: problem.context.size}) for end in (span.low, span.high)))
    if not span.is_bounded:
        return Span()
    return Span.around_zero(span.size(problem.facts)) if problem.convention.is_absolute else span


@np.errstate(all="ignore")
def _simulated(problem: ExpectedRademacher, simulator: Simulator, centre: float) -> _Run:
    effort, rng = problem.effort, np.random.default_rng(problem.effort.seed)
    factor, tightness = nt.plain(problem.factor), []

    def draw(count: int) -> Bounds:
        drawn = simulator.draw(rng, count)
        tightness.append(drawn.is_tight)
        centred = drawn.suprema - iv.exactly(drawn.totals) * iv.exactly(centre)
        return Bounds(*np.atleast_1d(centred.low, centred.high))

    tally = monte_carlo(draw, effort.asked_draws or simulator.draws, simulator.at_once, effort, "Samples")
    average = tally.mean * constant_bounds(factor)
    if not np.isfinite(average.low) or (all(tightness) and not np.isfinite(average.high)):
        raise UnsupportedError("The suprema pass the range of floats. Rescale the class or the distribution.")
    best = max(0.0, float(tally.best(all(tightness))) * float(factor))
    return _Run(tally, average, best, float(tally.standard_error) * float(factor))


def _enclosed(
    problem: ExpectedRademacher, simulator: Simulator, run: _Run, story: Prose, span: Span, centre: float
) -> Solution:
    """Finish the proof with a confidence interval from McDiarmid's inequality."""
    delta = problem.effort.delta
    ends = constant_bounds(span.low).low, constant_bounds(span.high).high
    reach = max(abs(sp.Rational(float(end)) - sp.Rational(centre)) for end in ends)
    most = reach * problem.convention.numerator  # no centred supremum exceeds this
    needed = run.tally.margin(float(2 * most) / math.sqrt(int(problem.context.size)), delta)
    margin = short_decimal(sp.Rational(needed), 1, 3)
    interval = run.average + constant_bounds(margin) * Bounds(np.float64(-1), np.float64(1))
    # An interval below 0 has missed, as its confidence allows. Cutting it off would leave a single value.
    high = min(float(constant_bounds(most).high), float(interval.high if interval.high > 0 else margin))
    low = max(0.0, float(interval.low))
    reason, equation = _guarantee(problem, span, margin, run.tally.done == run.tally.planned)
    simulator.proof.equals(
        nt.within(*map(sp.Float, (min(max(run.best, low), high), low, high))),
        SAMPLED_POINTS,
        story + reason,
        checked=[say("on the whole support, the predictions lie in {}", nt.Span(span.low, span.high, "[]"))],
        assumed=simulator.assumed,
        equations=[equation],
    )
    confidence = 1 - from_python(delta)
    remark = say("This holds with probability at least {} over the draws.", nt.Decimal(confidence))
    return Solution(simulator.proof, simulator.givens, remarks=[remark], confidence=confidence)


def _guarantee(
    problem: ExpectedRademacher, span: Span, margin: sp.Expr, is_whole: bool
) -> tuple[Prose, Equation]:
    """Explain the margin, and return its equation. `is_whole` says that all planned draws were made."""
    c, delta, epsilon = sp.symbols("c delta epsilon")
    reason: Prose = ()
    if span.middle != 0:
        reason = say(
            " First take {} times the mean of the signs off each, which leaves the expectation alone.",
            span.middle,
        )
    reason += say(
        " Replacing one of the {} points and its signs moves the average by at most {}, where {}. By "
        "McDiarmid's inequality, the average is within {} of its expectation, except with probability {}.",
        nt.Product(SIZE, _DRAWS),
        nt.Over(c, nt.Product(SIZE, _DRAWS)),
        nt.Chain(c, "=", (span.high - span.low) * problem.convention.numerator),
        epsilon,
        nt.Chain(delta, "=", nt.Decimal(from_python(problem.effort.delta))),
    )
    if is_whole:
        return reason, margin_equation(margin, SIZE, _DRAWS)
    reason += say(" The margin is widened, by Ville's inequality, so that it holds wherever time runs out.")
    return reason, Equation(epsilon, nt.Decimal(margin))
