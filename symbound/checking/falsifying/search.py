"""The search: Hypothesis makes the choices, for one sample size after another."""

from collections import Counter
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from symbound.checking.falsifying.arithmetic import NoVerdict, Unanswered, Undefined
from symbound.checking.falsifying.bench import Bench, Case, OutOfTime
from symbound.checking.falsifying.choices import Done, Pick, with_choices
from symbound.checking.falsifying.constants import Unmet
from symbound.checking.falsifying.drawing import Drawer
from symbound.checking.falsifying.judging import failing_link, is_admissible
from symbound.checking.falsifying.shrinking import shrink
from symbound.checking.falsifying.trial import Trial
from symbound.numerics.deadline import Deadline

_SIZES = 6  # how many values of n are tried, unless the caller says how far to go
_DRAWS_PER_TRIAL = 4
_LEAST_DRAWS = 60


@dataclass
class Search:
    """`counts` tells the different cases apart: held, refuted, undecided, unanswered, undefined, rejected."""

    bench: Bench
    counts: Counter[str] = field(default_factory=Counter)
    causes: dict[str, str] = field(default_factory=dict)  # the first of each outcome
    sizes: list[int] = field(default_factory=list)  # at which the premises were met
    found: Trial | None = None
    timed_out: bool = False
    _seen: set[Hashable] = field(default_factory=set)

    @property
    def trials(self) -> int:
        return self.counts.total() - self.counts["rejected"]

    @property
    def undecided(self) -> int:
        return self.counts["undecided"] + self.counts["unanswered"]

    def run(self, trials: int, seed: int, most: int | None) -> None:
        from hypothesis import currently_in_test_context

        try:
            if currently_in_test_context():
                self._run_aside(trials, seed, most)
            else:
                self._run(trials, seed, most)
        except OutOfTime:
            self.timed_out = True

    def _run_aside(self, trials: int, seed: int, most: int | None) -> None:
        """Hypothesis refuses to run inside one of its own tests, but not in another thread."""
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(self._run, trials, seed, most).result()
            except KeyboardInterrupt:
                self.bench.deadline = Deadline(0)
                raise

    def _run(self, trials: int, seed: int, most: int | None) -> None:
        drawer = Drawer(self.bench)
        sizes = drawer.unknowns.sizes(most)
        wanted = _SIZES if most is None and self.bench.claim.has_rows else len(sizes)
        for index, size in enumerate(sizes):
            stages = min(wanted - len(self.sizes), len(sizes) - index)
            if self.found or stages <= 0 or self.trials >= trials:
                break
            before = self.trials
            share = -(-(trials - before) // stages)
            attempt = partial(self._attempt, drawer, size, before + share)
            with_choices(attempt, max(_LEAST_DRAWS, _DRAWS_PER_TRIAL * share), seed + index * 2**64)
            if self.trials > before:
                self.sizes.append(size)
        if self.found:
            shrink(self.found.case, drawer, self._refutes)

    def _attempt(self, drawer: Drawer, size: int, goal: int, pick: Pick) -> None:
        self.bench.check_time()
        try:
            case = drawer.draw(size, pick)
            if case.key in self._seen:
                return
            self._seen.add(case.key)
            trial = Trial(self.bench, case)
            if not is_admissible(trial):
                raise Unmet
        except (Unmet, NoVerdict) as error:
            self._count("rejected", str(error))
            return
        try:
            self.found = trial if failing_link(trial) else None
            self._count("refuted" if self.found else "held")
        except NoVerdict as error:
            kinds = {Undefined: "undefined", Unanswered: "unanswered"}
            self._count(kinds.get(type(error), "undecided"), str(error))
        if self.found or self.trials >= goal:
            raise Done

    def _count(self, outcome: str, cause: str = "") -> None:
        self.counts[outcome] += 1
        self.causes[outcome] = self.causes.get(outcome) or cause

    def _refutes(self, case: Case) -> bool:
        """Keeps a case that does."""
        self.bench.check_time()
        trial = Trial(self.bench, case)
        with suppress(NoVerdict):
            if is_admissible(trial) and failing_link(trial):
                self.found = trial
                return True
        return False
