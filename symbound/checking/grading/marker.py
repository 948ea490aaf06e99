"""Decide the verdict and the feedback for an answer to one problem."""

from contextlib import suppress

from flint import fmpq

from symbound.checking.grading.answers import Answer, read_answer, text_of
from symbound.checking.grading.diagnosis import Diagnosis
from symbound.checking.grading.equivalence import AGREEING, Comparer, Comparison, Target
from symbound.checking.grading.feedback import at_point, right_answer, stated
from symbound.checking.grading.grade_report import Grade, Verdict, cause_of, excerpt
from symbound.checking.grading.graded_problem import Problem
from symbound.checking.grading.grading_options import GradingOptions
from symbound.checking.grading.inert_terms import apply, number
from symbound.checking.grading.number_spellings import second_readings
from symbound.checking.grading.other_bounds import OtherBounds
from symbound.checking.grading.term_conversion import of_sympy
from symbound.checking.grading.term_values import OutOfTime
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError, SymboundError, UnsupportedError
from symbound.language.syntax import Node
from symbound.numerics.deadline import Deadline
from symbound.numerics.rationals import to_flint

_COULD_BE = " The value itself is not known, and this could be it."
_ROUGHLY = fmpq(1, 3)  # a decimal that misses by more was not merely rounded badly


