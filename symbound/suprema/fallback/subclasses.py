"""Parts of a combined class whose suprema can be computed, though those of the whole cannot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

import numpy as np
import sympy as sp

from symbound import limits
from symbound.errors import UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.class_tree import Combination, Compose, FunctionClass, Hull, Pointwise, ZeroOneLoss
from symbound.model.function_classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.instance import instantiate
from symbound.model.members import member_of
from symbound.model.setting import Setting
from symbound.model.value_sets import value_interval
from symbound.numerics.balls import nearest_float
from symbound.numerics.effort import Effort
from symbound.numerics.polyhedra import Vector, inner
from symbound.suprema.conventions import convention_named
from symbound.suprema.gram import Gram
from symbound.suprema.kernel_supremum import kernel_radius
from symbound.suprema.objective import Objective

ROUNDING = sp.Rational(1, 10**9)  # how far a listed prediction may be from the true one

_SIGN_VECTORS = 32
_CHOICES = 16  # combinations of the parts' members that are compared for one sign vector
_CELLS = 2_000  # predictions that are worked out exactly


def without_hulls(hypotheses: FunctionClass) -> FunctionClass | None:
    """Return the class with each convex hull replaced by what it is the hull of. None if it has no hull."""
    if not any(isinstance(each, Hull) for each in hypotheses._walk()):
        return None
    assert isinstance(hypotheses, Combination)
    parts = [without_hulls(part) or part for part in hypotheses._parts]
    if isinstance(hypotheses, Hull):
        return parts[0]
    if isinstance(hypotheses, Compose):  # which merges it into a formula
        found = parts[0]._composed(hypotheses.argument)
    else:
        found = type(hypotheses)(*parts, argument=hypotheses.argument, own=hypotheses._own)
    found._margin_loss, found._composed_from = hypotheses._margin_loss, hypotheses._composed_from
    return found


def good_rows(
    hypotheses: FunctionClass, setting: Setting, effort: Effort, signs: Sequence[int] | None
) -> list[Vector]:
    """Rounded predictions of some functions: one that suits these signs, or each of many sign vectors."""
    size, search = setting.count or 0, _MemberSearch(setting, effort)
    if signs is not None:
        vectors = [tuple(signs), tuple(-sign for sign in signs)]
    elif 2**size <= _SIGN_VECTORS:
        vectors = list(product((1, -1), repeat=size))
    else:
        count = max(1, min(_SIGN_VECTORS, _CELLS // size) // 2)
        drawn = np.random.default_rng(effort.seed).choice((1, -1), (count, size)).tolist()
        vectors = [tuple(side * sign for sign in each) for each in drawn for side in (1, -1)]
    rows = (search.best(hypotheses, each) for each in vectors if not effort.deadline.has_passed)
    return list(dict.fromkeys(tuple(map(_rounded, row)) for row in rows if row))


def _rounded(value: sp.Expr) -> sp.Expr:
    near = nearest_float(value)
    if near is None or abs(near) > 1e6:  # beyond that, a float is too coarse
        raise UnsupportedError("The values pass the range of floats. Rescale the data.")
    return round(sp.Rational(near) / ROUNDING) * ROUNDING


@dataclass
class _MemberSearch:
    setting: Setting
    effort: Effort
    _objectives: dict[FunctionClass, Objective] = field(default_factory=dict)
    _found: dict[tuple[FunctionClass, tuple[int, ...]], Vector | None] = field(default_factory=dict)

    def best(self, hypotheses: FunctionClass, signs: tuple[int, ...]) -> Vector | None:
        """The exact predictions of a function of the class that correlates well with the signs."""
        if (hypotheses, signs) not in self._found:
            rows = list(self._candidates(hypotheses, signs))
            scores = [sum(s * (nearest_float(v) or 0) for s, v in zip(signs, row)) for row in rows]
            self._found[hypotheses, signs] = rows[int(np.argmax(scores))] if rows else None
        return self._found[hypotheses, signs]

    def _candidates(self, whole: FunctionClass, signs: tuple[int, ...]) -> Iterator[Vector]:
        setting = self.setting
        if isinstance(whole, Pointwise):
            both = signs, tuple(-sign for sign in signs)
            options = [[row for each in both if (row := self.best(part, each))] for part in whole._parts]
            members = [sp.Dummy(real=True) for _ in options]
            formulas = setting.values(member_of(whole, members, setting)[0])
            for rows in islice(product(*options), _CHOICES):
                yield tuple(substitute(f, dict(zip(members, at))) for f, at in zip(formulas, zip(*rows)))
        elif isinstance(whole, Combination) and not isinstance(whole, ZeroOneLoss):
            yield from filter(None, (self.best(part, signs) for part in whole._parts))
        elif isinstance(whole, FiniteClass):
            yield from setting.rows(whole._grid)
        elif isinstance(whole, AllFunctions):
            values = value_interval(whole, setting)
            inset = 0 if values.is_closed else (values.high - values.low) / 1000
            # A function gives equal points one value.
            totals = {i: sum(signs[k] for k in group) for group in setting.equal_points() for i in group}
            yield tuple(values.high - inset if totals[i] > 0 else values.low + inset for i in sorted(totals))
        elif isinstance(whole, KernelClass) and len(signs) <= limits.EXACT_KERNEL_POINTS:
            yield from self._in_kernel_ball(whole, signs)
        elif isinstance(whole, HypothesisClass):
            yield from self._maximiser(whole, signs)

    def _in_kernel_ball(self, declared: KernelClass, signs: tuple[int, ...]) -> Iterator[Vector]:
        """The function Σ σ_i k(x_i, ·), scaled to the radius."""
        weights = tuple(map(sp.Integer, signs))
        sums = [inner(row, weights) for row in Gram(declared, self.setting).exact]
        square = inner(sums, weights)
        scale = 1 / sp.sqrt(square) if self.setting.facts.positive(square) else sp.S.Zero
        yield tuple(kernel_radius(declared, self.setting) * scale * each for each in sums)

    def _maximiser(self, leaf: HypothesisClass, signs: tuple[int, ...]) -> Iterator[Vector]:
        if leaf not in self._objectives:
            self._objectives[leaf] = Objective(
                leaf, self.setting.sample, convention_named("standard"), self.effort
            )
        objective = self._objectives[leaf]
        solution = objective.supremum_at(objective.sums.at(objective.score.symbols(), list(signs)))
        best = solution.best
        if best.point is None or not (
            best.attained or (best.attained is None and not objective.score.is_exact())
        ):
            return
        point = objective.witness(best.point)
        own = Setting(leaf, self.setting.sample)
        instance = instantiate(leaf._declaration, own, int(own.dimension))
        values = {symbol: point.get(own.declared_names[symbol]) for symbol in instance.parameters}
        if None not in values.values():
            yield own.values(substitute(instance.formula, values))
