"""Formulas as inert trees. sympy computes as it builds, so it must never see a student's 9^9^9."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from flint import fmpq


class Term(NamedTuple):
    """An operation on `parts`. A comparison has one part, which it compares with 0.

    operation      data                                 parts
    number         its value                            none
    decimal        its value, and half its last place   none
    constant       a sympy constant                     none
    name, entry    the name                             none; the indices
    sum, peak      the index                            the term, the first index and the last
    cases          .                                    a condition, then its value, and so on
    """

    operation: str
    parts: tuple["Term", ...] = ()
    data: Any = None

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def has(self, *operations: str) -> bool:
        return any(term.operation in operations for term in self.walk())

    def names(self) -> set[str]:
        """Those that no sum binds."""
        if self.operation == "name":
            return {self.data}
        found = [part.names() for part in self.parts]
        if self.operation in ("sum", "peak"):
            found[0].discard(self.data)
        return set().union(*found)

    def rewritten(self, rule: Callable[["Term"], "Term"]) -> "Term":
        """From the leaves up."""
        return rule(self._replace(parts=tuple(part.rewritten(rule) for part in self.parts)))

    def put(self, values: Mapping[str, "Term"]) -> "Term":
        if self.operation == "name":
            return values.get(self.data, self)
        bound = self.data if self.operation in ("sum", "peak") else None
        free = {key: value for key, value in values.items() if key != bound}
        return self._replace(parts=tuple(p.put(values if k else free) for k, p in enumerate(self.parts)))


def apply(operation: str, *parts: Term | int | fmpq) -> Term:
    return Term(operation, tuple(part if isinstance(part, Term) else number(part) for part in parts))


def number(value: int | fmpq) -> Term:
    return Term("number", data=fmpq(value))


def name(text: str) -> Term:
    return Term("name", data=text)


def minus(left: Term | int, right: Term | int | fmpq) -> Term:
    return apply("add", left, apply("mul", -1, right))


def over(top: Term | int, bottom: Term | int) -> Term:
    return apply("mul", top, apply("pow", bottom, -1))


def root(term: Term | int) -> Term:
    return apply("pow", term, fmpq(1, 2))