class Marker:
    """Grades any number of answers to one problem."""

    def __init__(self, problem: Problem, rules: GradingOptions) -> None:
        self.problem, self.rules = problem, rules
        tolerance = fmpq(0) if problem.is_whole else to_flint(rules.tolerance)
        self.comparer = Comparer(problem.assumptions, tolerance)
        self._diagnosis, self._others = Diagnosis(problem, self.comparer), OtherBounds(problem, self.comparer)

    def grade(self, answer: object) -> Grade:
        deadline, text = Deadline.after(self.rules.timeout), text_of(answer)
        try:
            read = self._read(answer)
        except (SymboundError, RecursionError) as error:
            cause = cause_of(error) if isinstance(error, SymboundError) else "It is too deep."
            if (self.problem.has_rivals or self._is_by_hand) and text.strip():
                return Grade("undecided", text, (), say("It cannot be read as a formula. {}", cause))
            return Grade("unreadable", text, (), (cause,))
        try:
            verdict, words = self._judged(read, deadline)
            if verdict == "wrong" and (meant := self._better_reading(text, deadline)):
                verdict, words = (
                    "undecided",
                    say("It is wrong as it stands, but may mean {}.", excerpt(meant)),
                )
        except OutOfTime:
            verdict, words = "undecided", say("Time ran out. A larger timeout may decide it.")
        except UnsupportedError as error:
            verdict, words = "undecided", (str(error),)
        if verdict != "wrong" and not (verdict == "undecided" and self._others.is_open):
            return Grade(verdict, text, (), words)
        slips, remarks = self._slips(read.sides[-1], deadline)
        return Grade(verdict, text, slips, words + remarks)

    @property
    def _is_by_hand(self) -> bool:
        return self.problem.is_on_sheet and self.problem.invites_bounds

    def _read(self, answer: object) -> Answer:
        problem = self.problem
        read = read_answer(answer, problem.assumptions)
        if read.is_grouped and problem.is_whole:
            raise InputError(
                "The point could mark decimals or thousands. Write a whole number in digits alone."
            )
        last = read.sides[-1]
        # n > 1301 is often meant as n ≥ 1301, so a person looks at it unless it is right as it stands.
        is_loose = read.relation == ">" and last == problem.target.lower and not last.free_names()
        if problem.is_least_count and read.relation in ("=", "≥", ">") and not is_loose:
            if read.relation == "=" and not read.sides[0].free_names():
                return read
            return Answer(tuple(_least_count(read.relation, side) for side in read.sides))
        if read.relation not in problem.relations:
            allowed = " or ".join(sorted(problem.relations - {"<"}))
            raise InputError(
                f"It states the relation {read.relation}, where the question calls for {allowed}."
            )
        return read

    def _better_reading(self, text: str, deadline: Deadline) -> str:
        """Return another reading of the text that would not be wrong, or "" if there is none."""
        for meant in second_readings(text):
            with suppress(SymboundError, RecursionError):
                if self._judged(self._read(meant), deadline)[0] != "wrong":
                    return meant
        return ""

    def _compare(self, answer: Node, target: Target, deadline: Deadline) -> Comparison:
        return self.comparer.compare(answer, self.problem.is_rounded(answer), target, deadline)

    def _judged(self, answer: Answer, deadline: Deadline) -> tuple[Verdict, Prose]:
        result = self.problem.result
        if result.kind == "estimate":
            return "undecided", say("Only an estimate is known, {}, with no guarantee.", stated(result))
        if self._is_by_hand:
            return "undecided", say("The sheet asks for bounds, which a person must judge.")
        findings = [self._verdict(side, deadline) for side in answer.sides]
        verdicts = {verdict for verdict, _ in findings}
        verdict, words = findings[-1]
        if len(verdicts) > 1 and "correct" in verdicts:
            mixed = "One side of this equation is right, but not all of them are. {}"
            return "undecided", say(mixed, right_answer(self.problem))
        return verdict, right_answer(self.problem) + words

    def _verdict(self, answer: Node, deadline: Deadline) -> tuple[Verdict, Prose]:
        """Return the verdict on one term, and the feedback that follows the statement of the right answer."""
        found = self._compare(answer, self.problem.target, deadline)
        if found.outcome == "differs" and self._has_rounded_factors(answer, deadline):
            found = Comparison("near")
        if found.outcome in AGREEING and self.problem.is_only_bounded and self.problem.ask != "growth":
            return "undecided", say(_COULD_BE)
        if found.outcome == "differs" and (other := self._others.verdict(answer, deadline)):
            return other
        match found.outcome:
            case "equal" if found.count > 1:
                tested = " The two agree at all {} values of the symbols that were tried."
                return "correct", say(tested, found.count)
            case "identical" | "equal":
                return "correct", ()
            case "near":
                return "correct", say(" This is within the tolerance of {}.", self.rules.percent)
            case "wide":
                return "undecided", say(" That is not precise enough to judge this answer.")
            case "unsure":
                return "undecided", say(" This answer is too large or too near it to be compared.")
            case "pole":
                where = at_point(found.point)
                return "undecided", say(" This answer is undefined{}, but right elsewhere.", where)
        return self._on_difference(answer, found, deadline)

    def _on_difference(self, answer: Node, found: Comparison, deadline: Deadline) -> tuple[Verdict, Prose]:
        problem, point = self.problem, found.point
        # Where rounded factors are allowed, a plainer point might show no more than their rounding.
        if found.outcome == "differs" and point and not (problem.is_whole and answer.has("decimal")):
            is_rounded = problem.is_rounded(answer)
            point = self.comparer.plain_difference(answer, is_rounded, problem.target, point, deadline)
        where = at_point(point)
        if problem.has_rivals:
            return "undecided", say(" This differs{}, but may be just as good.", where)
        if where and not problem.assumptions.is_complete:
            return "undecided", say(" This differs{}, which the problem may not allow.", where)
        if found.outcome == "undefined":
            return "wrong", say(" This answer is undefined{}.", where)
        if self._may_hide_digits(answer, deadline):
            return "undecided", say(" This has too few digits to tell which sample size it gives.")
        if problem.is_only_bounded:
            known = Target(of_sympy(problem.result.lower), of_sympy(problem.result.upper))
            if self._compare(answer, known, deadline).outcome != "differs":
                return "undecided", say(_COULD_BE)
        return "wrong", say(" The two differ{}.", where) if where else self._on_miss(answer, deadline)

    def _may_hide_digits(self, answer: Node, deadline: Deadline) -> bool:
        """Whether a sample size is right as far as its digits go, as n ≥ 1.30e3 is for 1301."""
        if not (self.problem.is_least_count and answer.has("ceil", "floor") and answer.has("decimal")):
            return False

        def moved(sign: int) -> Node:
            return answer.rewritten(
                lambda part: (
                    number(part.value[0] + sign * part.value[1]) if part.operation == "decimal" else part
                )
            )

        digits = Target(moved(-1), moved(1))
        return (
            not answer.free_names()
            and self._compare(self.problem.target.lower, digits, deadline).outcome == "wide"
        )

    def _has_rounded_factors(self, answer: Node, deadline: Deadline) -> bool:
        """Whether a formula for a sample size is right within the tolerance, before it is rounded up."""
        target = self.problem.target.lower
        if not (
            self.problem.is_least_count
            and target.free_names()
            and answer.free_names()
            and answer.has("decimal")
        ):
            return False
        tolerance = to_flint(self.rules.tolerance)
        band = Target(_stretched(target, 1 - tolerance), _stretched(target, 1 + tolerance))
        return self._compare(answer, band, deadline).outcome in (*AGREEING, "wide")

    def _on_miss(self, answer: Node, deadline: Deadline) -> Prose:
        problem = self.problem
        if problem.is_whole:
            return say(" A count must be exact.")
        if problem.is_rounded(answer):
            lenient = Comparer(problem.assumptions, self.comparer.tolerance + _ROUGHLY)
            if lenient.compare(answer, True, problem.target, deadline).outcome != "differs":
                return say(" A decimal must be within {} of it.", self.rules.percent)
        elif self.comparer.compare(answer, True, problem.target, deadline).outcome in AGREEING:
            return say(" This is close, but only a decimal counts as rounded.")
        return ()

    def _slips(self, answer: Node, deadline: Deadline) -> tuple[tuple[str, ...], Prose]:
        mistakes: dict[str, str] = {}
        words: Prose = ()
        try:
            mistakes.update(self._diagnosis.slips(answer, deadline))
        except OutOfTime:
            words = say(" Time ran out in the search for a likely slip.")
        if mistakes:
            lead = "Several slips lead to this answer" if len(mistakes) > 1 else "The likely slip"
            words += say(" {}: {}.", lead, "; ".join(mistakes.values()))
        return tuple(mistakes), words


def _least_count(relation: str, side: Node) -> Node:
    """Return the least sample size n that has this relation to `side`. Textbooks leave n ≥ 1 unsaid."""
    first = {"=": side, "≥": apply("ceil", side), ">": apply("add", apply("floor", side), 1)}[relation]
    return apply("max", 1, first)


def _stretched(count: Node, factor: fmpq) -> Node:
    """Multiply the argument of each ceil and floor in `count` by the factor."""

    def stretched(part: Node) -> Node:
        is_rounding = part.operation in ("ceil", "floor")
        return apply(part.operation, apply("multiply", factor, *part.children)) if is_rounding else part

    return count.rewritten(stretched)
