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
    """Something to be found. A subclass holds what is particular to it, and the context holds the rest.

    Its methods are all those that are defined for it in the package where it is defined itself.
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
        """Those that will do, in the order in which they are tried."""
        return self.effort.guarantees

    def budget(self, guarantee: Guarantee) -> int:
        """The most operations that one plan may take."""
        return limits.OPERATIONS

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> SymboundError:
        """What to say if no method succeeds. The obstacles are what the methods raised, in order."""
        return obstacles[0] if obstacles else UnsupportedError("No method applies to this problem.")


@dataclass(frozen=True)
class Plan(Generic[Answer]):
    """A computation with its cost. `run` gives None if it finds on the way that it cannot finish."""

    operations: int
    run: Callable[[], Answer | None]


@dataclass(frozen=True)
class Method:
    goal: type[Goal[Any]]
    gives: Guarantee
    rank: int
    plans: Callable[[Any], Iterable[Plan[Any]]]


def method(goal: type[G], gives: Guarantee, rank: int) -> Callable[[Callable[[G], Any]], Method]:
    """Offer a function as a way to reach the goal. Of those with one guarantee, the lowest rank goes first.

    It returns the answer, or None if it does not apply. If it applies but cannot finish, it raises
    UnsupportedError. The next method is then tried if the goal `falls_back` and the error is not `is_final`.
    """
    return lambda find: Method(goal, gives, rank, lambda problem: [Plan(0, lambda: find(problem))])


def costed_method(
    goal: type[G], gives: Guarantee, rank: int
) -> Callable[[Callable[[G], Iterable[Plan[Any]]]], Method]:
    """Offer a function that yields plans. Among the methods of one rank, the cheapest plan goes first."""
    return lambda plans: Method(goal, gives, rank, plans)


def methods_for(goal: type[Goal[Any]]) -> tuple[Method, ...]:
    found = (each for each in definitions(goal.__module__.rpartition(".")[0], Method) if each.goal is goal)
    return tuple(sorted(found, key=lambda each: each.rank))


def attempt(goal: Goal[Answer], obstacles: list[UnsupportedError] | None = None) -> Answer | None:
    """The answer of the first method that succeeds, or None if none applies.

    A method that raises ends the search, unless there is a list of `obstacles` for its error to join.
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
    """The answer of the first method that succeeds, or else the goal's refusal."""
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
