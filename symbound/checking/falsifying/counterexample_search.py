"""Search for a counterexample with `hypothesis.find`, for one sample size after another."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample, StopTest, Unsatisfiable

from symbound import limits
from symbound.checking.falsifying.calculator import NoVerdict
from symbound.checking.falsifying.case_strategy import Cases
from symbound.checking.falsifying.large_samples import LargeSamples, has_known_quantities
from symbound.checking.falsifying.refutation import judge
from symbound.checking.falsifying.search_state import Case, OutOfTime, SearchState
from symbound.checking.falsifying.trial import Trial
from symbound.checking.falsifying.unknowns import PremisesUnmet, Unknowns
from symbound.errors import TooLargeError, Words
from symbound.numerics.deadline import Deadline

_SIZES = 6  # how many values of n are tried, unless the caller says how far to go
_DRAWS_PER_TRIAL = 4
_LEAST_DRAWS = 60
_SHRUNK_NUMBERS = 100  # with more, shrinking takes long and Hypothesis does not stop for the deadline
_PARTS = 16  # draws of a point that a counterexample might do without
_PLAINEST = (3, 7)  # how many numbers the first rounds use: without premises, 0 and ±1, then ±2 and ±1/2 too
_PLAIN_SHARE = 0.25  # of the trials, for each of those rounds

_Drawn = TypeVar("_Drawn")


class _Stop(BaseException):
    """Ends a search. It is not an Exception, which Hypothesis would replay and report."""


@dataclass
class Search:
    """One search, and what it has found.

    `counts` has the number of different cases with each outcome: held, refuted, undecided, unanswered,
    undefined or rejected.
    """

    state: SearchState
    counts: Counter[str] = field(default_factory=Counter)
    causes: dict[str, Words] = field(default_factory=dict)  # the first reason given for each outcome
    sizes: list[int] = field(default_factory=list)  # the sample sizes that had a trial
    found: Trial | None = None
    timed_out: bool = False
    largest: int = 0  # the largest n at which known families were tried
    _refuting: dict[Hashable, Trial | None] = field(default_factory=dict)  # for each case seen
    _shrinks: int = 0  # cases tried since the first counterexample

    @property
    def trials(self) -> int:
        return self.counts.total() - self.counts["rejected"]

    @property
    def undecided(self) -> int:
        return self.counts["undecided"] + self.counts["unanswered"]

    def run(self, trials: int, seed: int, most: int | None) -> None:
        """Try up to `trials` cases, on sample sizes up to `most`, and shrink the first counterexample."""
        try:
            if hypothesis.currently_in_test_context():
                self._run_aside(trials, seed, most)
            else:
                self._run(trials, seed, most)
        except OutOfTime:
            self.timed_out = True

    def _run_aside(self, trials: int, seed: int, most: int | None) -> None:
        """Run in another thread, since Hypothesis refuses to start inside one of its own tests."""
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(self._run, trials, seed, most).result()
            except KeyboardInterrupt:
                self.state.deadline = Deadline(0)
                raise

    def _run(self, trials: int, seed: int, most: int | None) -> None:
        unknowns = Unknowns(self.state)
        try:
            sizes = unknowns.sizes(most)
        except TooLargeError:  # for listed classes
            self._try_families(unknowns, most)
            if not self.found:
                raise
            return
        wanted = _SIZES if most is None and self.state.claim.has_rows else len(sizes)
        for index, size in enumerate(sizes):
            stages = min(wanted - len(self.sizes), len(sizes) - index)
            if self.found or stages <= 0 or self.trials >= trials:
                break
            before = self.trials
            self._try_size(unknowns, size, math.ceil((trials - before) / stages), Random(f"{seed} {size}"))
            if self.trials > before:
                self.sizes.append(size)
        if not self.state.claim.bindings.size:
            self._drop_points(unknowns, Random(seed))
        if not self.found:
            self._try_families(unknowns, most)

    def _try_families(self, unknowns: Unknowns, most: int | None) -> None:
        if not has_known_quantities(self.state.claim):
            return
        large = LargeSamples(unknowns)
        try:
            large.run(most)
        finally:  # time may run out while the size is being lowered
            self.found, self.largest = large.found, large.largest
            self.counts["refuted"] += bool(large.found)

    def _try_size(self, unknowns: Unknowns, size: int, trials: int, random: Random) -> None:
        """Try plain numbers first, since a value drawn from a shortlist can shrink only within that list."""

        def find(plainest: int | None, goal: int, draws: int) -> None:
            attempt = partial(self._refutation, Cases(unknowns, size, plainest).draw, goal)
            self.found = find_smallest(attempt, draws, random) or self.found

        goal, share = self.trials + trials, int(trials * _PLAIN_SHARE)
        for plainest in _PLAINEST if share else ():
            find(plainest, self.trials + share, 2 * share)
            if self.found:
                return
        find(None, goal, max(_LEAST_DRAWS, _DRAWS_PER_TRIAL * trials))
        if self.found:  # plain numbers may only have been unlucky
            find(_PLAINEST[-1], goal, _LEAST_DRAWS)

    def _drop_points(self, unknowns: Unknowns, random: Random) -> None:
        """Search the counterexample for one with fewer points, again and again.

        Hypothesis shrinks by deleting consecutive draws, but a point has a draw in every row of every class.
        """
        while self.found:
            case = self.found.case
            # For a distribution, the same size stands for one point less in the support.
            for size in [case.size - 1] * (case.size > 1) + [case.size] * (len(case.masses) > 1):
                if self.found.case is case:
                    parts = partial(Cases(unknowns, size, None).draw_part, case)
                    find_smallest(partial(self._refutation, parts, 0), _PARTS, random)
            if self.found.case is case:
                return

    def _refutation(self, draw_case: Callable[[st.DrawFn], Case], goal: int, draw: st.DrawFn) -> Trial | None:
        """Draw a case, and return it if it refutes the claim. Stops once there have been `goal` trials."""
        self.state.check_time()
        is_spent = self._shrinks >= limits.CLAIM_SHRINKS if self.found else self.trials >= goal
        if is_spent:
            raise _Stop
        try:
            case = draw_case(draw)
        except (PremisesUnmet, NoVerdict) as error:
            self._count("rejected", error.args)
            return None
        if (key := case.key) not in self._refuting:
            self._refuting[key], outcome, cause = judge(Trial(self.state, case))
            self._count(outcome, cause)
        if (trial := self._refuting[key]) is None:
            return None
        self.found = trial  # the answer, should the shrinking be cut short
        if _drawn_numbers(trial) > _SHRUNK_NUMBERS:
            raise _Stop
        return trial

    def _count(self, outcome: str, cause: Words) -> None:
        if self.found:
            self._shrinks += 1
        else:
            self.counts[outcome] += 1
            self.causes[outcome] = self.causes.get(outcome) or cause


def _drawn_numbers(trial: Trial) -> int:
    """Count the coordinates, labels and predictions of a case that the caller did not give."""
    case, sample = trial.case, trial.claim.bindings.sample
    rows = [row for members in case.classes.values() for row in members]
    rows += [] if sample and sample.size else case.points
    rows += [] if sample and sample._labels else [case.labels]
    rows += case.functions.values()
    return sum(map(len, rows))


def find_smallest(attempt: Callable[[st.DrawFn], _Drawn | None], draws: int, random: Random) -> _Drawn | None:
    """Return the smallest value other than None that `attempt` draws, or None if there is none or it stops.

    An error in `attempt`, a timeout or Ctrl-C ends the search at once and is raised unchanged.
    """
    errors: list[BaseException] = []

    @st.composite
    def attempts(draw: st.DrawFn) -> _Drawn | None:
        try:
            return attempt(draw)
        except StopTest:  # Hypothesis has abandoned this draw
            raise
        except BaseException as error:
            errors.append(error)
            raise _Stop from error

    def is_found(drawn: _Drawn | None) -> bool:
        return drawn is not None

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=draws,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    try:
        with suppress(_Stop, NoSuchExample, Unsatisfiable):
            return hypothesis.find(attempts(), is_found, settings=settings, random=random)
    except Flaky:  # how Hypothesis sees an attempt that was broken off before its last draw
        if not errors:
            raise
    if errors and not isinstance(errors[0], _Stop):
        raise errors[0]
    return None
