"""The numeric arguments of a bound. Each may be a number, a formula or a symbol."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.decimals import terminating_text
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError
from symbound.language.from_sympy import as_text, symbols_in
from symbound.language.parser import parse_formula
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.model.recognition.constraints import Knowledge
from symbound.numerics.facts import Facts


@dataclass
class Arguments:
    """A reader of numeric arguments, with one symbol per name. A new name is assumed to be in range."""

    symbols: dict[str, sp.Expr] = field(default_factory=dict)
    own_symbols: dict[sp.Symbol, sp.Symbol] = field(default_factory=dict)
    knowledge: Knowledge = field(default_factory=lambda: Knowledge(Facts()))
    ranges: list[sp.Basic] = field(default_factory=list)  # those of `assumed` that go without saying
    texts: dict[str, str | int] = field(default_factory=dict)  # by argument, for the result's problem
    formulas: list[tuple[str, Node]] = field(default_factory=list)  # all that were read, with their arguments

    @property
    def assumed(self) -> list[sp.Basic]:
        return self.knowledge.assumed

    def count(self, value: object, role: str, least: int = 1) -> sp.Expr:
        found = self._read(value, role, integer=True, **{"positive" if least else "nonnegative": True})
        check_whole(found, role, least)
        return found

    def size(self, value: object) -> sp.Expr:
        """Read a sample size: a whole number or a single name."""
        found = self.count(value, "n")
        if not found.is_Atom:
            raise InputError('n must be a whole number, or a single name such as "n".', keys=["n"])
        return found

    def positive(self, value: object, role: str) -> sp.Expr:
        found = self._read(value, role, positive=True)
        self.require(sp.Gt(found, 0, evaluate=False), f"{role} must be positive.", keys=[role])
        return found

    def nonnegative(self, value: object, role: str) -> sp.Expr:
        found = self._read(value, role, nonnegative=True)
        self.require(sp.Ge(found, 0, evaluate=False), f"{role} must not be negative.", keys=[role])
        return found

    def real(self, value: object, role: str) -> sp.Expr:
        return self._read(value, role, real=True)

    def chance(self, value: object, role: str = "delta") -> sp.Expr:
        """Read a probability that lies strictly between 0 and 1."""
        found = self._read(value, role, positive=True)
        for condition in (sp.Gt(found, 0, evaluate=False), sp.Lt(found, 1, evaluate=False)):
            self.require(condition, f"{role} must lie strictly between 0 and 1, as 0.05 does.", keys=[role])
        return found

    def require(self, condition: sp.Basic, complaint: str, keys: Iterable[str] = ()) -> None:
        """Assume the range that an argument has by its meaning, such as δ < 1.

        For a bare symbol this counts as its natural range. Only for a formula is it a real restriction.
        """
        self.assume(condition, complaint, keys)
        if condition.lhs.is_Atom and condition in self.assumed:
            self.ranges.append(condition)

    def premises(self) -> list[Prose]:
        """The assumptions made so far, as premises for the step that uses the arguments."""
        ranges = nt.Listing(*dict.fromkeys(self.ranges))
        natural = [say("the symbols lie in their natural ranges, {}", ranges)] if self.ranges else []
        return natural + [(condition,) for condition in self.assumed if condition not in self.ranges]

    def assume(self, condition: sp.Basic, complaint: str, keys: Iterable[str] = ()) -> None:
        """Refuse what is false, and assume what depends on symbols."""
        if not self.knowledge.admit(condition):
            raise InputError(complaint, keys=keys)

    def _read(self, value: object, role: str, **assumptions: bool) -> sp.Expr:
        if isinstance(value, bool):
            raise InputError(f"{role} must be a number or a name, not {value}.", keys=[role])
        text = as_text(value, role)
        node = parse_formula(text)
        self.formulas.append((role, node))
        for name in node.names().keys() - {"pi", "inf"} - self.symbols.keys():
            kinds = {"integer": True, "positive": True} if name == "n" else assumptions
            self.symbols[name] = sp.Symbol(name, **kinds)
        self.own_symbols |= {self.symbols[name]: own for name, own in symbols_in(value).items()}
        reader = Reader(self.symbols)
        found = reader.scalar(node)
        for requirement in reader.requirements:
            self.assume(
                requirement.condition, f"'{requirement.place.text}' is undefined in {role}.", keys=[role]
            )
        self.texts[role] = int(found) if found.is_Integer and abs(found) < 2**53 else text
        return found


def check_whole(value: sp.Expr, role: str, least: int) -> None:
    """Refuse a number that is not whole, or is below `least`. A formula in symbols passes."""
    if value.is_number and not (value.is_Integer and value >= least):
        raise InputError(f"{role} must be a whole number from {least} on, or a name.", keys=[role])


def check_flag(value: object, role: str) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{role} must be True or False.", keys=[role])


def decimal_if_exact(value: sp.Expr) -> sp.Expr:
    """Show a fraction as a decimal if that is exact: 1/20 as 0.05, as such numbers are quoted."""
    return nt.Decimal(value) if not value.is_Integer and terminating_text(value) else value


def legible(value: sp.Expr) -> sp.Expr:
    """Show a fraction as a decimal if its denominator is long, even where that rounds it."""
    return nt.Decimal(value) if value.is_Rational and value.q > 9_999 else value
