"""The goal of finding the bias and the variance, with the facts and the notation that its methods use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symbound import mentions
from symbound.derivation import notation as nt
from symbound.derivation.indices import LABEL
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Prose, Step, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.language.from_sympy import symbols_in
from symbound.language.numbers import substitute
from symbound.learning.bias_variance.finding import (
    FITTED,
    MEAN,
    OPTIMAL,
    Finding,
    RuleFindings,
    squared_gap,
    variance_of,
)
from symbound.learning.bias_variance.label_moments import LabelMoments, Point, target_of
from symbound.learning.bias_variance.shortest_form import shortest_equivalent
from symbound.learning.bias_variance.training import Training
from symbound.learning.fitting.exact_matrices import matching_weights
from symbound.learning.integration.expectation import expectation
from symbound.learning.integration.tail_growth import has_all_moments
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.extents import spans_in
from symbound.model.grid import Grid
from symbound.model.spans import Span


@dataclass(eq=False)
class BiasVariance(Training[RuleFindings]):
    """The mean predictor, the squared bias and the variance of a fit under the squared cost.

    A method may find only some of the three, so `found` collects them.
    """

    x = sp.Symbol("x")
    point: Point | None = None  # the test input, unless the terms are averaged over x
    at: object = None  # the same, as plain data

    def __post_init__(self) -> None:
        self.label = self.context.population.numeric_label("The squared cost needs a label that is a number")
        self.found = RuleFindings()

    def refusal(self, obstacles: Sequence[UnsupportedError]) -> UnsupportedError:
        if self.effort.may_estimate:
            return obstacles[-1]  # that of the simulation
        reason = f" {obstacles[0]}" if obstacles else ""
        return UnsupportedError(
            f"No exact rule applies to this class and distribution.{reason} ", mentions.ALLOW_SIMULATION
        )

    def set_point(self, at: object) -> None:
        """Parse `at`, and make it the test input."""
        count, setting = len(self.inputs), self.setting
        if count > 1 and isinstance(at, str | sp.Symbol) and str(at).strip() == "x":
            at = [symbol.name for symbol in self.plain.values()]
        grid = Grid.of(at if isinstance(at, str) else [at], "point")
        if grid.cells.size != count:
            raise InputError(
                "Wrong dimension: ", argument("at"), f" needs {count} coordinate(s), not {grid.cells.size}."
            )
        if taken := grid.names() & {"y", "n", *(symbol.name for symbol in self.parameters)}:
            raise InputError(
                f"'{min(taken)}' cannot name the point in ", argument("at"), ". Call it x.", keys=["at"]
            )
        symbols = {name: sp.Symbol(name, real=True) for name in grid.names() - {"pi"}} | setting.symbols
        own = {symbol.name: symbol for symbol in self.plain.values()} | symbols_in(at)
        self.own_symbols |= {symbols[name]: own[name] for name in own.keys() & symbols.keys()}
        values = grid.exact(grid.cells.ravel(), symbols)
        if not all(value.is_real for value in values):
            raise InputError(argument("at"), " must be a point with real coordinates.", keys=["at"])
        self.point = dict(zip(self.inputs, values))
        self.at = grid.as_data(flat=True)[0] if len(grid.cells) == 1 else at
        self.context = self.context.reserving(map(str, sp.Tuple(*values).free_symbols))

    @cached_property
    def _target(self) -> LabelMoments:
        target = target_of(self.context.population)
        if target.is_tabulated:
            self._assume_distinct([[point[x] for x in self.inputs] for point, _ in target.points or ()])
        return target

    def _assume_distinct(self, rows: list[list[sp.Expr]]) -> None:
        symbolic = [row for row in rows if sp.Tuple(*row).free_symbols]
        for row, other in ((row, other) for row in symbolic for other in rows if other is not row):
            gaps = (sp.Ne(*sp.ordered((a, b)), evaluate=False) for a, b in zip(row, other) if a != b)
            self.setting.knowledge.require(sp.Or(*gaps), "Two equal points are written differently.")

    @property
    def target(self) -> sp.Expr:
        return self._target.mean

    @property
    def noise(self) -> sp.Expr:
        return self._target.variance

    @property
    def points(self) -> list[tuple[Point, sp.Expr]] | None:
        """Each value of the input with its probability, if they are finitely many."""
        return self._target.points

    @property
    def is_tabulated(self) -> bool:
        return self._target.is_tabulated

    @property
    def target_weights(self) -> Sequence[sp.Expr] | None:
        """The only weights at which a linear class gives the optimal predictor, if terms show them."""
        found = matching_weights(self.form.features, self.form.offset, self.target, self.inputs)
        return found[0] if found and found[1] else None

    @cached_property
    def target_steps(self) -> list[Step]:
        return self._target.steps(self.shown)

    @cached_property
    def spans(self) -> dict[sp.Expr, Span]:
        """The range of each variable and each parameter."""
        variables = self.joint.laws if isinstance(self.joint, BayesianNetwork) else (*self.inputs, self.label)
        known = {symbol: self.joint.span(symbol) for symbol in variables}
        known |= dict.fromkeys(self.parameters, Span())
        for factor in self.factors:
            known |= spans_in(factor, self.facts)
        return known

    def is_tame(self, formula: sp.Expr) -> bool:
        """Whether all moments of the formula are proved finite, whatever the parameters are."""
        return has_all_moments(formula, self.joint, self.spans)

    def tail_warnings(self, quantity: str) -> list[Prose]:
        """The warning that a simulated quantity may be infinite, unless the label has all its moments."""
        warning = say(f"Warning: heavy tails are not ruled out, and {quantity} may be infinite.")
        return [] if self.is_tame(self.label) else [warning]

    @cached_property
    def place(self) -> Point:
        """The test point, with the label's mean and variance there if those are tabulated."""
        assert self.point is not None
        if not self.is_tabulated and substitute(self._target.density, self.point) != 0:
            return self.point
        for point, _ in self.points or ():
            if all(self.facts.zero(point[x] - value) for x, value in self.point.items()):
                return point
        raise InputError(
            "The distribution gives the label no law at that point, so there is no optimal prediction to "
            "compare with. Set ",
            argument("at"),
            " to a value that x takes.",
        )

    def point_remarks(self) -> list[Prose]:
        if self.point is None:
            return []
        if self.points is not None:
            gaps = ([point[x] - value for x, value in self.point.items()] for point, _ in self.points)
            is_outside = all(any(map(self.facts.nonzero, each)) for each in gaps)
        else:
            spans = ((self.joint.span(x), value) for x, value in self.point.items())
            gaps = ([span.low - value, value - span.high] for span, value in spans)
            is_outside = any(gap.is_finite and self.facts.positive(gap) for each in gaps for gap in each)
        remark = say(
            "The input never takes this value. The declared law of the label is taken to hold there too."
        )
        return [remark] if is_outside else []

    def over_inputs(self, formula: sp.Expr) -> sp.Expr:
        """The value at the test point if there is one, or else the mean over x, which may be a `Within`."""
        if self.point is not None:
            value = substitute(formula, self.place)
            if value.has(sp.zoo, sp.nan, sp.I, sp.oo):
                raise InputError(
                    "The class or the label is undefined at that point. Choose another for ",
                    argument("at"),
                    ".",
                )
            return value
        if self.points is not None:
            return sp.expand(sp.Add(*(mass * substitute(formula, point) for point, mass in self.points)))
        return expectation(formula, self.joint).value

    def exact_mean(self, formula: sp.Expr) -> sp.Expr | None:
        """The mean over one labelled point, or None unless it is finite and has a closed form."""
        try:
            value = expectation(formula, self.joint, exact=True).value
        except UnsupportedError:
            return None
        return None if value.has(sp.oo, -sp.oo, sp.zoo, sp.nan) else shortest_equivalent(value)

    def at_drawn_point(self, formula: sp.Expr, index: sp.Expr | int) -> sp.Expr:
        """Rewrite the formula in the coordinates and the label of point `index` of the dataset."""
        point = self.setting.coordinates(len(self.inputs), index)
        return formula.xreplace({self.label: LABEL[index], **dict(zip(self.inputs, point))})

    @property
    def test_input(self) -> sp.Expr:
        """The notation x = the test point."""
        return nt.Chain(self.x, "=", nt.row(list((self.point or {}).values())))

    def call(self, function: sp.Expr) -> sp.Expr:
        """The notation for the function applied to the test point, or to x if there is none."""
        return nt.Call(function, *([self.x] if self.point is None else self.point.values()))

    def averaged(self, body: sp.Expr) -> sp.Expr:
        return st.Expectation(body, self.x) if self.point is None else body

    def begin_mean(self) -> Finding:
        return Finding(nt.Call(MEAN, self.x))

    def begin_bias(self, lead: Iterable[Step] = ()) -> Finding:
        return Finding(self.averaged(squared_gap(self.call(MEAN), self.call(OPTIMAL))), lead)

    def begin_variance(self) -> Finding:
        return Finding(self.averaged(variance_of(self.call(FITTED))))
