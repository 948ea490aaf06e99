"""Check the parameters of a law. Each premise is proved, refused, or made a condition on the constants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp

from symbound.derivation.decimals import terminating_text
from symbound.errors import InputError
from symbound.language.from_sympy import as_text
from symbound.language.numbers import substitute
from symbound.language.to_sympy import Requirement, compare
from symbound.language.tokens import Place
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.distributions.laws import Integers, Law, Mixture, Premise
from symbound.model.spans import span_of
from symbound.numerics.facts import Facts

_UNDEFINED = "the formula must be defined"


@dataclass
class Conditions:
    """The checks on a distribution. `clauses` gathers, as text, new conditions on its constants."""

    facts: Facts
    clauses: list[str] = field(default_factory=list)

    def admit(self, premise: Premise) -> bool:
        """Assume a premise on constants alone, unless it is known. Return False if it cannot hold."""
        operator = "<" if premise.is_strict else "<="
        links = [compare(low, operator, high) for low, high in pairwise(premise.sides)]
        answers = list(map(self.facts.holds, links))
        if None not in answers or False in answers:
            return False not in answers
        self.facts = self.facts.given(links)
        self.clauses.append(f" {operator} ".join(as_text(side, "A parameter") for side in premise.sides))
        return not self.facts.is_contradictory()

    def check_total(self, probabilities: Sequence[sp.Expr]) -> None:
        if complaint := self._wrong_total(sp.Add(*probabilities)):
            raise InputError(complaint)

    def _wrong_total(self, total: sp.Expr, where: str = "") -> str | None:
        if self.facts.zero(total - 1) or sp.simplify(total) == 1:
            return None
        must = "The probabilities must sum to 1"
        if total.has(sp.Piecewise):
            return (
                f"{must} in every case, and that cannot be shown. Let the conditions cover each case once, "
                "ties included, as x > 0 and x <= 0 do, or write one probability as 1 minus the others."
            )
        remedy = "Correct them, and write a third as '1/3'."
        if total.free_symbols or where:
            remedy = "Write one of them as 1 minus the others."
        shown = terminating_text(total) or as_text(total, "The total")
        return f"{must}, but they sum to {shown}{where}. {remedy}"

    def _check_weights(self, weights: Sequence[sp.Expr], earlier: BayesianNetwork, place: Place) -> None:
        """Check that weights such as indicator(z = 1) sum to 1 at each value that z takes."""
        total = sp.Add(*weights)
        variables = earlier.variables_in([total])
        for row in earlier.outcomes(variables) or [()]:
            given = dict(zip(variables, row))
            where = f" at {_spelled(given)}" if given else ""
            if complaint := self._wrong_total(substitute(total, given), where):
                raise place.error(complaint)

    def check_law(self, law: Law, earlier: BayesianNetwork, place: Place) -> None:
        for part in _parts(law):
            if isinstance(part, Mixture):
                self._check_weights(part.weights, earlier, place)
            elif isinstance(part, Integers):
                for values in map(earlier.values_of, part.parameters):
                    if values is None or not all(value.is_Integer for value in values):
                        raise place.error("The ends of a range such as {1..9} must be whole numbers.")
        for premise in law.premises():
            self._check(premise, earlier, place)

    def check_defined(self, requirement: Requirement, earlier: BayesianNetwork) -> None:
        condition, place = requirement.condition, requirement.place
        if isinstance(condition, sp.Gt | sp.Ge | sp.Lt | sp.Le):
            is_strict = isinstance(condition, sp.Gt | sp.Lt)
            self._check(Premise((condition.lts, condition.gts), is_strict, _UNDEFINED), earlier, place)
        elif not earlier.variables_in([condition]) and self.facts.holds(condition) is None:
            self.facts = self.facts.given([condition])
            self.clauses.append(as_text(condition, "A parameter"))
        elif not self._facts_on(earlier).holds(condition) and not (
            isinstance(condition, sp.Ne) and earlier.is_never_zero(condition.lhs - condition.rhs)
        ):
            raise place.error(
                f"'{place.text}' may be undefined. Correct it, or narrow the laws that it uses."
            )

    def _check(self, premise: Premise, earlier: BayesianNetwork, place: Place) -> None:
        variables = earlier.variables_in(premise.sides)
        if (outcomes := earlier.outcomes(variables)) is None:
            gaps = (high - low for low, high in pairwise(premise.sides))
            if not all(self._is_clear(gap, premise, earlier) for gap in gaps):
                raise place.error(
                    f"Here {premise.demand}, and that cannot be shown for all values of "
                    f"{', '.join(symbol.name for symbol in variables)}. Correct it, or narrow their laws."
                )
            return
        for row in outcomes:
            given = dict(zip(variables, row))
            sides = tuple(substitute(side, given) for side in premise.sides)
            if not self.admit(Premise(sides, premise.is_strict, premise.demand)):
                failure = f", and that fails at {_spelled(given)}" if given else ""
                raise place.error(f"Here {premise.demand}{failure}. Correct it.")

    def _is_clear(self, gap: sp.Expr, premise: Premise, earlier: BayesianNetwork) -> bool:
        """Whether the gap is positive with probability 1, or not negative if that is enough."""
        gap = earlier.in_drawn_variables(gap)
        least = span_of(gap, earlier.spans, self.facts).low
        if least is not -sp.oo and self.facts.positive(least):
            return True
        is_proved = (least is not -sp.oo and self.facts.nonnegative(least)) or self._facts_on(
            earlier
        ).nonnegative(gap)
        if is_proved and (not premise.is_strict or earlier.is_never_zero(gap)):
            return True
        return least is not -sp.oo and all(
            self.admit(Premise(_sides(part), premise.is_strict, premise.demand))
            for part in _candidates(least)
        )

    def _facts_on(self, earlier: BayesianNetwork) -> Facts:
        return self.facts.given(
            compare(low, "<=", high)
            for symbol, span in earlier.spans.items()
            for low, high in pairwise((span.low, symbol, span.high))
            if not (low.is_infinite or high.is_infinite)
        )


def _spelled(values: Mapping[sp.Symbol, sp.Expr]) -> str:
    return ", ".join(f"{symbol.name} = {value}" for symbol, value in values.items())


def _parts(law: Law) -> Iterator[Law]:
    yield law
    for part in law.parts if isinstance(law, Mixture) else ():
        yield from _parts(part)


def _candidates(least: sp.Expr) -> list[sp.Expr]:
    """Split a minimum into the values that it is taken over."""
    return [-part for part in (-least).args] if isinstance(-least, sp.Max) else [least]


def _sides(gap: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Split a difference into what is subtracted and the rest: 1 - p gives (p, 1)."""
    low = -sp.Add(*(term for term in sp.Add.make_args(gap) if term.could_extract_minus_sign()))
    return low, gap + low
