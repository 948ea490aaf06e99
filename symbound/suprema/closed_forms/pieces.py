"""Write a quantity that goes by chambers as one formula in the constants."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import two_sided
from symbound.errors import TooLargeError
from symbound.model.case_splits import solve_relation
from symbound.numerics.algebraic import canonical
from symbound.numerics.chambers import Chamber, joined
from symbound.numerics.facts import Facts
from symbound.numerics.rational_functions import linear_terms

T = TypeVar("T")


class EmptyChamber(Exception):
    """No candidate counts here, since the constants cannot take these values."""


def cases_of(work: Callable[[Chamber], T], chamber: Chamber) -> list[tuple[Chamber, T]]:
    """Split the chamber as `work` needs, and leave out the parts that cannot arise."""

    def guarded(part: Chamber) -> tuple[T] | None:
        try:
            return (work(part),)
        except EmptyChamber:
            return None

    return [(part, found[0]) for part, found in chamber.split(guarded) if found]


def overlaid(works: Sequence[Callable[[Chamber], T]], whole: Chamber) -> list[tuple[Chamber, tuple[T, ...]]]:
    """Split the chamber until each work goes one way in each part."""
    cases: list[tuple[Chamber, tuple[T, ...]]] = [(whole, ())]
    for work in works:
        cases = joined((part, (*done, found)) for case, done in cases for part, found in cases_of(work, case))
        if len(cases) > limits.JOINT_CASES and not moving_constant([part for part, _ in cases], whole):
            raise TooLargeError("The answer splits into too many cases. Give some of the constants values.")
    return cases


def multiplied_out(value: sp.Expr) -> sp.Expr:
    """Multiply out a value outside its functions, so that equal values read alike."""
    if value.is_infinite or value.is_Atom:
        return value
    terms = (pair for part in sp.Add.make_args(value) for pair in linear_terms(part).items())
    value = sp.Add(*(multiple * term for term, multiple in terms))
    powers = value.atoms(sp.Pow)
    is_rational = all(power.exp.is_Integer for power in powers) and not value.has(sp.Function, sp.CRootOf)
    if is_rational and len(value.free_symbols) == 1 and any(p.base.is_Add and p.exp < 0 for p in powers):
        return sp.apart(value)
    return value


def moving_constant(parts: Sequence[Chamber], whole: Chamber) -> sp.Symbol | None:
    """Return the constant, if the parts are stretches of a single one."""
    moving = {
        symbol for part in parts for symbol, own in part.stretches.items() if own != whole.stretches[symbol]
    }
    return moving.pop() if len(moving) == 1 and all(part.walls == whole.walls for part in parts) else None


def merged(cases: Sequence[tuple[Chamber, sp.Expr]]) -> list[tuple[Chamber, sp.Expr]]:
    """Join the neighbours whose values are equal, also where they read differently."""
    kept: list[tuple[Chamber, sp.Expr]] = []
    for part, value in cases:
        is_curved = kept and not all(each.is_polynomial() for each in (value, kept[-1][1]))
        kept.append((part, kept[-1][1] if is_curved and part.glance(value - kept[-1][1]) == {0} else value))
    return joined(kept)


def piecewise(cases: Sequence[tuple[Chamber, sp.Expr]], whole: Chamber) -> sp.Expr:
    """Return the formula that has each value in its chamber. On one axis, its breaks are in rising order."""
    cases = merged(cases)
    values = [value for _, value in cases]
    if len(set(values)) == 1:
        return values[0]
    if symbol := moving_constant([part for part, _ in cases], whole):
        breaks = [whole.axes[symbol].exact(part.stretches[symbol][1]) for part, _ in cases[:-1]]
        if breaks == [0] and multiplied_out(values[1].xreplace({symbol: -symbol})) == values[0]:
            return values[1].xreplace({symbol: sp.Abs(symbol)})
        arms = [(value, sp.Le(symbol, end, evaluate=False)) for value, end in zip(values, breaks)]
        return sp.Piecewise(*arms, (values[-1], True), evaluate=False)
    last = max(reversed(values), key=values.count)
    arms = [(value, sp.And(*_relations(part, whole))) for part, value in cases if value != last]
    return sp.Piecewise(*arms, (last, True), evaluate=False)


def _relations(part: Chamber, whole: Chamber) -> list[sp.Basic]:
    return [
        solve_relation(sp.Ge(canonical(gap), 0, evaluate=False), Facts()) for gap in part.conditions(whole)
    ]


def written_chamber(part: Chamber, whole: Chamber) -> sp.Expr:
    """Write a chamber as a lecturer would, such as 1/5 < B ≤ 1/2."""
    if (symbol := moving_constant([part], whole)) is None:
        return nt.joined("and", [two_sided(canonical(gap), "≥") for gap in part.conditions(whole)])
    (low, high), (least, most), exact = (
        part.stretches[symbol],
        whole.stretches[symbol],
        whole.axes[symbol].exact,
    )
    if high == most:
        return nt.Chain(symbol, ">", exact(low))
    return nt.Chain(*(() if low == least else (exact(low), "<")), symbol, "≤", exact(high))


def scaled_cases(scale: sp.Expr, cases: sp.Expr) -> sp.Expr:
    """Multiply a value by a factor. If it goes by cases, they keep their conditions as they are."""
    if not cases.is_Piecewise:
        return scale * cases
    return sp.Piecewise(*((scale * value, condition) for value, condition in cases.args), evaluate=False)


def in_one_piecewise(total: sp.Expr) -> sp.Expr:
    """Join the cases of a sum's terms, if they all break along one constant."""
    tests = {arm.cond for cases in total.atoms(sp.Piecewise) for arm in cases.args} - {sp.true}
    symbols = {test.lhs if isinstance(test, sp.Le) and test.rhs.is_number else None for test in tests}
    if len(symbols) != 1 or not isinstance(symbol := symbols.pop(), sp.Symbol):
        return total

    def value_in(part: Chamber) -> sp.Expr:
        truths = {
            test: sp.true if part.sign(symbol - test.rhs) < 0 else sp.false for test in sp.ordered(tests)
        }
        return multiplied_out(sp.expand(total.xreplace(truths)))

    whole = Chamber.of([symbol], Facts())
    return piecewise(whole.split(value_in), whole)
