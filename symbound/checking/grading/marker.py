"""Marks any number of answers to one problem, and works each slip out only once."""

import numbers
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp
from flint import fmpq

from symbound.checking.grading.answers import Answer, read_answer, text_of
from symbound.checking.grading.arithmetic import OutOfTime, Point, Undefined, Unsure, settle
from symbound.checking.grading.comparing import AGREEING, Comparer, Comparison, Target
from symbound.checking.grading.problem import Problem
from symbound.checking.grading.reports import Grade, Verdict, excerpt, plain_text
from symbound.checking.grading.slips import SLIPS, Slip
from symbound.checking.grading.terms import Term, apply, minus, of_sympy
from symbound.derivation import notation as nt
from symbound.derivation.decimals import terminating_text
from symbound.derivation.result import Result
from symbound.derivation.steps import Prose, listed, say
from symbound.errors import InputError, SymboundError, UnsupportedError
from symbound.language.numbers import from_python
from symbound.numerics.deadline import Deadline

TOLERANCE = 0.005  # what three significant digits always meet
_SHOWN_FORMULA = 160


@dataclass(frozen=True)
class Rules:
    tolerance: sp.Rational
    timeout: float | None

    @classmethod
    def of(cls, tolerance: object, timeout: float | None) -> "Rules":
        Deadline.after(timeout)
        if not isinstance(tolerance, numbers.Real) or not 0 <= float(tolerance) < 1:
            raise InputError("tolerance is a share of the right value, from 0 to below 1: 0.005 is 0.5%.")
        return cls(from_python(tolerance), timeout)

    @property
    def percent(self) -> str:
        return f"{float(100 * self.tolerance):g}%"


def stated(result: Result) -> Prose:
    """The right answer, as its derivation ends."""
    value, last = result.value, result.derivation[-1].right
    if result.kind == "enclosure":
        return say("{}", nt.Within(value, result.lower, result.upper))
    if value.is_number and (
        len(plain_text((last,))) > 40 or (result.kind != "exact" and not value.is_Integer)
    ):
        return say("{}{}", "about " * (terminating_text(value) is None), nt.Decimal(value))
    shown = last if nt.plain(last) == value else value
    if len(plain_text((shown,))) > _SHOWN_FORMULA:
        return say("the formula of the worked solution")
    is_plain = not value.is_number or value.is_Rational or value.is_infinite
    return say("{}", shown if is_plain else nt.Chain(shown, "≈", nt.Decimal(value)))


