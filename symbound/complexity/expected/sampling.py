"""Monte Carlo over samples and signs together: a confidence interval if the class is bounded."""

import math

import numpy as np
import sympy as sp

from symbound.complexity.chains.structure import prediction_span
from symbound.complexity.expected.draws import Simulator
from symbound.complexity.expected.problem import Problem, Solution
from symbound.complexity.expected.simulators import simulator_for
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Equation, Lemma, Prose, say
from symbound.errors import UndecidedError, UnsupportedError
from symbound.language.numbers import from_python
from symbound.model.setting import SIZE
from symbound.model.spans import Span
from symbound.numerics import intervals as iv
from symbound.numerics.evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.progress import progress_bar
from symbound.numerics.rounding import short_decimal

SAMPLED_POINTS = Lemma(
    "sampled-points",
    "Simulate",
    "If all predictions lie in an interval of width c, replacing one point and its sign moves the centred "
    "supremum of (1/n) Σ σ_i f(x_i) by at most c/n. By McDiarmid's inequality, its mean over m independent "
    "samples is within c sqrt(log(2/δ)/(2nm)) of R_n with probability at least 1 - δ.",
    ("the interval holds the predictions on the whole support", "m is fixed beforehand"),
)
SIMULATED_MEAN = Lemma(
    "simulated-mean",
    "Simulate",
    "The mean of the supremum over random samples and signs estimates R_n, and guarantees nothing.",
)


def by_sampling(problem: Problem, draws: int | None) -> Solution:
    size, effort = problem.count, problem.effort
    assert size is not None
    simulator = simulator_for(problem, size)
    span = simulator.span or _span(problem)
    if not span.is_bounded and problem.on_any_sample and problem.on_any_sample.escapes:
        raise UndecidedError(
            "The class is unbounded on some samples, and whether those can occur could not be decided. If "
            "they can, the complexity is infinite. Bound the parameters."
        )
    planned = draws or simulator.draws
    # Taking centre·Σ σ_i off each supremum leaves its mean alone, and makes a point's influence small.
    centre = float(span.middle) if span.is_bounded else 0.0
    total, deviation, is_tight, done = _simulated(problem, simulator, planned, centre)
    average = total * constant_bounds(nt.plain(problem.factor) / done)
    if not np.isfinite(average.low) or (is_tight and not np.isfinite(average.high)):
        raise UnsupportedError("The suprema pass the range of floats. Rescale the class or the distribution.")
    best = max(0.0, float(average.low / 2 + average.high / 2 if is_tight else average.low))
    story = say(
        "{}Draw {} samples with their signs, using seed {}{}, and average the suprema. {}",
        "No exact rule is within reach. " * (effort.method == "auto"),
        nt.Chain(sp.Symbol("m"), "=", done),
        str(effort.seed),
        say(", before time ran out on the {} that were planned", planned) if done < planned else "",
        simulator.method,
    )
    if not span.is_bounded:
        error = deviation * float(nt.plain(problem.factor)) / math.sqrt(done)
        if math.isfinite(error):
            story += say(" Its standard error is about {}.", nt.Decimal(from_python(float(f"{error:.1g}"))))
        story += say(
            " No bound is known on the predictions over the support, so there is no confidence interval, and "
            "no theorem may use this number."
        )
        rounded = float(f"{best:.3g}")
        estimate = nt.Shown(nt.Decimal(from_python(rounded)), sp.Float(rounded))
        simulator.proof.advance("≈", estimate, SIMULATED_MEAN, story, assumed=simulator.assumed)
        return Solution(simulator.proof, simulator.givens)
    width = 2 * max(abs(end - sp.Rational(centre)) for end in _rounded(span)) * problem.convention.numerator
    # By Ville's inequality the bound, made linear in the number of draws, holds wherever time runs out.
    stretch = (planned / done + 1) / 2
    margin = float(width) * math.sqrt((math.log(2) - math.log(effort.delta)) / (2 * size * planned)) * stretch
    shown = short_decimal(sp.Rational(margin * (1 + 1e-9)), 1, 3)
    interval = average + constant_bounds(shown) * Bounds(np.float64(-1), np.float64(1))
    most = float(constant_bounds(width / 2).high)
    low, high = max(0.0, float(interval.low)), min(most, float(interval.high))
    low = min(low, high)
    value = nt.within(*map(sp.Float, (min(max(best, low), high), low, high))) if high else sp.S.Zero
    reason, equations = _guarantee(problem, span, shown, done == planned)
    checked = [say("on the whole support, the predictions lie in {}", nt.Span(span.low, span.high, "[]"))]
    simulator.proof.equals(
        value, SAMPLED_POINTS, story + reason, checked=checked, assumed=simulator.assumed, equations=equations
    )
    confidence = 1 - from_python(effort.delta) if high else sp.S.One
    remark = say("This holds with probability at least {} over the draws.", nt.Decimal(confidence))
    return Solution(simulator.proof, simulator.givens, remarks=[remark] * bool(high), confidence=confidence)


