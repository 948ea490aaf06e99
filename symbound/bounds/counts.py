"""The least whole number from which on an inequality holds."""

from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from symbound import limits
from symbound.bounds.algebra import minus, normal
from symbound.bounds.forms import inert, put
from symbound.bounds.inequality import Inequality, Signs
from symbound.bounds.isolating import Move, isolate
from symbound.bounds.solving import answer, decimal, extreme, no_closed_form, put_in_values, replay
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.decimals import decimal_text
from symbound.derivation.steps import Lemma, Proof, Prose, Step, Table, say
from symbound.errors import InputError, TooLargeError, UnsupportedError
from symbound.numerics.balls import rational_bounds
from symbound.numerics.crossings import ending, last_failure
from symbound.numerics.facts import Facts

LEAST_COUNT = Lemma(
    "least-count",
    "What is asked",
    "The answer is the least whole number such that the inequality holds for it and for every larger one.",
)
ROUND_UP = Lemma("round-up", "Round up", "A whole number is at least t exactly when it is at least ceil(t).")
TAIL = Lemma(
    "tail-orders",
    "All large values",
    "If a formula lies in C n^a (log n)^b exp(E) for every n from N on, and the interval C is positive, "
    "then so is the formula.",
)
LAST_FAILURE = Lemma(
    "last-failure",
    "The last failure",
    "Interval arithmetic proves an inequality on a whole range of integers at once.",
)
BISECTION = Lemma(
    "bisection",
    "Bisection",
    "A side that never increases stays below a constant once it is below it.",
    ("the side never increases",),
)
_OPPOSITE = {"<": "≥", "≤": ">", "≥": "<", ">": "≤"}


def least_integer(
    left: sp.Expr, right: sp.Expr, n: sp.Symbol, facts: Facts, *, start: int = 1, decreasing: Prose = ()
) -> list[Step]:
    """Steps from n* to the least n ≥ start from which on left ≤ right.

    `decreasing`, if given, is the caller's proof that the left side never increases in n.
    """
    inequality = Inequality(normal(left, n), "≤", normal(right, n))
    return solve_for_count(inequality, n, facts, {}, start, decreasing)


def solve_for_count(
    inequality: Inequality,
    n: sp.Symbol,
    facts: Facts,
    values: Mapping[sp.Symbol, sp.Expr],
    start: int = 1,
    decreasing: Prose = (),
) -> list[Step]:
    signs = Signs(n, facts.given([sp.Ge(n, start, evaluate=False)] * (start != 1)), values)
    assumed, restrictions = signs.admit(inequality)
    count = _Count(inequality.put(values), n, start)
    others = count.margin.free_symbols - {n}
    first = _defined_from([condition.put(values) for condition in restrictions], n, start)
    if first is not None:
        signs.facts = signs.facts.given([sp.Ge(n, first, evaluate=False)] * (first != start))
        moves = isolate(inequality, signs)
        if moves is not None:
            return _closed_form(inequality, moves, assumed, signs, count, first)
    if others:
        raise no_closed_form(n, others)
    return count.bisect(decreasing) if decreasing and not inequality.right.has(n) else count.search()


def _defined_from(restrictions: list[Inequality], n: sp.Symbol, start: int) -> int | None:
    for condition in restrictions:
        if condition.left.free_symbols != {n}:
            return None
        if condition.mark == "≠":
            condition = Inequality(nt.Bars(condition.left), ">")
        try:
            start = _Count(condition, n, start).least()[0]
        except UnsupportedError:
            return None
    return start


def _closed_form(
    inequality: Inequality,
    moves: list[Move],
    assumed: list[Inequality],
    signs: Signs,
    count: "_Count",
    first: int,
) -> list[Step]:
    n, solved = count.n, moves[-1].result if moves else inequality
    if solved.mark in "≤<":
        raise InputError(
            f"The inequality holds only while {solved.put(signs.values).form}, so it fails for all large "
            f"{n}. Check its direction."
        )
    proof, among = Proof(st.Star(n)), n if first == 1 else nt.Chain(n, "≥", first)
    reason = say("Solve for the whole number {}. Each step keeps the same solutions.", n)
    if first > count.start:
        reason += say(" The inequality is undefined at {}.", nt.Chain(n, "=", first - 1))
    replay(proof, "min", among, inequality, LEAST_COUNT, reason, assumed, moves)
    bound, is_strict = solved.right, solved.mark == ">"
    rounded = nt.Terms(nt.Floor(bound), 1) if is_strict else st.Ceiling(bound)
    reason = say(
        "Take the next whole number above the bound."
        if is_strict
        else "Take the least whole number that reaches the bound."
    )
    if not signs.proves(Inequality(minus(bound, sp.Integer(first - 1)), ">")):
        rounded = nt.Largest(first, rounded)
        reason += say(" The bound may be small, but {} is at least {}.", n, first)
    valued = put(bound, signs.values)
    if valued.free_symbols:
        proof.equals(rounded if rounded.has(*signs.values) else answer(rounded), ROUND_UP, reason)
        put_in_values(proof, rounded, signs.values, ends=True)
        return proof.steps
    put_in_values(proof, extreme("min", among, solved.form), signs.values, ends=False)
    least = _round_up(valued, count, first)
    reason = say("The least whole number that qualifies is {}. As a check:", sp.Integer(least))
    if not inert(valued).is_Integer:
        reason = say("The bound is about {}. ", decimal(valued)) + reason
    proof.equals(sp.Integer(least), ROUND_UP, reason, table=count.table(least))
    return proof.steps


