"""Check the weights in a row of a worked table: whether they are feasible, and what value they give."""

from collections.abc import Mapping, Sequence

import sympy as sp
from flint import arb, fmpq

from symbound.checking.grading.equivalence import Comparer
from symbound.checking.grading.graded_problem import Problem
from symbound.checking.grading.inert_terms import apply, minus, over
from symbound.checking.grading.term_conversion import of_sympy
from symbound.checking.grading.term_values import Arithmetic, Point, Unsure, at_enough_precision
from symbound.errors import InputError, UnsupportedError
from symbound.language.syntax import Node
from symbound.model.function_classes import HypothesisClass
from symbound.model.instance import instantiate
from symbound.model.recognition.constraints import Among, Constraint
from symbound.model.setting import Setting
from symbound.model.single_predictor import Member
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import all_hold
from symbound.numerics.fold import NoValue
from symbound.numerics.rationals import from_flint
from symbound.questions.problems import class_of, sample_of
from symbound.suprema.conventions import convention_named


class Parameters:
    """The parameters of a class that is declared by a formula. Any other class has none."""

    def __init__(self, problem: Problem) -> None:
        self.hypotheses = class_of(problem.data)
        self.setting = Setting(self.hypotheses, sample_of(problem.data))
        self.convention = convention_named(problem.result.convention)
        self.vectors: dict[str, list[str]] = {}
        if isinstance(self.hypotheses, HypothesisClass) and self.setting.count:
            assert isinstance(self.setting.dimension, int)
            self.instance = instantiate(
                self.hypotheses._declaration, self.setting.twin(), self.setting.dimension
            )
            self.vectors = {key: [s.name.rstrip("'") for s in v] for key, v in self.instance.vectors.items()}

    def _at(self, formula: sp.Basic, weights: Mapping[str, Node]) -> Node:
        return of_sympy(formula).put({s.name: weights[s.name.rstrip("'")] for s in self.instance.parameters})

    def score(self, weights: Mapping[str, Node], signs: Sequence[int]) -> Node:
        """Return the normalised signed sum of the predictions that these weights make."""
        predictions = (self._at(value, weights) for value in self.setting.values(self.instance.formula))
        total = apply("add", *(apply("multiply", sign, value) for sign, value in zip(signs, predictions)))
        total = apply("abs", total) if self.convention.is_absolute else total
        return over(apply("multiply", self.convention.numerator, total), len(signs))

    def admits(self, weights: Mapping[str, Node], comparer: Comparer, deadline: Deadline) -> bool | None:
        """Whether the weights are feasible for all values of the constants, up to their rounding."""
        if any(isinstance(each, Among) and each.is_hull for each in self.instance.constraints):
            return self._is_member(weights, deadline)
        condition = apply("and", *(self._condition(each, weights) for each in self.instance.constraints))

        def holds(at: Arithmetic, test: Node) -> bool:
            if test.operation in ("and", "or"):
                return (all if test.operation == "and" else any)(holds(at, part) for part in test.children)
            at.blur = fmpq(0)
            if at.truth(test):
                return True
            at.blur = comparer.tolerance
            blurred = at(test.children[0]) if test.operation in ("<=", ">=", "=") else None
            return isinstance(blurred, arb) and blurred.contains(0)

        def holds_at(point: Point) -> bool | None:
            try:
                return at_enough_precision(lambda at: holds(at, condition), point, deadline)
            except NoValue:
                return False
            except Unsure:
                return None

        return all_hold(set(map(holds_at, comparer.points([condition], deadline))))

    def _condition(self, constraint: Constraint, weights: Mapping[str, Node]) -> Node:
        if not isinstance(constraint, Among):
            return self._at(constraint, weights)
        own = [self._at(symbol, weights) for symbol in constraint.symbols]
        return apply(
            "or",
            *(
                apply("and", *(apply("=", minus(a, of_sympy(b))) for a, b in zip(own, point)))
                for point in constraint.points
            ),
        )

    def _is_member(self, weights: Mapping[str, Node], deadline: Deadline) -> bool | None:
        assert isinstance(self.hypotheses, HypothesisClass)
        values = {key: exact_number(term, deadline) for key, term in weights.items()}
        if None in values.values() or self.setting.symbols:
            return None
        try:
            Member.of(self.hypotheses, values, self.setting)
        except (InputError, UnsupportedError) as error:
            is_rounded = any(term.has("decimal") for term in weights.values())
            return None if is_rounded or isinstance(error, UnsupportedError) else False
        return True


def exact_number(term: Node, deadline: Deadline) -> sp.Rational | None:
    """Return the term's value if it is a short fraction, else None."""
    try:
        value = None if term.free_names() else at_enough_precision(lambda at: at(term), Point({}), deadline)
    except (NoValue, Unsure):
        return None
    return from_flint(value) if isinstance(value, fmpq) and value.height_bits() < 200 else None
