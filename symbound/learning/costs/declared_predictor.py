"""A predictor as the user gave it: a formula, or a prediction for each point or condition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.decimals import is_huge
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Prose, listed, say
from symbound.derivation.typed_notation import written
from symbound.errors import InputError, QuestionMention
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_formula
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.to_sympy import Reader, Requirement, Value
from symbound.learning.costs.prediction_rule import Point, Rule
from symbound.model.constants import Constants
from symbound.model.declaration import check_calls, coordinate_name, coordinate_of
from symbound.model.grid import Grid
from symbound.model.instance import check_coordinates
from symbound.model.labels import SIGNS, outcome_of, shown_outcome
from symbound.model.single_predictor import names_in_predictor
from symbound.numerics.piecewise import choice

GUESS = nt.Call(sp.Symbol("f"), sp.Symbol("x"))
_SHOWN_CASES = 12
_FORMS = 'A predictor is a formula such as "2*x" or "x >= 0", a result with one, or a dict of predictions.'


@dataclass(frozen=True)
class Case:
    """One case of a predictor: a point or condition, and the prediction there."""

    where: Point | Node | None  # None for the default case
    prediction: Node | str  # a string is a word


class Predictor:
    """A parsed predictor, not yet tied to the symbols of a question."""

    def __init__(self, declared: Any, constants: Any = None) -> None:
        if isinstance(declared, Result):
            declared = _of_result(declared)
        if isinstance(declared, sp.Piecewise):
            declared = _of_cases(declared)
        # A fitted weight may be a fraction of 80 digits, which is shown as one decimal, and not as two.
        self._long = (
            declared if isinstance(declared, sp.Expr) and any(map(is_huge, declared.atoms())) else None
        )
        pairs = list(declared.items()) if isinstance(declared, Mapping) else declared
        self.is_formula = not isinstance(pairs, list | tuple)
        if self.is_formula:
            if callable(declared) and not isinstance(declared, sp.Basic):
                raise InputError(_FORMS)
            self.cases = [Case(None, parse_formula(as_text(declared, "The predictor")))]
        elif 0 < len(pairs) <= limits.FINITE_SET and all(_is_pair(pair) for pair in pairs):
            self.cases = [Case(_where(where), _prediction(value)) for where, value in pairs]
        else:
            raise InputError(_FORMS)
        check_calls(self.nodes)
        used = [name for node in self.nodes for name in names_in_predictor(node)]
        for node in self.nodes:
            if size := node.names().get("n"):
                raise size.place.error("A predictor cannot use the size n.")
        stated = Constants.declare(constants)
        if taken := sorted(name for name in stated.names if name == "y" or coordinate_of(name)[0] == "x"):
            raise InputError(f"'{taken[0]}' cannot be a constant: it is a variable.", keys=["constants"])
        self.constants = Constants().including(used, (), pairs) | stated

    @cached_property
    def nodes(self) -> list[Node]:
        return [
            part for case in self.cases for part in (case.where, case.prediction) if isinstance(part, Node)
        ]

    def read(
        self, symbols: Mapping[str, sp.Expr], inputs: Sequence[sp.Expr]
    ) -> tuple[Rule, list[Requirement]]:
        """Convert the predictor to a Rule in these inputs, with the requirements that keep it defined."""
        scope: dict[str, Value] = {**symbols, "x": tuple(inputs)}
        scope |= {coordinate_name("x", j): value for j, value in enumerate(inputs, 1)}
        for node in self.nodes:
            check_coordinates(node, scope)
        reader, rule = Reader(scope), Rule(tuple(inputs), {}, [], self._outputs())
        for case in self.cases:
            value = case.prediction
            if isinstance(value, Node):
                value = (
                    choice(reader.condition(value), 1, -1)
                    if value.kind in CONDITIONS
                    else reader.scalar(value)
                )
            if not isinstance(case.where, tuple):
                rule.cases.append((reader.condition(case.where) if case.where else sp.true, value))
            elif len(case.where) != len(inputs):
                raise InputError(
                    f"Wrong dimension: each point of the predictor needs {len(inputs)} coordinate(s)."
                )
            elif rule.points.setdefault(case.where, value) != value:
                raise InputError("The predictor gives one point two predictions. Keep one.")
        return rule, reader.requirements

    def _outputs(self) -> tuple[sp.Expr, ...]:
        node = self.cases[0].prediction
        if not self.is_formula or isinstance(node, str):
            return ()
        return SIGNS if node.kind in CONDITIONS or (node.kind, node.text) == ("call", "sign") else ()

    def given(self) -> Given:
        node = self.cases[0].prediction
        if not self.is_formula or isinstance(node, str):
            words = say("{} is {}.", GUESS, listed(list(self._sentences())))
            if sum(isinstance(case.where, Node) for case in self.cases) > 1:
                words += say(" The first case that applies counts.")
            return Given("Predictor", words)
        if node.kind in CONDITIONS:
            words = say(
                "{} is {} where {}, and {} elsewhere.", GUESS, nt.Signed(1), written(node), nt.Signed(-1)
            )
            return Given("Predictor", words)
        has_sign = any(part.kind == "call" and part.text == "sign" for part in node.walk())
        words = say("The sign of 0 is {}.", nt.Signed(1)) if has_sign else ()
        return Given(
            "Predictor",
            words,
            nt.Chain(GUESS, "=", written(node)) if self._long is None else nt.Chain(GUESS, "≈", self._long),
        )

    def _sentences(self) -> Iterator[Prose]:
        is_long = len(self.cases) > _SHOWN_CASES
        for case in self.cases[: 3 if is_long else None]:
            value = shown_outcome(
                written(case.prediction) if isinstance(case.prediction, Node) else case.prediction
            )
            if isinstance(case.where, tuple):
                yield say("{} at {}", value, nt.Chain(sp.Symbol("x"), "=", nt.row(case.where)))
            elif case.where:
                yield say("{} where {}", value, written(case.where))
            else:
                yield say("{} elsewhere", value)
        if is_long:
            yield say("and so on, for {} more cases", len(self.cases) - 3)

    def _as_data(self) -> dict[str, Any]:
        """The predictor as a problem file holds it: text, or rows of [point or condition, prediction]."""
        first = self.cases[0].prediction
        data: Any = (
            first.place.source if self.is_formula and isinstance(first, Node) else list(map(_row, self.cases))
        )
        return {"predictor": data, "constants": self.constants.text or None}


def _of_result(result: Result) -> Any:
    rule, formula = result.parts.get("rule"), result.parts.get("formula")
    if rule and (
        formula is None or isinstance(formula, sp.Piecewise) or any(isinstance(a, str) for _, a in rule)
    ):
        *others, (where, action) = rule
        return [*others, (sp.true if isinstance(where, sp.logic.boolalg.Boolean) else where, action)]
    if formula is None:
        raise InputError(
            "This result holds no predictor. Give one from erm or ", QuestionMention("optimal_predictor"), "."
        )
    return formula


def _of_cases(cases: sp.Piecewise) -> list[tuple[Any, sp.Expr]]:
    """Convert a Piecewise to (where, value) pairs. A test such as x = 3 becomes a point, for fast lookup."""
    tests = cases.atoms(sp.core.relational.Relational)
    if not all(str(test.lhs) == "x" and test.rhs.is_Rational for test in tests):
        return [(where, value) for value, where in cases.args]
    equations = {test: sp.false for test in tests if isinstance(test, sp.Eq)}
    rest = cases.xreplace(equations)
    points = [
        (test.rhs, _value_at(cases, {test.lhs: test.rhs})) for test in sorted(equations, key=lambda t: t.rhs)
    ]
    others = [(where, value) for value, where in rest.args] if rest.is_Piecewise else [(True, rest)]
    return [*points, *(pair for pair in others if pair[1] is not sp.nan)]


def _value_at(formula: sp.Expr, point: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    while formula.is_Piecewise:
        formula = next((value for value, where in formula.args if where.xreplace(point)), sp.nan)
    return formula


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list | tuple) and len(pair) == 2


def _where(where: Any) -> Point | Node | None:
    if where is True or where is sp.true or (isinstance(where, str) and where == "otherwise"):
        return None
    if isinstance(where, str | sp.logic.boolalg.Boolean):
        plain = where if isinstance(where, str) or not where.has(sp.ITE) else sp.to_nnf(where, simplify=False)
        node = parse_formula(as_text(plain, "A condition"))
        if node.kind in CONDITIONS:
            return node
    grid = Grid.of([where], "point")
    if grid.names() - {"pi"}:
        raise InputError('Each key of a predictor is a numeric point, a condition in x, or "otherwise".')
    return grid.exact(grid.cells[0], {})


def _prediction(value: Any) -> Node | str:
    """Parse a prediction.

    Text is a number or a word. A formula is a sympy expression, or {"formula": text}.
    """
    if isinstance(value, Mapping) and value.keys() == {"formula"}:
        return parse_formula(as_text(value["formula"], "A prediction"))
    outcome = value if isinstance(value, sp.Basic) else outcome_of(value)
    return outcome if isinstance(outcome, str) else parse_formula(as_text(outcome, "A prediction"))


def _row(case: Case) -> list[Any]:
    where: Any = case.where.place.source if isinstance(case.where, Node) else "otherwise"
    if isinstance(case.where, tuple):
        where = [as_text(value, "A point") for value in case.where]
        where = where[0] if len(where) == 1 else where
    if isinstance(case.prediction, str):
        return [where, case.prediction]
    text = case.prediction.place.source
    return [where, {"formula": text} if case.prediction.names() else text]
