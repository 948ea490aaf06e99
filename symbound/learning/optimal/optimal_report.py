"""Report an optimal predictor, as the parts of a result and in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import plain_point
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Table, listed, say
from symbound.language.numbers import renamed
from symbound.learning.costs.cost_display import X
from symbound.learning.costs.prediction_rule import Cases, Point, as_formula
from symbound.learning.integration.formula_display import DisplayNames
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.decision import Decision
from symbound.learning.optimal.pointwise_formula import formula_through
from symbound.model.labels import SIGNS, Outcome, shown_outcome
from symbound.numerics.indicators import plain_cost

OPTIMUM = st.Star(sp.Symbol("f"))
BEST = nt.Call(OPTIMUM, X)
_SHOWN_CASES = 16
_SHOWN_TIES = 6
_CELL_LENGTH = 70  # characters; a longer row would make the table too wide


def rule_table(cases: Cases, names: DisplayNames) -> Table | None:
    if not 1 < len(cases) <= _SHOWN_CASES or not _fits(cases, names):
        return None
    rows = tuple(
        (names(where), action if isinstance(action, str) else names(action)) for where, action in cases
    )
    return Table((say("where"), (BEST,)), rows)


def _fits(cases: Cases, names: DisplayNames) -> bool:
    return all(
        len(f"{names(where)}{'' if isinstance(a, str) else names(a)}") <= _CELL_LENGTH for where, a in cases
    )


@dataclass
class OptimalReport:
    """The decisions of an optimal predictor. Each holds at its point, or everywhere if that is None."""

    decisions: list[tuple[Point | None, Decision]]
    inputs: Point
    labels: list[Outcome] | None
    names: DisplayNames

    def parts(self) -> dict[str, Any]:
        rule = [
            (self._key(point, where, is_whole=len(decision.cases) == 1), action)
            for point, decision in self.decisions
            for where, action in decision.cases
        ]
        ties = [
            (self._key(point, where, is_whole=where is sp.true), tuple(map(_as_part, actions)))
            for point, decision in self.decisions
            for where, actions in decision.ties
        ]
        thresholds = self.decisions[0][1].thresholds if len(self.decisions) == 1 else []
        parts = {} if self._formula is None else {"formula": self._formula}
        parts |= {"rule": tuple(rule), "ties": tuple(ties), "thresholds": tuple(thresholds)}
        return {name: self._public(part) for name, part in parts.items()}

    def _public(self, item: Any) -> Any:
        """Rewrite the item in the symbols that a user would write: x, or x1, x2, ..."""
        if isinstance(item, tuple):
            return tuple(map(self._public, item))
        if isinstance(item, str) or (item.is_Atom and not item.is_Symbol):
            return item
        return renamed(plain_cost(item), dict(zip(self.inputs, plain_point(len(self.inputs)))))

    def _key(self, point: Point | None, where: sp.Basic, is_whole: bool) -> Any:
        """The point itself if the case sets no condition on the constants, and otherwise a condition."""
        if point is not None and is_whole and all(value.is_number for value in point):
            return point[0] if len(point) == 1 else point
        return self._at(point) & where

    def _at(self, point: Point | None) -> sp.Basic:
        return sp.And(*(sp.Eq(x, value, evaluate=False) for x, value in zip(self.inputs, point or ())))

    def _signs(self) -> dict[Outcome, sp.Expr]:
        """The coding of two word labels as -1 and +1, for use in a formula. Empty for other labels."""
        labels = self.labels or []
        return (
            dict(zip(labels, SIGNS)) if len(labels) == 2 and all(isinstance(y, str) for y in labels) else {}
        )

    @cached_property
    def _formula(self) -> sp.Expr | None:
        signs, leaves = self._signs(), []
        for point, decision in self.decisions:
            cases: Cases = [(where, signs.get(action, action)) for where, action in decision.cases]
            if any(isinstance(action, str) for _, action in cases):
                return None
            leaves.append((point or (), as_formula(cases)))
        return formula_through(leaves, self.inputs)

    def remarks(self) -> Iterator[Prose]:
        yield say("An optimal predictor is {}.", self._in_words())
        ties = [(self._at(p) & where, actions) for p, d in self.decisions for where, actions in d.ties]
        sentences = [
            say("{} {}", self._choices(actions), self._place(where)) for where, actions in ties[:_SHOWN_TIES]
        ]
        if ties:
            sentences += _more(len(ties) - _SHOWN_TIES)
            yield say("Some predictions tie, and are equally good: {}.", listed(sentences))
        yield from dict.fromkeys(remark for _, decision in self.decisions for remark in decision.remarks)

    def _in_words(self) -> Prose:
        cases = [(self._at(p) & where, a) for p, d in self.decisions for where, a in d.cases]
        formula = None if any(isinstance(action, str) for _, action in cases) else self._formula
        if formula is not None and not formula.has(sp.Piecewise):
            return (nt.Chain(BEST, "=", self.names(formula)),)
        if len(self.decisions) == 1:
            cases = self.decisions[0][1].cases
        if len({action for _, action in cases}) == 1:
            cases = [(sp.true, cases[0][1])]
        shown = cases if len(cases) <= _SHOWN_CASES else cases[:3]
        if len(self.decisions) == 1 or len(cases) == 1:  # intervals read best from left to right
            sentences = [
                say("{} {}", self._choices((action,)), self._place(where)) for where, action in shown
            ]
        else:
            places: dict[Outcome, list[sp.Expr]] = {}
            for where, action in shown:
                places.setdefault(action, []).append(self.names(where))
            sentences = [
                say("{} where {}", self._choices((action,)), nt.joined("or", each))
                for action, each in places.items()
            ]
        return say("{}, which predicts {}", OPTIMUM, listed(sentences + _more(len(cases) - len(shown))))

    def _place(self, where: sp.Basic) -> Prose:
        return say("everywhere") if where is sp.true else say("where {}", self.names(where))

    def _choices(self, actions: tuple[Outcome | ActionInterval, ...]) -> Prose:
        def shown(action: Outcome | ActionInterval) -> Prose:
            if isinstance(action, ActionInterval):
                return say("all of {}", self.names.plain(action.written()))
            return shown_outcome(action if isinstance(action, str) else self.names(action))

        more = [say("others")] if len(actions) > limits.SHOWN_LABELS else []
        return listed([*map(shown, actions[: limits.SHOWN_LABELS]), *more], " and ")


def _more(count: int) -> list[Prose]:
    return [say("and so on, in {} more cases", count)] if count > 0 else []


def _as_part(action: Outcome | ActionInterval) -> Any:
    """The action as a result holds it: an interval becomes a condition on the prediction f."""
    return sp.And(*action.conditions(sp.Symbol("f"))) if isinstance(action, ActionInterval) else action
