"""A result as something to be graded against, and the same problem asked again with a change."""

from functools import cached_property
from typing import Any

from flint import fmpq

from symbound.checking.grading.assumptions import Assumptions
from symbound.checking.grading.comparing import Target
from symbound.checking.grading.terms import Term, apply, of_sympy, of_text
from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.numerics.deadline import Deadline
from symbound.questions.table import ask

_COUNTING = ("vc", "growth", "labelings", "sample-size")
# These ask for the quantity itself, and fall back on a bound.
_EXACT = ("vc", "growth", "labelings", "rademacher", "expected-rademacher", "sup")
_ROUNDING = fmpq(1, 10**5)


def target_of(result: Result) -> Target:
    """An enclosure's ends, and otherwise the value, which for a bound is the bound."""
    if result.kind == "enclosure":
        return Target(of_sympy(result.lower), of_sympy(result.upper))
    value = of_sympy(result.value)
    if result.kind != "exact" and any(_is_long_decimal(term) for term in value.walk()):
        # A limit that was found by bisection and rounded outward.
        return Target(apply("mul", 1 - _ROUNDING, value), apply("mul", 1 + _ROUNDING, value))
    return Target.exactly(value)


def _is_long_decimal(term: Term) -> bool:
    return term.operation == "number" and term.data.q > 10**6 and 10**60 % term.data.q == 0


class Problem:
    def __init__(self, result: Result) -> None:
        self.result, self.data = result, result.problem
        self.ask = self.data.get("ask")

    @cached_property
    def assumptions(self) -> Assumptions:
        return Assumptions.of(self.result, self.data)

    @cached_property
    def target(self) -> Target:
        return target_of(self.result)

    @property
    def is_least_count(self) -> bool:
        counts = self.data.get("integer", self.data.get("unknown") == "n")
        return self.ask == "sample-size" or (self.ask == "invert" and counts)

    @property
    def is_whole(self) -> bool:
        value = self.result.value  # a bound on a count need not be whole
        is_fractional = self.result.kind.endswith("bound") and value.is_number and not value.is_Integer
        return (self.ask in _COUNTING and not is_fractional) or self.is_least_count

    @property
    def is_only_bounded(self) -> bool:
        return self.ask in _EXACT and self.result.kind.endswith("bound")

    @property
    def relations(self) -> set[str]:
        """Those that may stand between the quantity's name and the answer."""
        if self.is_least_count or self.result.kind == "lower_bound":
            return {"=", "≥"}
        if self.result.kind == "upper_bound":
            return {"=", "≤", "<"}
        remarks = self.result.derivation.remarks[:1] if self.ask == "invert" else ()
        marks = [part.args[1].name for words in remarks for part in words if isinstance(part, nt.Chain)]
        return {"=", *marks[:1]}

    @cached_property
    def size(self) -> Term:
        """The n of a complexity, as its statement gives it."""
        data = self.data
        if "n" in data or "points" in data:
            return of_text(len(data["points"]) if "points" in data else data["n"])
        declared = data["class"]
        while isinstance(declared, dict) and "predictions" not in declared:
            parts = [part for key in ("sum", "union", "scale", "hull") for part in declared.get(key, ())]
            declared = parts[0]["class"] if parts else None
        return of_text(len(declared["predictions"][0]) if isinstance(declared, dict) else "n")

    def again(self, deadline: Deadline, *without: str, **changes: Any) -> Result:
        data = {key: value for key, value in (self.data | changes).items() if key not in without}
        if "timeout" in data:
            data["timeout"] = max(min(deadline.left / 2, data["timeout"]), 0.01)
        return ask(data | ({"progress": False} if data["ask"] == "rademacher" else {}))
