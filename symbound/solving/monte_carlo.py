"""The Monte Carlo driver: it draws in batches, keeps the time limit, and bounds the error of the mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Prose, say
from symbound.errors import UnsupportedError
from symbound.numerics import intervals as iv
from symbound.numerics.effort import Effort
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.progress import progress_bar


@dataclass(frozen=True)
class Tally:
    """Running statistics of the draws. Each is a number, or an array if several quantities were drawn."""

    total: Bounds  # rounded outward
    estimate: Any  # the plain mean of the lower ends
    deviations: Any  # the sum of their squared distances from that mean
    done: int
    planned: int

    @property
    def mean(self) -> Bounds:
        return self.total * iv.reciprocal(iv.exactly(float(self.done)))

    def best(self, is_tight: Any) -> Any:
        """The value to report: the midpoint of the mean if `is_tight`, and else its lower end.

        Where the enclosures are not tight, their upper ends are only bounds.
        """
        return np.where(is_tight, self.mean.low / 2 + self.mean.high / 2, self.mean.low)

    @property
    def standard_error(self) -> Any:
        """The standard error of the estimate, or NaN after a single draw."""
        return np.sqrt(self.deviations / (self.done - 1) / self.done) if self.done > 1 else np.nan

    def margin(self, spread: float, delta: float) -> float:
        """Bound the mean's distance from its expectation, with probability 1 - delta.

        See `planned_margin` for `spread`.
        """
        # By Ville's inequality the bound, made linear in the number of draws, holds wherever time runs out.
        return planned_margin(spread, delta, self.planned) * (self.planned / self.done + 1) / 2


def interruption(done: int, planned: int) -> Prose:
    """Return a clause that says that time ran out, or nothing if all planned draws were made."""
    return say(", before time ran out on the {} that were planned", planned) if done < planned else ()


def planned_margin(spread: float, delta: float, draws: int) -> float:
    """McDiarmid's margin for a mean over independent draws.

    If a draw is made of independent parts, and part i can move its value by at most c_i, the `spread` is
    sqrt(Σ c_i²). With one part, that is the width of the values, and this is Hoeffding's margin.
    """
    return spread * math.sqrt((math.log(2) - math.log(delta)) / (2 * draws)) * (1 + 1e-9)


@np.errstate(all="ignore")  # an overflow widens an interval to infinity, and callers refuse that
def monte_carlo(
    draw: Callable[[int], Bounds | Floats],
    planned: int,
    at_once: int,
    effort: Effort,
    title: str,
    least: int = 1,
) -> Tally:
    """Tally `planned` draws. draw(count) must return `count` independent values along its last axis.

    The run stops early if time is up and at least `least` are drawn. `title` is for the progress bar.
    """
    tally = Tally(iv.exactly(0.0), 0.0, 0.0, 0, planned)

    def must_stop() -> bool:
        return tally.done >= least and effort.deadline.has_passed

    with progress_bar(title, effort.progress) as report:
        while tally.done < planned and not must_stop():
            try:
                values = draw(min(at_once, planned - tally.done))
            except UnsupportedError:
                if must_stop():  # a search inside the draw ran out of time
                    break
                raise
            tally = _added(tally, values if isinstance(values, Bounds) else iv.exactly(values))
            report(tally.done / planned)
    return tally


def _added(tally: Tally, values: Bounds) -> Tally:
    """Add a batch to the tally.

    Squared deviations are taken about each batch's own mean and then pooled, so a large mean costs no digits.
    """
    count, mean = values.low.shape[-1], values.low.mean(axis=-1)
    done, shift = tally.done + count, mean - tally.estimate
    deviations = tally.deviations + count * (values.low.var(axis=-1) + shift**2 * (tally.done / done))
    estimate = tally.estimate + shift * (count / done)
    return Tally(tally.total + iv.total(values), estimate, deviations, done, tally.planned)


def opening(effort: Effort, done: int, planned: int, things: str, count: sp.Symbol) -> Prose:
    """Return the first words of a simulation step. The caller finishes the sentence."""
    lead = "No exact rule is within reach. " if effort.method == "auto" else ""
    drawn = nt.Chain(count, "=", done)
    return say("{}Draw {} {} seed {}", lead, drawn, things, str(effort.seed)) + interruption(done, planned)


def margin_equation(margin: sp.Expr, *counts: sp.Expr) -> Equation:
    """Return the equation ε = c sqrt(log(2/δ)/(2N)) ≤ margin, where N is the product of the counts."""
    c, delta, epsilon = sp.symbols("c delta epsilon")
    bound = nt.Product(c, nt.Root(nt.Over(st.Log(nt.Over(2, delta)), nt.Product(2, *counts))))
    return Equation(epsilon, nt.Chain(bound, "≤", nt.Decimal(margin)))
