"""A value by cases, as the rows that a lecturer would write."""

from dataclasses import dataclass
from itertools import pairwise

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.notation.formula_printer import Pen, enclosure_in_cases, written_form
from symbound.derivation.provisos import comparison
from symbound.derivation.root_names import Letters, unabridged, with_brief_decimal
from symbound.numerics.balls import constant_sign

_LONG_BREAK = 20  # the length, as text, beyond which a break gets a name
_MOST_RANGES = 60


@dataclass(frozen=True)
class CaseRow:
    value: sp.Basic
    word: str  # "if", "else if" or "otherwise"
    condition: sp.Basic | None = None


def case_rows(formula: sp.Basic, letters: Letters) -> tuple[CaseRow, ...]:
    """Return a row for each case, or none if the formula is not by cases or has too many to list.

    Where one symbol passes rising breaks, each row states its whole range. Otherwise the first row that
    applies counts.
    """
    if isinstance(cases := written_form(formula), nt.Within):
        cases = enclosure_in_cases(*cases.args[1:])
    if not isinstance(cases, nt.Cases):
        return ()
    pairs, rest = cases.flat()
    values = [*(unabridged(value) for value, _ in pairs), unabridged(rest)]
    conditions = [condition for _, condition in pairs]
    if len(pairs) < _MOST_RANGES and _are_rising(tests := list(map(_as_test, conditions))):
        return tuple(CaseRow(value, "if", span) for value, span in zip(values, _ranges(tests, letters)))
    if len(pairs) > limits.SHOWN_TERMS:
        return ()
    later = "if" if all(isinstance(nt.plain(each), sp.Eq) for each in conditions) else "else if"
    words = ["if", *[later] * (len(pairs) - 1), "otherwise"]
    return tuple(map(CaseRow, values, words, [*conditions, None]))


def _as_test(condition: sp.Basic) -> sp.Basic:
    """Return a written inequality as sympy's. Its number keeps the form in which it is written."""
    if isinstance(condition, nt.Chain) and len(condition.args) == 3 and condition.args[1].name in "<≤≥>":
        return comparison(condition.args[0], condition.args[1].name, condition.args[2])
    return nt.plain(condition)


def _are_rising(tests: list[sp.Basic]) -> bool:
    """Whether each test puts the same symbol below a number, and the numbers rise."""
    if not all(isinstance(test, sp.Lt | sp.Le | sp.Gt | sp.Ge) for test in tests):
        return False
    if not all(
        test.lts == tests[0].lts and test.lts.is_Symbol and nt.plain(test.gts).is_number for test in tests
    ):
        return False
    return all(constant_sign(nt.plain(high.gts) - nt.plain(low.gts)) == 1 for low, high in pairwise(tests))


def _ranges(tests: list[sp.Basic], letters: Letters) -> list[sp.Basic]:
    """Write the range of each piece. An irrational break has its decimal where it first appears."""
    symbol = tests[0].lts
    ranges, start = [], list[sp.Basic | str]()
    for test in tests:
        is_strict, end = isinstance(test, sp.Lt | sp.Gt), nt.plain(test.gts)
        is_root = isinstance(end, sp.CRootOf)
        is_long = not (end.is_Rational or is_root) and len(Pen(latex=False).inline(end)) > _LONG_BREAK
        name = letters.for_break(end, symbol) if is_long else test.gts
        ranges.append(nt.Chain(*start, symbol, "<" if is_strict else "≤", with_brief_decimal(name, end)))
        start = [name, "≤" if is_strict else "<"]
    return [*ranges, nt.Chain(symbol, "≥" if is_strict else ">", name)]
