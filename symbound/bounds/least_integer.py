"""Solve an inequality for a whole number: the least n such that it holds for n and for all larger values."""

import sympy as sp

from symbound.bounds.inequality import Inequality, SignOracle
from symbound.bounds.integer_search import IntegerInequality
from symbound.bounds.isolation import Move, isolate
from symbound.bounds.notation_algebra import as_notation, minus
from symbound.bounds.notation_values import put_values, unevaluated
from symbound.bounds.solution_steps import (
    add_moves,
    answer,
    decimal,
    extreme,
    no_closed_form,
    put_in_values,
    refusal,
    worded,
)
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Prose, Step, at, listed, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.lemmas.inequality_lemmas import LEAST_COUNT, ROUND_UP
from symbound.numerics.balls import rational_bounds
from symbound.numerics.facts import Facts


def least_integer(
    left: sp.Expr,
    right: sp.Expr,
    n: sp.Symbol,
    facts: Facts,
    *,
    start: int = 1,
    decreasing: Prose = (),
    natural: tuple[sp.Basic, ...] = (),
) -> list[Step]:
    """Return the steps that find n*, the least n ≥ start from which on left ≤ right.

    `decreasing`, if given, is the caller's proof that the left side never increases in n. `natural` holds
    ranges, such as δ < 1, that no assumption may contradict.
    """
    inequality = Inequality(as_notation(left, n), "≤", as_notation(right, n))
    return solve_for_count(inequality, SignOracle(n, facts, {}, natural), start, decreasing)


def solve_for_count(
    inequality: Inequality, signs: SignOracle, start: int = 1, decreasing: Prose = ()
) -> list[Step]:
    """Return the steps that find the least count: by algebra if possible, and else by search."""
    n, values = signs.unknown, signs.values
    signs.facts = _from(start, n, signs.facts)
    signs.admit(inequality)
    count = IntegerInequality(inequality.put(values), n, start)
    others = count.inequality.margin.free_symbols - {n}
    first = _defined_from([condition.put(values) for condition in signs.restrictions], n, start)
    if first is not None:
        signs.facts = _from(first, n, signs.facts)
        moves = isolate(inequality, signs)
        if moves is not None:
            return _closed_form(inequality, moves, signs, count, first)
    if others:
        raise no_closed_form(n, others)
    return count.bisect(decreasing) if decreasing and not inequality.right.has(n) else count.search()


def _from(start: int, n: sp.Symbol, facts: Facts) -> Facts:
    return facts if start == 1 else facts.given([sp.Ge(n, start, evaluate=False)])


def _defined_from(restrictions: list[Inequality], n: sp.Symbol, start: int) -> int | None:
    """Return the least n ≥ start from which on all the restrictions hold, or None if it is not found."""
    for condition in restrictions:
        if condition.left.free_symbols != {n}:
            return None
        if condition.mark == "≠":
            condition = Inequality(nt.Bars(condition.left), ">")
        try:
            start = IntegerInequality(condition, n, start).least()[0]
        except UnsupportedError:
            return None
    return start


def _closed_form(
    inequality: Inequality, moves: list[Move], signs: SignOracle, count: IntegerInequality, first: int
) -> list[Step]:
    n, solved = count.n, moves[-1].result if moves else inequality
    if solved.mark in "≤<":
        holds = solved.put(signs.values).form
        complaint = f"The inequality holds only while {holds}, so it fails for all large {n}."
        raise refusal(complaint, "Check its direction.", moves)
    proof, among = Proof(st.Star(n)), n if first == 1 else nt.Chain(n, "≥", first)
    reason = say("Solve for the whole number {}. Each step keeps the same solutions.", n)
    if first > count.start:
        needs = listed(worded(signs.restrictions), " and ")
        reason += say(" The formulas need {}, which holds from {} on.", needs, nt.Chain(n, "=", first))
    add_moves(proof, "min", among, inequality, LEAST_COUNT, reason, signs.assumed, moves)
    bound, is_strict = solved.right, solved.mark == ">"
    rounded = nt.Terms(nt.Floor(bound), 1) if is_strict else nt.Ceiling(bound)
    reason = say(
        "Take the next whole number above the bound."
        if is_strict
        else "Take the least whole number that reaches the bound."
    )
    if not signs.proves(Inequality(minus(bound, sp.Integer(first - 1)), ">")):
        rounded = nt.Largest(first, rounded)
        reason += say(" The bound may be small, but {} is at least {}.", n, first)
    valued = put_values(bound, signs.values)
    if valued.free_symbols:
        line = rounded if rounded.has(*signs.values) else answer(rounded)
        proof.equals(line, ROUND_UP, reason, bindings=[at(m=n, t=bound)])
        put_in_values(proof, rounded, signs.values, ends=True)
        return proof.steps
    put_in_values(proof, extreme("min", among, solved.form), signs.values, ends=False)
    least = _round_up(valued, count, first)
    reason = say("The least whole number that qualifies is {}. As a check:", sp.Integer(least))
    if not unevaluated(valued).is_Integer:
        reason = say("The bound is about {}. ", decimal(valued)) + reason
    proof.equals(sp.Integer(least), ROUND_UP, reason, table=count.table(least), bindings=[at(m=n, t=valued)])
    return proof.steps


def _round_up(bound: sp.Expr, count: IntegerInequality, first: int) -> int:
    """Return the least whole number that meets the bound.

    The bound may equal a whole number without looking like one, so the inequality is tested at its
    neighbours.
    """
    ends = rational_bounds(unevaluated(bound), 1024)
    if ends is None or ends[1] - ends[0] > 1:
        raise TooLargeError(f"The least {count.n} has too many digits to write out. Check the constants.")
    least = max(first, int(sp.floor(ends[0])))
    return next(k for k in range(least, least + 3) if count.holds(k))
