"""Search large samples for a counterexample, with classes from the known families."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import sympy as sp

from symbound.checking.falsifying.allowed_points import admitted_values
from symbound.checking.falsifying.calculator import EXACT, NoVerdict
from symbound.checking.falsifying.claim import Claim
from symbound.checking.falsifying.class_expressions import variable_name
from symbound.checking.falsifying.known_families import ONE_FUNCTION, SHAPES, Family, Shape
from symbound.checking.falsifying.quantities import Quantity
from symbound.checking.falsifying.refutation import judge
from symbound.checking.falsifying.search_state import Case
from symbound.checking.falsifying.trial import Trial
from symbound.checking.falsifying.unknowns import PremisesUnmet, Unknowns
from symbound.language.to_sympy import Vector

_SIZES = (20, 1000, 10**6)
_EXACT_SIZE = 10_000  # up to which a counterexample is worked out again without enclosures


def has_known_quantities(claim: Claim) -> bool:
    """Whether the claim is about free classes, and takes only quantities of those classes as they are."""
    has_columns = claim.is_random or claim.functions or claim.space.has_points or claim.space.has_labels
    if has_columns or claim.bindings.classes or not claim.classes:
        return False
    return all(
        variable_name(each.term) if isinstance(each, Quantity) else each.function == "binomials"
        for each in claim.quantities.found.values()
    )


@dataclass(frozen=True)
class _Recipe:
    """How to make a case at any size: the shapes of the first class and the others, and which values."""

    shapes: tuple[Shape, ...]
    is_extreme: bool  # whether classes take the extreme values, and constants differ, as in [a, b]


class LargeSamples:
    """Tries a few sizes, and then bisects for a small one at which the claim fails."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns, self.state, self.claim = unknowns, unknowns.state, unknowns.claim
        self.largest = 0  # the largest size at which the claim was tested
        self.found: Trial | None = None

    def run(self, most: int | None) -> None:
        choices = sorted(product(SHAPES, repeat=min(len(self.claim.classes), 2)), key=lambda c: len(set(c)))
        recipes = [_Recipe(c, k) for k in (False, True) for c in choices]
        most = min(most or _SIZES[-1], _SIZES[-1])
        allowed = [size for size in self.unknowns.counts([*_SIZES, most]) if size <= most]
        sizes = {size for size in allowed if size in _SIZES} | set(allowed[-1:])
        seen = set()
        for size, recipe in product(sorted(sizes), recipes):
            if (case := self._case(recipe, size)) and case.key not in seen:
                seen.add(case.key)
                if self._fails(case):
                    return self._shrink(recipe, size)

    def _shrink(self, recipe: _Recipe, high: int) -> None:
        low = 0
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._fails(self._case(recipe, middle)) else (middle, high)
        assert self.found
        if high > 100 and self.found.calculator(self.claim.formula).enclosures:
            # At the first n that fails, the sides would agree in most of their digits.
            step = 10 ** (len(str(high)) - 2)
            if (rounded := -(-high // step) * step) <= self.largest:
                self._fails(self._case(recipe, rounded))
        if self.found.case.size <= _EXACT_SIZE:
            self._fails(replace(self.found.case, is_exact=True))

    def _fails(self, case: Case | None) -> bool:
        self.state.check_time()
        if case is None:
            return False
        found, outcome, _ = judge(Trial(self.state, case))
        if outcome in ("held", "refuted"):
            self.largest = max(self.largest, case.size)
        self.found = found or self.found
        return found is not None

    def _case(self, recipe: _Recipe, size: int) -> Case | None:
        def early(name: str, options: list[sp.Expr]) -> sp.Expr:
            if not recipe.is_extreme:
                return options[0]
            options = [value for value in options if EXACT.sign(value) >= 0] or options
            return options[min(sorted(self.unknowns.early).index(name), len(options) - 1)]

        with suppress(PremisesUnmet, NoVerdict):
            case = self.unknowns.fill(Case(size), self.unknowns.early, early)
            families, scope = {}, Trial(self.state, case).scope
            for index, name in enumerate(self.claim.classes):
                shape = recipe.shapes[min(index, len(recipe.shapes) - 1)]
                values = _two_of(admitted_values(self.state, [(name, 1)], scope), recipe.is_extreme)
                if shape is not ONE_FUNCTION and len(values) < 2:
                    return None
                families[name] = Family(shape, values[-1:] if shape is ONE_FUNCTION else values)
            return self.unknowns.fill(replace(case, families=families), self.unknowns.late, lambda _, k: k[0])
        return None


def _two_of(values: list[sp.Expr], is_extreme: bool) -> Vector:
    """Return two values in rising order. Where the premises set no limit, the other choice is 0 and 1."""
    is_unlimited = {sp.Integer(100), sp.Integer(-100)} <= set(values)
    if not is_extreme and {sp.S.One, sp.S.NegativeOne} <= set(values):
        return sp.S.NegativeOne, sp.S.One
    chosen = values if is_extreme and not is_unlimited else values[:2]
    return tuple(dict.fromkeys(EXACT.extreme(chosen, side) for side in (-1, 1)))