class Marker:
    def __init__(self, result: Result, rules: Rules) -> None:
        self.problem, self.rules = Problem(result), rules
        tolerance = fmpq(0) if self.problem.is_whole else fmpq(rules.tolerance.p, rules.tolerance.q)
        self.comparer = Comparer(self.problem.assumptions, tolerance)
        self._slipped: dict[str, list[tuple[str, Target]]] = {}

    def grade(self, answer: object) -> Grade:
        deadline, text = Deadline.after(self.rules.timeout), text_of(answer)
        try:
            read = self._read(answer)
        except (SymboundError, RecursionError) as error:
            reason = str(error).partition("\n")[0] if isinstance(error, SymboundError) else "It is too deep."
            return Grade("unreadable", text, (), (excerpt(reason, 200),))
        try:
            verdict, words, slips = self._judged(read, deadline)
        except OutOfTime:
            verdict, words, slips = "undecided", say("Time ran out. A larger timeout may decide it."), ()
        except UnsupportedError as error:
            verdict, words, slips = "undecided", (str(error),), ()
        return Grade(verdict, text, slips, words)

    def _read(self, answer: object) -> Answer:
        problem = self.problem
        read = read_answer(answer, problem.assumptions)
        if read.relation not in problem.relations:
            allowed = " or ".join(sorted(problem.relations - {"<"}))
            raise InputError(
                f"It states the relation {read.relation}, where the question calls for {allowed}."
            )
        if read.is_grouped and problem.is_whole:
            raise InputError(
                "The point could mark decimals or thousands. Write a whole number in digits alone."
            )
        if not (problem.is_least_count and read.sides[0].names()):
            return read
        # The same sample sizes meet n ≥ t and n ≥ max(1, ceil(t)), and textbooks leave the 1 unsaid.
        sides = (apply("ceil", side) if read.relation == "≥" else side for side in read.sides)
        return Answer(tuple(apply("max", 1, side) for side in sides))

    def is_rounded(self, answer: Term) -> bool:
        """A whole number of three digits or more may be a rounded one too."""
        is_long = answer.operation == "number" and abs(answer.data) >= 100
        return answer.has("decimal") or (is_long and not self.problem.result.value.is_Integer)

    def _compare(self, answer: Term, target: Target, deadline: Deadline) -> Comparison:
        is_rounded = self.is_rounded(answer) and not self.problem.is_whole
        return self.comparer.compare(answer, is_rounded, target, deadline)

    def _judged(self, answer: Answer, deadline: Deadline) -> tuple[Verdict, Prose, tuple[str, ...]]:
        result = self.problem.result
        if result.kind == "estimate":
            return "undecided", say("Only an estimate is known, {}, with no guarantee.", stated(result)), ()
        findings = [self._verdict(side, deadline) for side in answer.sides]
        verdicts = {verdict for verdict, _ in findings}
        if len(verdicts) > 1 and "correct" in verdicts:
            mixed = "One side of this equation is right, but not all of them are. The answer is {}."
            return "undecided", say(mixed, stated(result)), ()
        verdict, words = findings[-1]
        if verdict != "wrong":
            return verdict, words, ()
        slips: dict[str, list[str]] = {}
        try:
            for key, mistake in self._slips(answer.sides[-1], deadline):
                slips.setdefault(key, []).append(mistake)
        except OutOfTime:
            words += say(" Time ran out in the search for a likely slip.")
        mistakes = [found[0] for found in slips.values()]
        if len(mistakes) > 1:
            words += say(" Several slips lead to this answer: {}.", "; ".join(mistakes))
        elif mistakes:
            words += say(" The likely slip: {}.", mistakes[0])
        return verdict, words, tuple(slips)

    def _verdict(self, answer: Term, deadline: Deadline) -> tuple[Verdict, Prose]:
        problem, result = self.problem, self.problem.result
        found = self._compare(answer, problem.target, deadline)
        subject = {"enclosure": "The answer lies in", "exact": "The answer is"}.get(
            result.kind, "The bound is"
        )
        right = say("{} {}", subject, stated(result))
        if result.kind == "enclosure" and result.confidence != 1:
            right += say(" with probability {}", nt.Decimal(result.confidence))
        right, where = (*right, "."), _at(found.point)
        match found.outcome:
            case "identical":
                return "correct", right
            case "equal":
                tested = say(" The two agree at all {} values of the symbols that were tried.", found.count)
                return "correct", right + tested * (found.count > 1)
            case "near":
                return "correct", right + say(" This is within the tolerance of {}.", self.rules.percent)
            case "wide":
                return "undecided", right + say(" That is not precise enough to judge this answer.")
            case "unsure":
                return "undecided", right + say(" This answer is too large or too near it to be compared.")
            case "pole":
                return "undecided", right + say(" This answer is undefined{}, but right elsewhere.", where)
        if found.point and found.point.values and not problem.assumptions.is_complete:
            return "undecided", right + say(" This differs{}, which the problem may not allow.", where)
        if found.outcome == "undefined":
            return "wrong", right + say(" This answer is undefined{}.", where)
        if problem.is_only_bounded:
            known = Target(of_sympy(result.lower), of_sympy(result.upper))
            if self._compare(answer, known, deadline).outcome != "differs":
                return "undecided", right + say(" The value itself is not known, and this could be it.")
        return "wrong", right + (say(" The two differ{}.", where) if where else self._miss(answer, deadline))

    def _miss(self, answer: Term, deadline: Deadline) -> Prose:
        if self.problem.is_whole:
            return say(" A count must be exact.")
        if self.is_rounded(answer):
            lenient = Comparer(self.problem.assumptions, self.comparer.tolerance + fmpq(1, 3))
            is_about = lenient.compare(answer, True, self.problem.target, deadline).outcome != "differs"
            return say(" A decimal must be within {} of it.", self.rules.percent) * is_about
        is_close = self.comparer.compare(answer, True, self.problem.target, deadline).outcome in AGREEING
        return say(" This is close, but only a decimal counts as rounded.") * is_close

    def _slips(self, answer: Term, deadline: Deadline) -> Iterator[tuple[str, str]]:
        if self._is_coarse(answer, deadline):
            yield "rounding", "rounding to too few digits"
        for slip in (slip for slip in SLIPS if self.problem.ask in slip.asks):
            undone = apply(slip.undo, answer) if slip.undo else answer
            for words, target in self._worked(slip, deadline):
                if self._compare(undone, target, deadline).outcome in AGREEING:
                    yield slip.name, words

    def _is_coarse(self, answer: Term, deadline: Deadline) -> bool:
        """Whether it is right as far as its digits go."""
        if answer.operation != "decimal" or self.problem.is_whole or self.problem.result.value.free_symbols:
            return False
        miss = minus(
            apply("abs", minus(answer, self.problem.target.upper)), Term("number", data=answer.data[1])
        )
        with suppress(Undefined, Unsure):
            return settle(lambda at: at.sign(at(miss)) <= 0, Point({}), deadline)
        return False

    def _worked(self, slip: Slip, deadline: Deadline) -> list[tuple[str, Target]]:
        if slip.name not in self._slipped:
            if deadline.has_passed:
                raise OutOfTime
            found, names = [], {*self.problem.assumptions.names}
            # A slip has nothing to say where the changed problem has no answer, or lacks a key that it reads.
            with suppress(SymboundError, KeyError, Unsure):
                for words, target in slip.work(self.problem, deadline):
                    found += [(words, target)] * (target.lower.names() | target.upper.names() <= names)
            self._slipped[slip.name] = found
        return self._slipped[slip.name]


def _at(point: Point | None) -> Prose:
    values = list(point.values.items()) if point else []
    if not values:
        return ()
    if len(values) > 6 or any(value.height_bits() > 64 for _, value in values):
        return say(" for some values of the symbols")
    pairs = [(nt.Chain(sp.Symbol(key), "=", sp.Rational(int(v.p), int(v.q))),) for key, v in values]
    return say(" at {}", listed(pairs, ", "))
