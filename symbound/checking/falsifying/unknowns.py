"""The order in which constants are drawn, and the values that the premises leave for each."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.calculator import EXACT, Calculator, Enclosures, NoVerdict
from symbound.checking.falsifying.candidate_values import candidates
from symbound.checking.falsifying.claim_premises import Inclusion, Pointwise
from symbound.checking.falsifying.search_state import Case, SearchState
from symbound.checking.falsifying.trial import Trial
from symbound.errors import TooLargeError
from symbound.language.syntax import Node

_DIMENSIONS = 3
_DEFINITIONS = 4  # the longest chain of constants, each defined by the next, that is followed
_SIZES = (*range(1, 13), 20, 50, 100, 1000)


class PremisesUnmet(Exception):
    """No value meets the premises."""


class Unknowns:
    """The values that the premises allow for the sample size, the dimension and the constants.

    The `early` constants are drawn before the points and classes. The `late` ones are drawn after them,
    because a premise ties them to a quantity, as in `r = maxnorm(F)`.
    """

    def __init__(self, state: SearchState) -> None:
        self.state, self.claim = state, state.claim
        claim = self.claim
        self._formulas = [premise.formula for premise in claim.comparisons]
        shaping = {*claim.bindings.constants.names}
        for premise in claim.premises:
            if isinstance(premise, Pointwise | Inclusion):
                shaping |= premise.formula.names().keys()
        measured = [formula for formula in self._formulas if claim.quantities.within(formula)]
        for formula in measured:
            shaping |= {name for q in claim.quantities.within(formula).values() for name in q.node.names()}
        ordered = sorted(claim.constants, key=self._rank)
        late = [name for name in ordered if name not in shaping and any(name in f.names() for f in measured)]
        late += [name for name in ordered if name not in (*shaping, *late) and self._rank(name) > 0]
        self.early, self.late = [name for name in ordered if name not in late], late

    def _rank(self, name: str, waiting: frozenset[str] = frozenset()) -> int:
        """Rank a name for drawing: first if it is set to a number, else after the names that define it."""
        if name in waiting or len(waiting) >= _DEFINITIONS:
            return 0
        for formula in self._formulas:
            if formula.text == "=" and formula.children[0].text == name:
                others = formula.children[1].names().keys() - {"n", "pi"}
                return max((1 + max(0, self._rank(other, waiting | {name})) for other in others), default=-1)
        return 0

    def sizes(self, most: int | None) -> list[int]:
        """The values of n that the premises about n alone allow, in rising order."""
        claim = self.claim
        if not claim.has_rows and "n" not in claim.names:
            return [1]
        if claim.drawn_classes or claim.is_random:
            limit = limits.CLAIM_LISTED_POINTS
        else:
            limit = limits.CLAIM_POINTS if claim.has_rows else limits.LARGEST_COUNT
        sizes = self.counts([*_SIZES, most or 1])
        if (sizes and sizes[0] > limit) or (most or 0) > limit:
            raise TooLargeError(f"This claim can be tried on at most {limit:,} points. Ask for a smaller n.")
        return [size for size in sizes if size <= (most or limit)]

    def counts(self, stock: Sequence[int]) -> list[int]:
        """Return the values of n that the premises allow, from `stock` or near their boundaries."""
        return self._counts(["n"], {}, stock)

    def dimensions(self, size: int) -> list[int]:
        """Return the few smallest dimensions that the premises allow at this sample size."""
        space, scope = self.claim.space, {"n": sp.Integer(size)}
        if space.dimension is not None:
            return [space.dimension]

        def allowed() -> list[int]:
            least = space.least_dimension
            found = self._counts(space.dimension_names, scope, range(least, least + _DIMENSIONS))
            return [count for count in found if least <= count <= limits.DIMENSION][:_DIMENSIONS]

        if not (dimensions := self.state.once(("dimensions", size), allowed)):
            raise PremisesUnmet
        return dimensions

    def _counts(self, names: Sequence[str], scope: dict[str, sp.Expr], stock: Sequence[int]) -> list[int]:
        """Return the counts that all these names may equal, from `stock` or near a premise's boundary."""
        for name in self.early:  # those that are set to numbers
            if self._rank(name) < 0 and len(options := self._admitted(name, scope, {})) == 1:
                scope = scope | {name: options[0]}
        formulas = [f for f in self._formulas if f.names().keys() <= {*scope, *names, "pi", "inf"}]
        formulas = [formula for formula in formulas if not formula.names().keys().isdisjoint(names)]
        marks = (
            {int(v) for name in names for v in candidates(name, formulas, scope) if v.is_Integer}
            if formulas
            else set()
        )
        counts = sorted(k for k in {*stock, *(mark + step for mark in marks for step in range(6))} if k >= 1)
        return [
            k for k in counts if _holds(Calculator(scope | dict.fromkeys(names, sp.Integer(k))), formulas)
        ]

    def fill(self, case: Case, names: Sequence[str], choose: Callable[[str, list[sp.Expr]], sp.Expr]) -> Case:
        """Give each name in turn a value, which `choose` picks from those that the premises still allow."""
        trial = Trial(self.state, case)
        known = EXACT
        if names is self.late and names:
            known = trial.calculator(Node("and", self._formulas[0].place, tuple(self._formulas)))
        scope = {**known.values, **trial.scope}
        chosen: dict[str, sp.Expr] = {}
        for name in names:
            if not (options := self._admitted(name, scope | chosen, known.enclosures)):
                raise PremisesUnmet
            chosen[name] = choose(name, options)
        return replace(case, constants={**case.constants, **chosen})

    def _admitted(self, name: str, scope: dict[str, sp.Expr], enclosures: Enclosures) -> list[sp.Expr]:
        known = {*scope, name, "pi", "inf"}
        formulas = [f for f in self._formulas if name in f.names() and f.names().keys() <= known]
        scope = {other: scope[other] for f in formulas for other in f.names() if other in scope}

        def admitted() -> list[sp.Expr]:
            return [
                value
                for value in candidates(name, formulas, scope)
                if _holds(Calculator(scope | {name: value}, enclosures), formulas)
            ]

        return admitted() if enclosures else self.state.once(("constant", name, *scope.items()), admitted)


def _holds(calculator: Calculator, formulas: Sequence[Node]) -> bool:
    try:
        return all(map(calculator.truth, formulas))
    except NoVerdict:
        return False
