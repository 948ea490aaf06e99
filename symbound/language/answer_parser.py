"""Parse a written answer: simple LaTeX, keyboard notation, or sympy's notation, which answer keys use."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from symbound import limits
from symbound.errors import InputError
from symbound.language.answer_grammar import AnswerGrammar
from symbound.language.answer_tokens import tokenize_answer
from symbound.language.size_checks import check_sizes
from symbound.language.syntax import Node

_RELATIONS = {"Eq": "=", "Ne": "!="}
_ROOT_FORM = "Write a root as in CRootOf(x^5 - x - 1, 0), with the polynomial in x multiplied out."


def parse_answer(source: str, names: Collection[str], indexed: Collection[str] = ()) -> Node:
    """Parse an answer that may use these names, and entries such as x_i of those that are `indexed`.

    Besides the functions of a declaration, the tree may call factorial, binomial, binomials, Gamma, Si, Ci,
    Ei, LambertW, cases(condition, value, ...), real_root(rank, c0, ..., cd), sum(term, index, first, last),
    and peak, which takes the same arguments as sum and gives the maximum.
    """
    parser = _WithSympyForms(tokenize_answer(source), names, indexed)
    answer = parser.cases()
    parser.expect("end")
    check_sizes(answer)
    return answer


class _WithSympyForms(AnswerGrammar):
    def function(self, spelling: str, first: int) -> Node:
        match spelling:
            case "Sum":
                return self.sympy_sum(first)
            case "MaxOver":
                return self.sympy_peak(first)
            case "RealRoot":
                return self.call(first, "real_root", *self.arguments())
            case "CRootOf":
                return self.sympy_root(first)
            case "indicator":
                test = self.nested(lambda: self.inside(lambda: self.item(self.condition))[0])
                return self.call(first, "cases", test, self.literal("1"), self.always(), self.literal("0"))
            case "Piecewise":
                arms = self.parenthesized(self.sympy_arm)
                return self.call(first, "cases", *(part for arm in arms for part in arm.children))
        return super().function(spelling, first)

    def parenthesized(self, rule: Callable[[], Node]) -> tuple[Node, ...]:
        if self.next.kind != "(":
            raise self.unexpected("'('")
        return self.inside(lambda: self.item(rule), is_list=True)

    @contextmanager
    def with_indices(self, before: str) -> Iterator[None]:
        """Declare the indices of a sum in advance, since sympy names them after the term that uses them.

        An index is any word ahead that follows the marks in `before` and precedes a comma.
        """
        ahead = self.tokens[self.position :]
        indices = [
            token.text
            for k, token in enumerate(ahead[:-1])
            if token.kind == "word"
            and ahead[k + 1].kind == ","
            and "".join(mark.kind for mark in ahead[k - len(before) : k]) == before
        ]
        self.names += indices
        yield
        del self.names[len(self.names) - len(indices) :]

    def sympy_sum(self, first: int) -> Node:
        """Parse Sum(term, (k, first, last), ...)."""
        with self.with_indices(",("):
            self.expect("(")
            term = self.item(self.sum)
            while self.take(","):
                term = self.call(first, "sum", term, *self.arguments())
            self.expect(")")
        return term

    def sympy_peak(self, first: int) -> Node:
        """Parse MaxOver(term, j, last)."""
        with self.with_indices(","):
            term, *limits = self.arguments()
        if len(limits) != 2:
            raise InputError("Write MaxOver(term, index, last).")
        return self.call(first, "peak", term, limits[0], self.literal("1"), limits[1])

    def sympy_root(self, first: int) -> Node:
        """Parse CRootOf(polynomial in x, rank), with the polynomial multiplied out."""
        self.names.append("x")
        indexed, self.indexed = self.indexed, ()
        polynomial, *rank = self.arguments()
        self.indexed = indexed
        self.names.pop()
        if len(rank) != 1:
            raise InputError(_ROOT_FORM)
        by_power: dict[int, list[Node]] = defaultdict(lambda: [self.literal("0")])
        for term in polynomial.children if polynomial.kind == "add" else (polynomial,):
            by_power[_degree(term)].append(term.put({"x": self.literal("1")}))
        if max(by_power) > limits.DEGREE:
            raise InputError(f"A polynomial may have degree {limits.DEGREE}.")
        sums = [self.node("add", first, tuple(by_power[power])) for power in range(max(by_power) + 1)]
        return self.call(first, "real_root", *rank, *sums)

    def sympy_arm(self) -> Node:
        """Parse the (value, condition) of a Piecewise, as a tuple that has the condition first."""
        first = self.position
        self.expect("(")
        value = self.sum()
        self.expect(",")
        condition = self.sympy_condition()
        self.expect(")")
        return self.node("tuple", first, (condition, value))

    def sympy_condition(self) -> Node:
        return self.joined("or", lambda: self.joined("and", self.sympy_comparison, "&"), "|")

    def sympy_comparison(self) -> Node:
        first, word = self.position, self.ahead(0).text  # before it is split into letters
        if word == "True" or word in _RELATIONS:
            self.position += 1
            if word == "True":
                return self.always()
            sides = self.arguments()
            return self.node("compare", first, sides, " ".join([_RELATIONS[word]] * (len(sides) - 1)))
        if word != "(" or not self.holds("<", "<=", ">", ">=", "&", "|"):
            return self.condition()
        return self.nested(lambda: self.inside(lambda: self.item(self.sympy_condition))[0])


def _degree(term: Node) -> int:
    """The power of x in one term of a polynomial."""
    if "x" not in term.names():
        return 0
    if term.kind in ("name", "negate", "multiply"):
        return sum(map(_degree, term.children)) if term.children else 1
    if (
        term.kind == "power"
        and term.children[0].kind == "name"
        and re.fullmatch("[0-9]{1,4}", term.children[1].text)
    ):
        return int(term.children[1].text)
    raise InputError(_ROOT_FORM)
