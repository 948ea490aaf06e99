"""The predictions that are allowed."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, listed, say
from symbound.derivation.typed_notation import written
from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_clauses
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader, compare
from symbound.model.constants import Constants, half_width_names
from symbound.model.declaration import coordinate_of
from symbound.model.labels import Outcome, in_order, outcome_of, shown_outcome
from symbound.model.spans import Span
from symbound.numerics.facts import Facts

_FORMS = 'actions is a set such as "{1..10}" or "{0, 1}", an interval such as "[0, 1]", or a list.'


@dataclass(frozen=True)
class ActionInterval:
    """An interval of predictions."""

    low: sp.Expr = -sp.oo
    high: sp.Expr = sp.oo
    has_low: bool = False
    has_high: bool = False

    @classmethod
    def point(cls, value: sp.Expr) -> "ActionInterval":
        return cls(value, value, True, True)

    @classmethod
    def holding(cls, span: Span, *, is_closed: bool = True) -> "ActionInterval":
        """The interval with the same ends as the span."""
        return cls(span.low, span.high, is_closed, is_closed)

    def conditions(self, value: sp.Expr) -> list[sp.Basic]:
        links = [
            compare(value, ">=" if self.has_low else ">", self.low),
            compare(value, "<=" if self.has_high else "<", self.high),
        ]
        return [link for link in links if link is not sp.true]

    def written(self) -> sp.Expr:
        return nt.Span(self.low, self.high, ("[" if self.has_low else "(") + ("]" if self.has_high else ")"))


class Actions:
    """The `actions` argument, parsed: None, a set or interval as text, or a list that may hold words."""

    def __init__(self, declared: Any) -> None:
        self._node: Node | None = None
        self._listed: list[Outcome] = []
        self.constants = Constants()
        if isinstance(declared, sp.Interval):
            ends = (as_text(end, "actions") for end in (declared.start, declared.end))
            left, right = "(" if declared.left_open else "[", ")" if declared.right_open else "]"
            declared = left + ", ".join(ends) + right
        if isinstance(declared, str):
            self._read_text(declared)
        elif isinstance(declared, list | tuple | set | frozenset | range | sp.FiniteSet):
            if not 0 < len(declared) <= limits.FINITE_SET:
                raise InputError(
                    f"actions may list from 1 to {limits.FINITE_SET:,} predictions.", keys=["actions"]
                )
            self._listed = in_order(map(outcome_of, declared))
        elif declared is not None:
            raise InputError(_FORMS, keys=["actions"])

    def _read_text(self, text: str) -> None:
        try:
            (clause,) = parse_clauses(f"f in {text}")
        except (InputError, ValueError):
            raise InputError(_FORMS, keys=["actions"]) from None
        if clause.kind != "member" or clause.children[1].kind not in ("set", "integers", "interval", "reals"):
            raise InputError(_FORMS, keys=["actions"])
        node = self._node = clause.children[1]
        self._text, names = text, node.names().keys() - {"pi", "inf"}
        if node.kind == "set" and names:
            raise InputError('A set of actions holds numbers. Give words in a list, as in [-1, 1, "reject"].')
        if any(name in ("f", "y", "n") or coordinate_of(name)[0] == "x" for name in names):
            raise InputError("The actions are the same at every point, so they cannot use x, y, f or n.")
        radii = half_width_names(*node.children) if node.kind == "interval" else []
        self.constants = Constants().including(names, radii)

    def read(self, symbols: dict[str, sp.Symbol], facts: Facts) -> list[Outcome] | ActionInterval | None:
        node, reader = self._node, Reader(symbols)
        if node is None or node.kind == "reals":
            return self._listed or None
        if node.kind != "interval":
            elements = reader.elements(node)
            if len(elements[0]) > 1:
                raise InputError("Each action is one number, not a vector.")
            return in_order(value for (value,) in elements)
        low, high = map(reader.extended, node.children)
        if node.text[:2] == "[]" and low == high and low.is_finite:
            return [low]
        if not facts.holds(compare(low, "<", high)):
            raise InputError(
                "The low end of actions must lie below the high end. Correct them, or give ",
                mentions.CONSTANTS,
                ".",
            )
        return ActionInterval(
            low, high, node.text[0] == "[" and low is not -sp.oo, node.text[1] == "]" and high is not sp.oo
        )

    def givens(self) -> list[Given]:
        if self._node is not None:
            return [Given("Actions", say("The predictions must lie in {}.", written(self._node)))]
        if not self._listed:
            return []
        shown = listed([shown_outcome(each) for each in self._listed[: limits.SHOWN_TERMS]], ", ")
        more = ", and so on" if len(self._listed) > limits.SHOWN_TERMS else ""
        return [Given("Actions", say("The predictions must be among {}{}.", shown, more))]

    def _as_data(self) -> dict[str, Any]:
        listing = [
            int(each) if isinstance(each, sp.Integer) else as_text(each, "actions") for each in self._listed
        ]
        return {"actions": self._text if self._node else listing or None}
