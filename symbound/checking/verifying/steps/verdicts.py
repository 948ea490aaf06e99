"""Verdicts, and how those from several instances combine into the verdict on a claim."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from symbound.checking.printed import counted
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Array, Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope
from symbound.checking.verifying.verification_report import BROKE_DOWN, STATUSES, Status
from symbound.errors import SymboundError

# What notation of a form that nobody foresaw makes the evaluator raise.
UNFORESEEN = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
    SymboundError,
)
BY_SIMULATION = "by simulation"
BY_EVALUATION = "evaluation from the definitions"
BY_SEARCH = "by a search"
TOO_ROUGH = "a search or a simulation was too rough to tell"


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str

    @property
    def has_passed(self) -> bool:
        return self.status in ("proved", "tested")

    def because(self, reason: str) -> "Verdict":
        """Replace the reason, if the verdict is a pass."""
        return replace(self, reason=reason) if self.has_passed else self

    def as_tested(self, reason: str | None = None) -> "Verdict":
        """Weaken a pass to "tested", optionally with another reason."""
        return Verdict("tested", reason or self.reason) if self.has_passed else self


def attempt(check: Callable[[], Verdict]) -> Verdict:
    """Run a check, turning `Wrong` and `Unknown` into verdicts.

    Any other exception ends the whole check, so that no other instance can pass in this one's place.
    """
    try:
        return check()
    except Wrong as fault:
        return Verdict("failed", str(fault))
    except Unknown as gap:
        return Verdict("not checked", str(gap))


def guarded(check: Callable[[], Verdict]) -> Verdict:
    """Like `attempt`, but unforeseen errors give "not checked" too. It wraps a whole report entry."""
    try:
        return attempt(check)
    except UNFORESEEN as error:
        return Verdict("not checked", f"{BROKE_DOWN} with {type(error).__name__}")


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the worst of the verdicts on the parts of one claim."""
    return max(verdicts, key=lambda verdict: STATUSES.index(verdict.status))


def across_instances(scopes: list[Scope], check: Callable[[Scope], Verdict]) -> Verdict:
    """Run a check in each instance. One that fails decides, and one that cannot be evaluated is skipped.

    The extreme instance, with one point and very small or large constants, can refute a claim but has no
    other say: much is true of one point that is false of more, and extreme constants defeat a search.
    """
    verdicts, none = [], Verdict("not checked", "no admissible instance of the problem was found")
    for scope in scopes:
        if (verdict := attempt(partial(check, scope))).status == "failed":
            return replace(verdict, reason=verdict.reason + instance_text(scope.world))
        verdicts.append(verdict)
    ordinary = [each for each, scope in zip(verdicts, scopes) if not scope.world.is_extreme] or verdicts
    if rough := [each for each in ordinary if each.reason.startswith(TOO_ROUGH)]:
        return rough[0]
    if not any(each.has_passed for each in ordinary):
        return ordinary[-1] if ordinary else none
    passed = [each for each in verdicts if each.has_passed]
    if not scopes[0].world.is_example:
        return passed[0]
    return Verdict(
        "tested", f"{weakest(passed).reason}, in {counted(len(passed), 'instance')} of the problem"
    )


def instance_text(world: ProblemInstance) -> str:
    """Name the values of the symbols, to follow a reason."""
    values = {
        name: value for name, value in world.values.items() if name not in ("d", "d'") or world.dimension > 1
    }
    shown = [f"{name} = {text_of(value)}" for name, value in values.items() if name != "d'"][:8]
    return f" (at {', '.join(shown)})" if world.is_example and shown else ""


def text_of(values: Array) -> str:
    if values.size == 1 and ar.is_exact(values) and values.item().height_bits() < 40:
        return str(values.item())
    rough = ar.floats(values).reshape(-1, values.shape[-1]).mean(axis=0)
    return ", ".join(f"{value:.10g}" for value in rough[:6]).replace("inf", "∞")
