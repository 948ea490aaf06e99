"""Where the choices of a search come from, and how numbers are favoured among them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Protocol, TypeVar

import sympy as sp

_Option = TypeVar("_Option")
Palette = Callable[[Sequence[sp.Expr]], Sequence[sp.Expr]]


class Pick(Protocol):
    def __call__(self, options: Sequence[_Option], /) -> _Option: ...


class Done(BaseException):
    """Ends a run. It is not an Exception, which Hypothesis would replay and report."""


def with_choices(attempt: Callable[[Pick], None], draws: int, seed: int) -> None:
    """Calls `attempt` until it raises Done, the draws are used up, or no new choices are left."""
    import hypothesis
    from hypothesis import strategies as st

    # Only coins are tossed. For integers, Hypothesis mixes in the constants of whatever modules are loaded,
    # so that one seed would give different cases, and it writes them to a folder.
    coin = st.booleans()
    failures: list[BaseException] = []

    @st.composite
    def attempts(draw: st.DrawFn) -> None:
        history = Random(seed).getrandbits(64)

        def pick(options: Sequence[Any]) -> Any:
            nonlocal history
            tossed = sum(draw(coin) << place for place in range((len(options) - 1).bit_length()))
            # Hypothesis often changes one coin of its last case. Turning each list by the choices so far
            # makes that a new case, and not nearly the same one.
            turn, history = history >> 32, ((history + tossed) * 6364136223846793005 + 1) % 2**64
            return options[(tossed + turn) % len(options)]

        try:
            attempt(pick)
        except (Done, hypothesis.errors.StopTest):
            raise
        except BaseException as error:  # a timeout and Ctrl-C too
            failures.append(error)
            raise Done from error

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(attempts())
    def run(_: None) -> None:
        """The work is done while drawing, since what may be drawn next depends on it."""

    try:
        with suppress(Done):
            run()
    except hypothesis.errors.Flaky:  # how it sees an attempt that was broken off before its last choice
        if not failures:
            raise
    if failures:
        raise failures[0]


def extremes(values: Sequence[sp.Expr]) -> Sequence[sp.Expr]:
    """Bounds are tight, and so are most easily broken, at the ends of a range."""
    return list(dict.fromkeys([min(values, key=nearly), max(values, key=nearly)]))


def nearly(value: sp.Expr) -> float:
    """For sorting only."""
    return float(value.p / value.q if value.is_Rational and abs(value.p) < 10**300 else value)


def pick_palette(pick: Pick) -> Palette:
    """A way to narrow a list of values that has the plainest first."""
    style = pick(("plain", "plain", "short", "all", "all", "extremes", "close", "close"))
    place = pick(range(8)) / 7 if style == "close" else 0

    def narrowed(values: Sequence[sp.Expr]) -> Sequence[sp.Expr]:
        if style == "close":
            first = round(place * max(0, len(values) - 4))
            return sorted(values, key=nearly)[first : first + 4]
        return extremes(values) if style == "extremes" else values[: {"plain": 3, "short": 8}.get(style)]

    return narrowed