def _span(problem: Problem) -> Span:
    """An absolute value counts the negatives of the predictions too."""
    try:
        span = prediction_span(problem.hypotheses, problem.support)
    except UnsupportedError:
        return Span()
    span = Span(*(end.xreplace({SIZE: problem.size}) for end in (span.low, span.high)))
    if not span.is_bounded:
        return Span()
    return Span.around_zero(span.size(problem.facts)) if problem.convention.is_absolute else span


def _rounded(span: Span) -> tuple[sp.Expr, sp.Expr]:
    return sp.Rational(float(constant_bounds(span.low).low)), sp.Rational(
        float(constant_bounds(span.high).high)
    )


@np.errstate(all="ignore")
def _simulated(
    problem: Problem, simulator: Simulator, planned: int, centre: float
) -> tuple[Bounds, float, bool, int]:
    """The total of the centred suprema, their deviation, whether they are tight, and their number."""
    effort, rng = problem.effort, np.random.default_rng(problem.effort.seed)
    total, squares, is_tight, done = iv.exactly(0.0), 0.0, True, 0
    with progress_bar("Samples", effort.progress) as report:
        while done < planned and not (done and effort.deadline.has_passed):
            try:
                drawn = simulator.draw(rng, count := min(simulator.at_once, planned - done))
            except UnsupportedError:
                if done and effort.deadline.has_passed:
                    break
                raise
            centred = drawn.suprema - iv.exactly(drawn.totals) * iv.exactly(centre)
            total, squares = total + iv.total(centred), squares + np.sum(np.square(centred.low))
            is_tight, done = is_tight and drawn.is_tight, done + count
            report(done / planned)
    variance = np.maximum(squares - np.square(total.low) / done, 0.0) / (done - 1) if done > 1 else np.nan
    return total, float(np.sqrt(variance)), is_tight, done


def _guarantee(problem: Problem, span: Span, margin: sp.Expr, is_whole: bool) -> tuple[Prose, list[Equation]]:
    c, m, delta, epsilon = sp.symbols("c m delta epsilon")
    reason = say(
        " First take {} times the mean of the signs off each, which leaves the expectation alone.",
        span.middle * problem.convention.numerator,
    ) * (span.middle != 0)
    reason += say(
        " Replacing one of the {} points and its signs moves the average by at most {}, where {}. By "
        "McDiarmid's inequality, the average is within {} of its expectation, except with probability {}.",
        nt.Product(SIZE, m),
        nt.Over(c, nt.Product(SIZE, m)),
        nt.Chain(c, "=", (span.high - span.low) * problem.convention.numerator),
        epsilon,
        nt.Chain(delta, "=", nt.Decimal(from_python(problem.effort.delta))),
    )
    if not is_whole:
        reason += say(
            " The margin is widened, by Ville's inequality, so that it holds wherever time runs out."
        )
        return reason, [Equation(epsilon, nt.Decimal(margin))]
    formula = nt.Product(c, nt.Root(nt.Over(st.Log(nt.Over(2, delta)), nt.Product(2, SIZE, m))))
    return reason, [Equation(epsilon, nt.Chain(formula, "≤", nt.Decimal(margin)))]
