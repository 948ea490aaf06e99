"""The planner. Methods offer themselves for a goal, and the best guarantee that is affordable wins.

It goes by ranks and by operation counts, and never by the clock, so an answer does not depend on the machine.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, Generic, TypeVar

from symbound import limits
from symbound.discovery import definitions
from symbound.errors import SymboundError, UnsupportedError
from symbound.model.setting import Setting
from symbound.numerics.effort import Effort, Guarantee
from symbound.numerics.facts import Facts
from symbound.solving.context import Context

Answer = TypeVar("Answer")
G = TypeVar("G", bound="Goal[Any]")


class Goal(Generic[Answer]):
    """Something to be found. A subclass holds what is particular to the goal, and the context the rest.

    A goal's methods are all those defined for it in the package that defines the goal.
    """

    context: Context
    falls_back: ClassVar[bool] = True  # whether `solve` tries the next method after one has raised

    @property
    def setting(self) -> Setting:
        return self.context.setting

    @property
    def facts(self) -> Facts:
        return self.context.facts

    @property
    def effort(self) -> Effort:
        return self.context.effort

    @property
    def guarantees(self) -> Sequence[Guarantee]:
        """The acceptable guarantees, in the order in which they are tried."""
        return self.effort.guarantees

    def budget(self, guarantee: Guarantee) -> int:
        """The most operations that one plan may take."""
        return limits.OPERATIONS

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> SymboundError:
        """Return the error to raise if no method succeeds. `obstacles` are the methods' errors, in order."""
        return obstacles[0] if obstacles else UnsupportedError("No method applies to this problem.")


@dataclass(frozen=True)
class Plan(Generic[Answer]):
    """A computation with its cost. `run` gives None if it finds on the way that it cannot finish."""

    operations: int
    run: Callable[[], Answer | None]


@dataclass(frozen=True)
class Method:
    """One way to reach a goal: the guarantee that it gives, its rank, and a function that lists its plans."""

    goal: type[Goal[Any]]
    gives: Guarantee
    rank: int
    plans: Callable[[Any], Iterable[Plan[Any]]]


def method(goal: type[G], gives: Guarantee, rank: int) -> Callable[[Callable[[G], Any]], Method]:
    """Register a function as a method for the goal. Among equal guarantees, the lowest rank goes first.

    The function returns the answer, or None if it does not apply. If it applies but cannot finish, it raises
    UnsupportedError. The next method is then tried if the goal `falls_back` and the error is not `is_final`.
    """
    return lambda find: Method(goal, gives, rank, lambda problem: [Plan(0, lambda: find(problem))])


def costed_method(
    goal: type[G], gives: Guarantee, rank: int
) -> Callable[[Callable[[G], Iterable[Plan[Any]]]], Method]:
    """Register a function that yields plans. Among the methods of one rank, the cheapest plan goes first."""
    return lambda plans: Method(goal, gives, rank, plans)


def methods_for(goal: type[Goal[Any]]) -> tuple[Method, ...]:
    found = (each for each in definitions(goal.__module__.rpartition(".")[0], Method) if each.goal is goal)
    return tuple(sorted(found, key=lambda each: each.rank))


def attempt(goal: Goal[Answer], obstacles: list[UnsupportedError] | None = None) -> Answer | None:
    """Return the answer of the first method that succeeds, or None if none applies.

    An UnsupportedError ends the search, unless `obstacles` is given to collect it and it is not `is_final`.
    """
    methods = methods_for(type(goal))
    for guarantee in goal.guarantees:
        offered = (each for each in methods if each.gives is guarantee)
        for _, rivals in groupby(offered, key=lambda each: each.rank):
            try:
                plans = [plan for rival in rivals for plan in rival.plans(goal)]
                if (answer := cheapest(plans, goal.budget(guarantee))) is not None:
                    return answer  # type: ignore[no-any-return]
            except UnsupportedError as error:
                if error.is_final or obstacles is None:
                    raise
                obstacles.append(error)
    return None


def solve(goal: Goal[Answer]) -> Answer:
    """Return the answer of the first method that succeeds, or else raise the goal's refusal."""
    obstacles: list[UnsupportedError] = []
    if (answer := attempt(goal, obstacles if goal.falls_back else None)) is None:
        raise goal.refusal(obstacles)
    return answer


def cheapest(plans: Iterable[Plan[Answer]], budget: int) -> Answer | None:
    """The answer of the cheapest plan that is affordable and finishes."""
    for plan in sorted(plans, key=lambda plan: plan.operations):
        if plan.operations <= budget and (answer := plan.run()) is not None:
            return answer
    return None
