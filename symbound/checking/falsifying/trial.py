"""Compute the quantities of a claim in one case."""

import math
from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import sympy as sp

from symbound import limits
from symbound.checking.falsifying import listed_quantities
from symbound.checking.falsifying.bound_classes import (
    ClassBuilder,
    NotDeclarable,
    is_classifier,
)
from symbound.checking.falsifying.calculator import EXACT, INFINITIES, Calculator, Unanswered, Undefined
from symbound.checking.falsifying.class_expressions import (
    ClassVariable,
    Mapped,
    SingleFunction,
    class_names,
    variable_name,
)
from symbound.checking.falsifying.known_families import Formula
from symbound.checking.falsifying.listed_quantities import Rows
from symbound.checking.falsifying.nested_values import NestedValues, Place
from symbound.checking.falsifying.outcomes import Indices, outcomes
from symbound.checking.falsifying.quantities import CONVENTIONS, SAMPLE, Nested, Quantity
from symbound.checking.falsifying.search_state import Case, SearchState, point_scope
from symbound.complexity.empirical_complexity import computed_complexity
from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.errors import InputError
from symbound.language.syntax import Node
from symbound.language.to_sympy import Value, Vector
from symbound.model.class_tree import FunctionClass, hole
from symbound.model.fixed_constants import with_constants
from symbound.model.function_classes import FiniteClass
from symbound.model.sample import Sample
from symbound.model.setting import SIZE
from symbound.numerics.balls import ball
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.shattering.labelings import labelings
from symbound.shattering.vc import vc_dimension
from symbound.suprema.conventions import convention_named

_EXACT_COUNT, _EXACT_MEAN = 1000, 24  # the largest n for which 2^n, and a mean over signs, are written out


@dataclass(frozen=True)
class Measurement:
    """A quantity's value, with the `result` of the question that gave it, or else the `rows` that gave it."""

    value: sp.Expr
    rows: Rows = ()
    result: Result | None = None
    declared: FunctionClass | None = None
    names: tuple[tuple[FunctionClass, sp.Expr], ...] = ()
    formula: Formula | None = None  # for a class from a known family
    bounds: Bounds | None = None  # where the value is only enclosed


