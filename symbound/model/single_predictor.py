"""One predictor: a formula of its own, or a member of a class. Also its mean cost on a sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from symbound import limits
from symbound.derivation.enclosed import mean_of_total
from symbound.derivation.indices import LABEL, POINT
from symbound.errors import InputError, TooLargeError, UnsupportedError, argument
from symbound.language.from_sympy import as_text
from symbound.language.numbers import substitute
from symbound.language.parser import check_glued, parse_formula
from symbound.language.syntax import Node
from symbound.language.to_sympy import RESERVED, Requirement
from symbound.model.declaration import coordinate_of
from symbound.model.function_classes import HypothesisClass
from symbound.model.grid import Grid
from symbound.model.instance import Instance, instantiate
from symbound.model.losses import BoundLoss
from symbound.model.pointwise import column_bounds
from symbound.model.recognition.constraints import Among, Constraint
from symbound.model.setting import Setting
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.indicators import plain_cost

_EXACT_POINTS = 5_000


def names_in_predictor(formula: Node) -> list[str]:
    """The names other than the inputs in a predictor's formula. Refuses one that uses the label."""
    check_glued(formula, {"x"})
    names = formula.names()
    if "y" in names:
        raise names["y"].place.error("A predictor cannot use the label y.")
    return [name for name in names if coordinate_of(name)[0] != "x"]


def singleton_class(predictor: Any, constants: Any = None) -> HypothesisClass:
    """Make the class whose only member is this formula or condition in x. Other names are real constants."""
    names = names_in_predictor(parse_formula(as_text(predictor, "The predictor")))
    free = [f"{name} in R" for name in names if name not in RESERVED]
    stated = [] if constants is None else [as_text(constants, "constants", "; ")]
    return HypothesisClass(predictor, constants=[*stated, *free] or None)


@dataclass(frozen=True)
class Member:
    """A hypothesis, picked by the values of its parameters."""

    formula: sp.Expr  # in the point
    values: dict[str, tuple[sp.Expr, ...]]

    @classmethod
    def of(cls, hypotheses: HypothesisClass, values: Mapping[Any, Any], setting: Setting) -> "Member":
        """Pick a member by its parameters. A vector is given whole, as "w": [1, 2], or by coordinates."""
        assert isinstance(setting.dimension, int)
        instance = instantiate(hypotheses._declaration, setting.twin(), setting.dimension)
        point = _point(instance, {str(name): value for name, value in values.items()}, setting)
        for constraint in instance.constraints:
            condition = _condition(constraint, point, setting.facts)
            if setting.facts.holds(condition) is False:
                raise InputError(
                    f"The predictor is not in the class: its parameters do not meet '{hypotheses._where}'.",
                    keys=["predictor", "where"],
                )
            setting.knowledge.require(condition, "")
        for requirement in instance.requirements:
            setting.require_at_points(
                Requirement(substitute(requirement.condition, point), requirement.place)
            )
        named = {name: tuple(map(point.__getitem__, vector)) for name, vector in instance.vectors.items()}
        return cls(substitute(instance.formula, point), named)

    def as_data(self) -> dict[str, Any]:
        texts = {name: [as_text(value, name) for value in vector] for name, vector in self.values.items()}
        return {name: vector if len(vector) > 1 else vector[0] for name, vector in texts.items()}


def _point(instance: Instance, values: Mapping[str, Any], setting: Setting) -> dict[sp.Symbol, sp.Expr]:
    point: dict[sp.Symbol, sp.Expr] = {}
    for name, value in values.items():
        meant = instance.scope.get(name)
        symbols = meant if isinstance(meant, tuple) else (meant,)
        if not set(symbols) <= set(instance.parameters):
            raise InputError(
                f"The class has no parameter {name[:40]!r}. It has {', '.join(instance.vectors)}."
            )
        grid = Grid.of([value], "value")
        if unknown := grid.names() - setting.symbols.keys() - {"pi"}:
            raise InputError(
                f"The value of {name} holds '{min(unknown)}', which is no constant of the class."
            )
        if grid.cells.size != len(symbols):
            raise InputError(f"Wrong dimension: {name} needs {len(symbols)} value(s), not {grid.cells.size}.")
        point |= zip(symbols, grid.exact(grid.cells[0], setting.symbols))
    if missing := [name for name, vector in instance.vectors.items() if not point.keys() >= set(vector)]:
        raise InputError(f"The predictor gives no value for {', '.join(missing)}. Give every parameter one.")
    return point


def _condition(constraint: Constraint, point: Mapping[sp.Symbol, sp.Expr], facts: Facts) -> sp.Basic:
    if not isinstance(constraint, Among):
        return substitute(constraint, point)
    own = [point[symbol] for symbol in constraint.symbols]
    listed = constraint.is_listed(own)
    if not constraint.is_hull or facts.holds(listed):
        return listed
    from symbound.numerics.z3_solver import contradictory

    if not all(value.is_Rational for row in (own, *constraint.points) for value in row):
        raise UnsupportedError(
            "A point in a hull must be rational. Give ", argument("empirical_cost"), " instead."
        )
    return sp.false if contradictory(constraint.as_mixture(own)[1]) else sp.true


def loss_on_sample(loss: BoundLoss, prediction: sp.Expr, setting: Setting) -> sp.Expr:
    """Return the loss as a formula in the point and its label, checked to be defined on the sample."""
    if loss.cost._name == "table":
        loss.cost._check(set(setting.values(prediction)), set(setting.values(LABEL[POINT])))
    loss = loss.using(setting.symbols)
    formula = plain_cost(loss(prediction, LABEL[POINT]))
    for requirement in dict.fromkeys(loss.requirements):
        setting.require_at_points(requirement)
    return formula


def sample_mean(formula: sp.Expr, setting: Setting) -> sp.Expr:
    """Average a formula over the sample: exactly if that is short or symbolic, and else as a `Within`."""
    size = setting.size
    is_exact_only = not setting.takes_floats(formula)
    if is_exact_only or size <= _EXACT_POINTS:
        try:
            total = sp.Add(*setting.values(formula))
        except TooLargeError:
            if is_exact_only:
                raise
        else:
            is_short = len(sp.Add.make_args(total)) <= limits.TALLY_POINTS and total.count_ops() < 100
            if not total.is_number or is_short:
                return total / size
    bounds = column_bounds(setting, formula)
    if (bounds.low == bounds.high).all() and (bounds.low % 1 == 0).all():
        return sp.Integer(sum(map(int, bounds.low))) / size
    return mean_of_total(iv.total(bounds), size, digits=12)