def _round_up(bound: sp.Expr, count: "_Count", first: int) -> int:
    """The bound may be a whole number in disguise, so the inequality decides between its neighbours."""
    ends = rational_bounds(inert(bound), 1024)
    if ends is None or ends[1] - ends[0] > 1:
        raise TooLargeError(f"The least {count.n} has too many digits to write out. Check the constants.")
    least = max(first, int(sp.floor(ends[0])))
    return next(k for k in range(least, least + 3) if count.holds(k))


@dataclass(frozen=True)
class _Count:
    """An inequality in which only n varies."""

    inequality: Inequality
    n: sp.Symbol
    start: int

    @property
    def margin(self) -> sp.Expr:
        return self.inequality.margin

    def at(self, k: int) -> Inequality:
        return self.inequality.put({self.n: sp.Integer(k)})

    def holds(self, k: int) -> bool:
        return self.at(k).is_defined() and self.at(k).is_true()

    def least(self) -> tuple[int, int]:
        """The answer, and the start of the tail on which one estimate proves the inequality."""
        tail, n = ending(self.margin, self.n, self.start), self.n
        if tail is not None and tail.sign == -1 and tail.is_strict:
            raise UnsupportedError(
                f"The inequality fails for every {n} from {tail.start:,} on, so there is no {n} from which "
                "on it holds. Check its direction and its constants."
            )
        if tail is None or tail.sign == -1 or (self.inequality.mark in "<>" and not tail.is_strict):
            raise UnsupportedError(
                f"It could not be shown that the inequality keeps holding as {n} grows, from any {n} up to "
                f"{limits.LARGEST_COUNT:.0e}. If a side oscillates or its terms cancel, bound it by a "
                "simpler formula."
            )
        failure = last_failure(self.margin, n, self.start, tail.start - 1, self.holds)
        return self.start if failure is None else failure + 1, tail.start

    def search(self) -> list[Step]:
        (least, tail), n, given = self.least(), self.n, self.inequality
        proof = Proof(st.Star(n))
        if least > self.start and self.at(least - 1).is_defined():
            failing = nt.Chain(given.left, _OPPOSITE[given.mark], given.right)
            reason = say(
                "The steps of algebra do not isolate {}, so we search. The inequality might hold, then fail, "
                "then hold again, so we need the last {} at which it fails.",
                n,
                n,
            )
            proof.equals(nt.Terms(1, extreme("max", n, failing)), LEAST_COUNT, reason)
        reason = say(
            "For {} the inequality holds, as comparing the orders of growth of its terms shows, with every "
            "constant bounded by interval arithmetic.",
            nt.Chain(n, "≥", _power_of_ten(tail)),
        )
        if least < tail:
            words = " From {} up to there, interval arithmetic proves it range by range."
            reason += say(words, nt.Chain(n, "=", least))
        if least > self.start:
            fate = "fails" if self.at(least - 1).is_defined() else "is undefined"
            reason += say(" At {} it {}.", nt.Chain(n, "=", least - 1), fate)
        proof.equals(sp.Integer(least), LAST_FAILURE, reason, table=self.table(least))
        return proof.steps

    def bisect(self, decreasing: Prose) -> list[Step]:
        failing, holding, n = self.start - 1, self.start, self.n
        while not self.holds(holding):
            if holding > limits.LARGEST_COUNT:
                raise UnsupportedError(
                    f"The bound is still too large at {n} = {limits.LARGEST_COUNT:.0e}, and may never be "
                    "small enough. Allow a larger gap, or use a smaller class."
                )
            failing, holding = holding, 4 * holding + 1
        while holding - failing > 1:
            middle = (failing + holding) // 2
            failing, holding = (failing, middle) if self.holds(middle) else (middle, holding)
        proof, among = Proof(st.Star(n)), n if self.start == 1 else nt.Chain(n, "≥", self.start)
        reason = say("{} So once the inequality holds, it keeps holding.", decreasing)
        replay(proof, "min", among, self.inequality, LEAST_COUNT, reason)
        reason = say("Halve the range of {} until a value that fails is next to one that holds.", n)
        if holding == self.start:
            reason = say("It holds already at the first value of {}.", n)
        proof.equals(sp.Integer(holding), BISECTION, reason, table=self.table(holding))
        return proof.steps

    def table(self, least: int) -> Table:
        """Both sides at the answer and just before it, and their difference if they look alike."""
        cases = {k: self.at(k) for k in range(max(self.start, least - 1), least + 1)}
        defined = [case for case in cases.values() if case.is_defined()]
        is_close = any(decimal_text(inert(c.left), 9) == decimal_text(inert(c.right), 9) for c in defined)
        rows: list[tuple[sp.Basic | str, ...]] = []
        for k, case in cases.items():
            sides = [case.left, case.right, nt.Terms(case.left, nt.Product(-1, case.right))][: 2 + is_close]
            cells = [decimal(side) if case in defined else nt.Mark("none") for side in sides]
            rows.append((sp.Integer(k), *cells, "yes" if case in defined and case.is_true() else "no"))
        titles = ["left side", "right side", *["difference"] * is_close, "holds"]
        return Table((say("{}", self.n), *map(say, titles)), tuple(rows))


def _power_of_ten(number: int) -> sp.Expr:
    zeros = len(str(number)) - 1
    return nt.Power(10, zeros) if number == 10**zeros and zeros > 3 else sp.Integer(number)