class Trial:
    """One case of a claim, whose classes and quantities are computed on demand."""

    def __init__(self, state: SearchState, case: Case) -> None:
        self.state, self.claim, self.case = state, state.claim, case
        self.scope: dict[str, sp.Expr] = {
            **case.constants,
            **dict.fromkeys(self.claim.space.dimension_names, sp.Integer(case.dimension)),
            "n": sp.Integer(case.size),
        }
        self._rows: dict[FunctionClass | str, Rows] = {}
        self._measured: dict[Quantity, Measurement] = {}
        self._sampled: dict[Indices, Trial] = {}
        self.nested = NestedValues(self)

    @property
    def place(self) -> Place:
        return Place(self.case.sample or tuple(range(self.case.size)))

    def on(self, sample: Indices) -> "Trial":
        """Return the trial whose columns are this sample."""
        if not self.case.masses:
            return self
        if sample not in self._sampled:
            self._sampled[sample] = Trial(self.state, self.case.restricted(sample))
        return self._sampled[sample]

    def for_each_sample(self, formula: Node) -> Iterator["Trial"]:
        """Yield this trial with each sample on which the formula has to be tested. They share all values."""
        if not self.case.masses or SAMPLE not in self.claim.quantities.needs(formula):
            yield self
            return
        for outcome in outcomes(self.case.masses, self.case.size):
            other = copy(self)
            other.case = replace(self.case, sample=outcome.sample)
            yield other

    def at(self, index: int) -> dict[str, Value]:
        """Return the values of all names at the point with this index."""
        values = {**self.scope, **(point_scope(self.case.points[index]) if self.case.points else {})}
        values |= {name: row[index] for name, row in self.case.functions.items()}
        return values | ({"y": self.case.labels[index]} if self.case.labels else {})

    def calculator(self, formula: Node) -> Calculator:
        """Return a calculator that knows the constants, and the quantities that occur in the formula."""
        values, enclosures = dict(self.scope), {}
        for name, quantity in self.claim.quantities.within(formula).items():
            measured = self.measure(quantity)
            values[name] = measured.value
            if measured.bounds:
                values[name] = sp.Symbol(name, real=True)
                enclosures[values[name]] = measured.bounds
        return Calculator(values, enclosures)

    def measure(self, quantity: Quantity | Nested) -> Measurement:
        if isinstance(quantity, Nested):
            return Measurement(self.nested.value(quantity, self.place))
        if self.case.masses:
            return self.on(self.case.sample).measure(quantity)
        if quantity not in self._measured:
            self.state.check_time()
            by_rule = self._by_family(quantity) if self.case.families else self._by_formula(quantity)
            self._measured[quantity] = by_rule or self._by_listing(quantity)
        return self._measured[quantity]

    def exact_on(self, sample: Indices, quantity: Quantity) -> sp.Expr:
        measured = self.on(sample).measure(quantity)
        if measured.bounds:
            raise Unanswered(
                "A quantity inside another has only an enclosure. Use a class with exact values."
            )
        return measured.value

    def members(self, name: str) -> Rows:
        """Return the prediction vectors of the class with this name."""
        if name in self.case.families:
            return tuple((value,) for value in self.case.families[name].values)
        if name not in self._rows:
            self._rows[name] = self.case.classes.get(name) or self._bound_rows(name)
        return self._rows[name]

    def rows(self, term: FunctionClass) -> Rows:
        """Return the prediction vectors of a class expression. For a hull, return those that span it."""
        if isinstance(term, ClassVariable):
            return self.members(term.node.text)
        if term not in self._rows:
            self._rows[term] = tuple(dict.fromkeys(self._listing(term)))
        return self._rows[term]

    def _listing(self, term: FunctionClass) -> Iterator[Vector]:
        parts = list(map(self.rows, term._parts))
        if isinstance(term, SingleFunction):
            yield tuple(self.state.at_point(term.node, self.at(index)) for index in range(self.case.width))
        elif not isinstance(term, Mapped):
            yield from (row for rows in parts for row in rows)
        elif math.prod(map(len, parts)) > limits.CLAIM_MEMBERS:
            raise Unanswered(
                f"A listed class may have {limits.CLAIM_MEMBERS:,} members. Combine fewer classes."
            )
        else:
            constants = tuple(map(self.scope.get, term.formula.names()))

            def value(column: Vector) -> sp.Expr:
                self.state.check_time()
                found = Calculator(self.scope | {hole(k): v for k, v in enumerate(column)})(term.formula)
                if found in INFINITIES:
                    raise Undefined("The values of a function must be finite.", term.node.place.pointer)
                return found

            known: dict[Vector, sp.Expr] = self.state.once((term, constants), dict)
            for members in product(*parts):
                columns = list(zip(*members))
                known |= {column: value(column) for column in columns if column not in known}
                yield tuple(known[column] for column in columns)

    def _bound_rows(self, name: str) -> Rows:
        hypotheses = self.claim.bindings.classes[name]
        with self.state.asking() as timeout:
            if isinstance(hypotheses, FiniteClass):
                return tuple(
                    dict.fromkeys(hypotheses._grid.exact(row, self.scope) for row in hypotheses._grid.cells)
                )
            try:
                found = labelings(with_constants(hypotheses, self.scope), self._sample, timeout=timeout)
            except InputError as error:
                if is_classifier(hypotheses):
                    raise
                raise Unanswered(
                    f"This use of {name} needs its members listed, which works for finite classes and "
                    f"classifiers. Leave {name} unbound, or use it in sums, unions, multiples and functions "
                    "inside R(...)."
                ) from error
        if found.kind != "exact":
            raise Unanswered(f"The labelings of {name} could not all be decided.")
        return tuple(tuple(map(sp.S, each["labeling"])) for each in found.witness)

    @cached_property
    def _sample(self) -> Sample:
        return Sample(self.case.points, self.case.labels or None)

    def _by_family(self, quantity: Quantity) -> Measurement:
        family, function = self.case.families[variable_name(quantity.term)], quantity.function

        def formula() -> Formula:
            if function in CONVENTIONS:
                return family.complexity(convention_named(CONVENTIONS[function]))
            return family.read_off(function, quantity.order)

        key, at = (family, function, quantity.order), (self.case.size, self.case.is_exact)
        return self.state.once((*key, *at), lambda: _at_size(self.state.once(key, formula), *at))

    def _by_formula(self, quantity: Quantity) -> Measurement | None:
        term, case = quantity.term, self.case
        bound = {
            name: hypotheses
            for name, hypotheses in self.claim.bindings.classes.items()
            if name in class_names(term) and not isinstance(hypotheses, FiniteClass)
        }
        if bound and quantity.function == "VC":
            return self._vc_dimension(quantity)
        is_listed = not bound or (not variable_name(term) and all(map(is_classifier, bound.values())))
        if quantity.function not in CONVENTIONS or (is_listed and case.size <= limits.CLAIM_LISTED_POINTS):
            return None
        declarer = ClassBuilder(bound, self.scope, self.rows)

        def compute() -> Measurement | None:
            with self.state.asking() as timeout:
                try:
                    declared = declarer.declare(term)
                except NotDeclarable:
                    return None
                sample = self._sample if case.points else None
                convention = CONVENTIONS[quantity.function]
                result = computed_complexity(
                    declared, sample, convention=convention, timeout=timeout, progress=False
                )
            return replace(_certain(result), declared=declared, names=tuple(declarer.names))

        return self.state.once((quantity, self._inputs_of(quantity)), compute)

    def _inputs_of(self, quantity: Quantity) -> Hashable:
        """Return the parts of the case on which a quantity depends, as a cache key."""
        case = self.case
        names = [*quantity.argument.names(), *sorted(self.claim.bindings.constants.names)]
        drawn = tuple(case.classes.get(name) for name in class_names(quantity.term))
        columns = case.points, case.labels, tuple(case.functions.values())
        return case.size, columns, drawn, tuple(map(self.scope.get, names))

    def _vc_dimension(self, quantity: Quantity) -> Measurement:
        if not isinstance(quantity.term, ClassVariable):
            raise quantity.node.place.error("VC takes a bound class by its name alone. Declare this class.")
        hypotheses = self.claim.bindings.classes[quantity.term.node.text]

        def compute() -> Measurement:
            with self.state.asking() as timeout:
                declared = with_constants(hypotheses, self.scope)
                result = vc_dimension(declared, dimension=self.case.dimension, timeout=timeout)
            return replace(_certain(result), declared=declared)

        constants = tuple(self.scope[name] for name in sorted(hypotheses._constants.names))
        return self.state.once((quantity, self.case.dimension, constants), compute)

    def _by_listing(self, quantity: Quantity) -> Measurement:
        rows, function = self.rows(quantity.term), quantity.function
        cells = [value for row in rows for value in row]
        if function in CONVENTIONS:
            value = listed_quantities.complexity(rows, convention_named(CONVENTIONS[function]))
        elif function in ("size", "VC"):
            rows = listed_quantities.distinct(rows)
            value = sp.Integer(len(rows if function == "size" else listed_quantities.shattered(rows)))
        elif function == "maxnorm":
            value = EXACT.largest([listed_quantities.norm(row, quantity.order) for row in rows])
        elif function in ("max", "min"):
            side = 1 if function == "max" else -1
            value = side * EXACT.largest([side * cell for cell in dict.fromkeys(cells)])
        elif function == "prod":
            value = EXACT.multiply(cells)
        else:
            value = sp.Add(*cells) / (len(cells) if function == "mean" else 1)
        return Measurement(value, rows)


