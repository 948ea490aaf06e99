"""The phrases of feedback that hold mathematics."""

import sympy as sp

from symbound.checking.grading.grade_report import plain_text
from symbound.checking.grading.graded_problem import Problem
from symbound.checking.grading.term_values import Point
from symbound.derivation import notation as nt
from symbound.derivation.decimals import terminating_text
from symbound.derivation.outline import one_line
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, listed, say
from symbound.numerics.rationals import from_flint

_SHOWN_NUMBER = 40
_SHOWN_FORMULA = 160
_SHOWN_SYMBOLS = 6


def right_answer(problem: Problem) -> Prose:
    """Return a sentence that states the right answer."""
    result = problem.result
    if result.kind == "exact":
        return say("The {} is {}.", problem.subject, stated(result))
    if result.kind != "enclosure":
        return say("The bound is {}.", stated(result))
    chance = say(" with probability {}", nt.Decimal(result.confidence)) if result.confidence != 1 else ()
    return say("The {} lies in {}{}.", problem.subject, stated(result), chance)


def stated(result: Result) -> Prose:
    """Return the result's value, written as at the end of its derivation if that is short."""
    value, last = result.value, result.derivation[-1].right
    if result.kind == "enclosure":
        return say("{}", nt.Within(value, result.lower, result.upper))
    shown = last if nt.plain(last) == value else value
    is_approximate = result.kind.endswith("bound") and not value.is_Integer
    if value.is_number and (is_approximate or len(plain_text((shown,))) > _SHOWN_NUMBER):
        return say("{}" if terminating_text(value) else "about {}", nt.Decimal(value))
    words, letters = one_line(shown, result.derivation)
    if len(plain_text(words + letters)) > _SHOWN_FORMULA:
        return say("the formula of the worked solution")
    if value.is_number and not value.is_Number:
        words = (nt.Chain(*words, "≈", nt.Decimal(value)),) if len(words) == 1 else words
    return say("{}, {}", words, letters) if letters else words


def at_point(point: Point | None) -> Prose:
    """Return a phrase such as " at B = 2", with its leading space. It is empty if there are no symbols."""
    values = point.values if point else {}
    if not values:
        return ()
    if len(values) > _SHOWN_SYMBOLS or any(value.height_bits() > 64 for value in values.values()):
        return say(" for some values of the symbols")
    pairs = [(nt.Chain(sp.Symbol(key), "=", from_flint(value)),) for key, value in values.items()]
    return say(" at {}", listed(pairs, ", "))
