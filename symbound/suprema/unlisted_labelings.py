"""The score of a classifier with too many labelings to list."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from symbound.derivation.steps import Prose, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.model.classifier import Branch, Classifier
from symbound.model.pointwise import inputs_of, raw_column
from symbound.model.recognition.single_parameter import span_within
from symbound.model.setting import Setting
from symbound.numerics import intervals as iv
from symbound.numerics.binomials import subsets_up_to
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, constant_bounds
from symbound.numerics.intervals import Bounds, Floats
from symbound.numerics.walks import best_with_changes
from symbound.shattering.line_family import line_family
from symbound.shattering.vc_upper_bounds import vc_upper_bounds
from symbound.suprema.batches import Batch, Features
from symbound.suprema.linear_forms import SumValues
from symbound.suprema.scores import Best, WrittenScore

_SAMPLED_CELLS = 4_000_000


@dataclass(frozen=True)
class Order:
    """The points sorted by one feature, where each group of ties starts, and the label changes allowed."""

    indices: Any
    starts: Any
    changes: tuple[int, int]

    @property
    def count(self) -> int:
        return sum(subsets_up_to(len(self.starts) - 1, most) for most in self.changes)


def orders_of(branches: list[Branch], setting: Setting, deadline: Deadline) -> list[Order] | None:
    """Return an order for each branch, or None unless each compares one feature with free parameters."""
    orders = []
    for branch in branches:
        family = line_family([branch], setting.facts, deadline)
        if family is None or not family.is_unrestricted:
            return None
        keys: Any = raw_column(setting, family.feature)
        if keys is None or np.abs(keys).max() >= 2**53:
            keys = np.array(setting.values(family.feature), dtype=object)
            if not all(key.is_Rational for key in keys):
                return None
        indices = np.argsort(keys, kind="stable")
        is_new = np.concatenate([[True], keys[indices][1:] != keys[indices][:-1]])
        orders.append(Order(indices, np.flatnonzero(is_new), family.changes))
    return orders


@dataclass(frozen=True, eq=False)
class UnlistedScore(WrittenScore):
    """The score of a classifier: exact if it has `orders`, and else bounded below by sampled parameters."""

    classifier: Classifier
    orders: list[Order] | None
    scale: sp.Expr
    flips: Floats
    setting: Setting

    def _bounds(self, signs: Floats) -> Bounds:
        signs = signs * self.flips
        if self.orders is None:
            rows, step = signs.astype(np.float32), max(1, _SAMPLED_CELLS // len(self._sampled))
            best = [(rows[k : k + step] @ self._sampled.T).max(axis=1) for k in range(0, len(rows), step)]
            return Bounds(np.concatenate(best).astype(float), np.full(len(signs), float(signs.shape[1])))
        steps = (
            (np.add.reduceat(signs[:, order.indices], order.starts, axis=1), order.changes)
            for order in self.orders
        )
        return iv.exactly(np.max([best_with_changes(*each) for each in steps], axis=0))

    @cached_property
    def _sampled(self) -> Any:
        """The distinct labelings of randomly drawn parameters, as rows of ±1."""
        setting, draw = self.setting, np.random.default_rng(0)
        branches, rows = self.classifier.branches(setting.facts), []
        tries = max(8, _SAMPLED_CELLS // (len(self.flips) * len(branches)))
        for branch in branches:
            data = inputs_of(setting, branch.condition)
            seen = np.concatenate([[0.0], *(column.low for column in data.values())])
            values = {
                t: iv.exactly(_guesses(t, branch, seen, tries, draw, setting.facts)[:, None])
                for t in branch.parameters
            }
            evaluation = Evaluation({**data, **values})
            surely, possibly = (
                np.broadcast_to(side, (tries, len(self.flips))) for side in evaluation.truth(branch.condition)
            )
            allowed = np.broadcast_to(evaluation.truth(sp.And(*branch.constraints))[0], (tries, 1))[:, 0]
            rows.append(surely[allowed & (surely == possibly).all(axis=1)])
        if not sum(map(len, rows)):
            raise TooLargeError(
                "The labelings are too many to list, and no parameters could be sampled. Use fewer points."
            )
        packed = np.ascontiguousarray(np.packbits(np.concatenate(rows), axis=1))
        distinct = np.unique(packed.view(f"V{packed.shape[1]}")).view(np.uint8).reshape(-1, packed.shape[1])
        return 2 * np.unpackbits(distinct, axis=1, count=len(self.flips)).astype(np.float32) - 1

    def most_labelings(self) -> int | None:
        """An upper bound on the number of labelings, if one is known."""
        if self.orders is not None:
            return sum(order.count for order in self.orders)
        found = [
            int(each.value) for each in vc_upper_bounds(self.classifier.branches(self.setting.facts), None)
        ]
        return subsets_up_to(len(self.flips), min(found)) if found else None

    def _one(self, at: SumValues) -> Bounds:
        if not all(at[sign].is_Integer for sign in self.sums):
            raise UnsupportedError("The formula in the signs would be too long. Give the signs.")
        return self._bounds(np.array([[int(at[sign]) for sign in self.sums]], dtype=float))

    def value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return self.scale * int(self._one(at).low[0])

    def upper_value(self, at: SumValues, facts: Facts) -> sp.Expr:
        return self.scale * int(self._one(at).high[0])

    def best(self, at: SumValues, facts: Facts) -> Best:
        return Best(None)

    def enclose(self, batch: Batch) -> Bounds:
        return self._bounds(batch.signs.dense) * constant_bounds(self.scale)

    def prediction_range(self, features: Features) -> Bounds:
        return Bounds(-np.ones(features.size), np.ones(features.size)) * constant_bounds(self.scale)

    def operations(self) -> int:
        return _SAMPLED_CELLS // 8 if self.orders is None else 40 * len(self.flips) * len(self.orders)

    def method(self) -> Prose:
        if self.orders is not None:
            return say("Each supremum is exact, by dynamic programming over the changes of label.")
        return say(
            "The labelings are too many to list. The lower end uses those of randomly sampled parameters, "
            "and the truth may be well above it. The upper end is the best bound that is known."
        )

    def is_tight(self) -> bool:
        return self.orders is not None

    def is_exact(self) -> bool:
        return self.orders is not None


def _guesses(
    t: sp.Symbol, branch: Branch, seen: Floats, tries: int, draw: np.random.Generator, facts: Facts
) -> Floats:
    """Draw values for the parameter t: uniformly if it is bounded, and else on the scale of the data."""
    own = [c for c in branch.constraints if c.free_symbols == {t}]
    span = span_within(t, own, facts)
    if not span.rays:
        return draw.uniform(float(span.low), float(span.high), tries)
    scattered = draw.normal(size=tries) * np.abs(draw.choice(seen, tries)) ** draw.integers(0, 2, tries)
    guesses: Floats = np.where(
        draw.random(tries) < 0.5,
        scattered,
        draw.choice(seen, tries) + 0.05 * seen.std() * draw.normal(size=tries),
    )
    return guesses if len(span.rays) == 2 else float(span.centre[0]) + int(span.rays[0][0]) * np.abs(guesses)