def _certain(result: Result) -> Measurement:
    is_enclosed = result.kind == "enclosure" and result.lower.is_finite and result.upper.is_finite
    if result.confidence != 1 or not (result.kind == "exact" or is_enclosed):
        raise Unanswered("A quantity has only an estimate or a bound on one side. Use fewer points.")
    if result.kind == "exact":
        return Measurement(result.value, result=result)
    bounds = Bounds(constant_bounds(result.lower).low, constant_bounds(result.upper).high)
    return Measurement(result.value, result=result, bounds=bounds)


def _at_size(formula: Formula, size: int, is_exact: bool) -> Measurement:
    """Put n into a closed form. Unless `is_exact`, a long number is enclosed, which is far quicker."""
    value, count = nt.plain(formula.form), sp.Integer(size)
    has_power = any(power.exp.has(SIZE) for power in value.atoms(sp.Pow))
    if is_exact or not has_power or size <= (_EXACT_COUNT if value.is_Pow else _EXACT_MEAN):
        return Measurement(value.subs(SIZE, count), formula=formula)
    enclosed = ball(value, 128, {SIZE: ball(count, 128)})
    if value.is_Pow or enclosed.rel_accuracy_bits() < 64:
        raise Unanswered("A quantity is too large to work with.")
    near = float(enclosed)
    bounds = Bounds(*(np.nextafter(near, end) for end in (-np.inf, np.inf)))
    return Measurement(sp.Float(near), formula=formula, bounds=bounds)
