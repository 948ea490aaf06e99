"""Format formulas in the variables of a joint law for display in a step."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import free_name
from symbound.derivation.notation.textbook_form import outermost_as_notation, relation_mark
from symbound.language.numbers import renamed
from symbound.model.case_splits import drop_implied, solve_relation
from symbound.model.distributions.laws import Law
from symbound.numerics.facts import Facts
from symbound.numerics.indicators import IsZero

_CASES_LENGTH = 60  # characters; longer cases would be too wide for a brace


@dataclass
class DisplayNames:
    """Gives each variable a plain symbol, with a prime if a constant or another variable has its name."""

    taken: set[str]
    symbols: dict[sp.Symbol, sp.Symbol] = field(default_factory=dict)

    @classmethod
    def beside(cls, formulas: Iterable[sp.Basic], inputs: tuple[sp.Symbol, ...]) -> "DisplayNames":
        """Create names that avoid the symbols in these formulas. A single input is called x."""
        names = cls({symbol.name for symbol in sp.Tuple(*formulas).free_symbols if not symbol.is_Dummy})
        if len(inputs) == 1:
            names.symbols[inputs[0]] = sp.Symbol("x", real=True)
        return names

    def plain(self, formula: sp.Basic) -> sp.Basic:
        for symbol in sorted(formula.atoms(sp.Dummy) - self.symbols.keys(), key=lambda s: s.dummy_index):
            name = free_name([symbol.name], self.taken)
            self.taken.add(name)
            self.symbols[symbol] = sp.Symbol(name, real=True)
        return renamed(formula, self.symbols)

    def __call__(self, formula: sp.Basic) -> sp.Basic:
        return readable_formula(self.plain(formula))

    def law(self, symbol: sp.Symbol, law: Law) -> sp.Expr:
        return nt.Chain(self(symbol), "∼", nt.Call(nt.Mark(type(law).__name__), *map(self, law.parameters)))


def indicator(condition: sp.Basic) -> sp.Expr:
    return nt.Call(nt.Mark("indicator"), condition)


def readable_formula(formula: sp.Basic) -> sp.Basic:
    """Rewrite a formula for display: cases of 1 and 0 become indicators, and linear conditions are solved."""
    if formula.is_Relational:
        return _relation(formula)
    if isinstance(formula, sp.And) and (between := _between(formula)) is not None:
        return between
    if isinstance(formula, sp.ITE):
        return readable_formula(sp.to_nnf(formula, simplify=False))
    if isinstance(formula, IsZero):
        terms = sp.Add.make_args(formula.args[0])
        right = -sp.Add(*(term for term in terms if term.could_extract_minus_sign()))
        sides = sorted((formula.args[0] + right, right), key=lambda side: bool(side.is_number))
        return indicator(
            nt.Chain(readable_formula(sides[0]), "=" if formula.at_zero else "≠", readable_formula(sides[1]))
        )
    if not formula.has(sp.Piecewise, IsZero, sp.core.relational.Relational):
        return formula
    if isinstance(formula, sp.Piecewise) and len(formula.args) == 2:
        (first, condition), (second, _) = formula.args
        if {first, second} == {0, 1}:
            return indicator(
                readable_formula(condition if first == 1 else sp.to_nnf(~condition, simplify=False))
            )
    if isinstance(formula, sp.And | sp.Or):
        return nt.joined(
            formula.func.__name__.lower(), [readable_formula(part) for part in sp.ordered(formula.args)]
        )
    form = formula if isinstance(formula, nt.Notation) else outermost_as_notation(formula)
    if isinstance(formula, sp.Piecewise) and len(formula.args) > 2:
        return _as_sum(formula)
    if not isinstance(form, nt.Notation):
        return nt.Call(nt.Mark(form.func.__name__), *map(readable_formula, form.args))
    form = form.func(*map(readable_formula, form.args))
    return _as_sum(formula) if isinstance(form, nt.Cases) and len(str(form)) > _CASES_LENGTH else form


def _as_sum(cases: sp.Piecewise) -> sp.Expr:
    """Write cases as a sum of values times indicators, which unlike a brace can break over lines."""
    terms, earlier = [], list[sp.Basic]()
    for value, condition in cases.args:
        if value != 0:
            relations = [part for each in (*earlier, condition) for part in sp.And.make_args(each)]
            terms.append(
                nt.product(
                    indicator(readable_formula(sp.And(*drop_implied(relations, Facts())))),
                    readable_formula(value),
                )
            )
        earlier.append(sp.to_nnf(~condition, simplify=False))
    return nt.terms(*terms)


def _sides(relation: sp.Basic) -> sp.Basic:
    """Move the terms in x (or else in the alphabetically last symbol) to the left, and the rest right."""
    relation = relation if relation.has(sp.Piecewise, IsZero) else solve_relation(relation, Facts())
    if not relation.is_Relational or relation.rhs != 0 or not relation.lhs.is_Add:
        return relation
    names = sorted(relation.free_symbols, key=str)
    inputs = [name for name in names if name.name.rstrip("0123456789") == "x"] or names[-1:]
    fixed, moving = relation.lhs.as_independent(*inputs, as_Add=True)
    if moving.could_extract_minus_sign():
        return relation.reversed.func(-moving, fixed, evaluate=False)
    return relation.func(moving, -fixed, evaluate=False)


def _relation(relation: sp.Basic) -> sp.Basic:
    found = _sides(relation)
    found = found if found.is_Relational else relation
    return nt.Chain(readable_formula(found.lhs), relation_mark(found.rel_op), readable_formula(found.rhs))


def _between(condition: sp.And) -> sp.Expr | None:
    """Write a lower and an upper bound on the same formula as one chain, such as a < x ≤ b."""
    sides = [_sides(part) for part in condition.args if part.is_Relational]
    above = [each for each in sides if isinstance(each, sp.Gt | sp.Ge)]
    below = [each for each in sides if isinstance(each, sp.Lt | sp.Le)]
    if len(condition.args) != 2 or not above or not below or above[0].lhs != below[0].lhs:
        return None
    low, middle, high = map(readable_formula, (above[0].rhs, *below[0].args))
    return nt.Chain(
        low, relation_mark(above[0].reversed.rel_op), middle, relation_mark(below[0].rel_op), high
    )
