"""A result's problem, read as declarations and turned into notation that the checker can evaluate."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import Any

import numpy as np
import sympy as sp

from symbound.checking.verifying import arithmetic as ar
from symbound.checking.verifying import families as fa
from symbound.checking.verifying import labelling
from symbound.checking.verifying.arithmetic import Array, Unknown
from symbound.checking.verifying.identities import is_identity
from symbound.checking.verifying.scope import Scope, World, word
from symbound.derivation import notation as nt
from symbound.errors import InputError
from symbound.language.parser import parse_clauses, parse_formula, parse_laws
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.writing import as_text
from symbound.model import classes as cl
from symbound.model.constants import Constants
from symbound.model.costs import Cost, cost_of
from symbound.model.described import AbstractClass, ReluNetwork
from symbound.model.dimensions import dimension_asked_by
from symbound.model.distributions.distribution import Distribution, distribution_of
from symbound.model.distributions.table import Table
from symbound.model.grid import Grid
from symbound.model.labels import SIGNS, Outcome, in_order, labels_of, outcome_of
from symbound.model.predictor import single
from symbound.model.sample import Sample
from symbound.model.written import written
from symbound.questions.problems import class_of, classes_of, sample_of

F, Y = sp.Symbol("f"), sp.Symbol("y")
_ERROR = nt.Terms(F, nt.Product(-1, Y))
# Costs of which something more is known than their values.
ZERO_ONE = nt.Call(nt.Mark("indicator"), nt.Chain(F, "≠", Y))
SQUARED, ABSOLUTE = nt.Power(_ERROR, 2), nt.Bars(_ERROR)
_FIRST_WORD = 10**6  # labels that are words are numbered from here
# Keys that hold one number or formula.
QUANTITIES = (
    "delta", "gap", "empirical_cost", "margin", "kl", "prior", "complexity", "errors",
    "variance", "ridge", "n",
)  # fmt: skip


def notation_of(value: object) -> sp.Expr:
    return written(parse_formula(as_text(value, "A value")))


def as_prediction(formula: sp.Basic, outputs: list[sp.Expr], is_condition: bool) -> sp.Basic:
    """A classifier as a choice between its outputs."""
    low, high = outputs or (-1, 1)
    formula = formula.args[0] if is_condition and formula.func is nt.Row else formula
    if formula.func is nt.Call and word(formula.args[0]) == "sign":
        return nt.Cases(high, nt.Chain(formula.args[1], "≥", 0), low)
    return nt.Cases(high, formula, low) if is_condition else formula


def cells_of(scope: Scope, grid: Grid) -> Array:
    if grid.is_machine and grid.cells.size > 4000:
        return grid.cells.astype(float)
    rows = [grid.exact(row, {name: sp.Symbol(name) for name in grid.names() - {"pi"}}) for row in grid.cells]
    return np.array(ar.alike(*(ar.stack(map(scope.value, row)) for row in rows)))


class Problem:
    """Raises a SymboundError where the data declare nothing."""

    def __init__(self, data: Mapping[str, Any], stated_outputs: Sequence[sp.Expr] = ()) -> None:
        if "data" in data:
            raise InputError("A result holds its points. It does not name a file to read them from.")
        self.data, self.ask = data, str(data.get("ask"))
        self.stated_outputs = tuple(stated_outputs)
        is_opaque = isinstance(data.get("class"), Mapping) and "black_box" in data["class"]
        self.classes: list[cl.FunctionClass] = (
            classes_of(data)
            if "classes" in data
            else [class_of(data)]
            if "class" in data and not is_opaque
            else []
        )
        self.subject = self.classes[0] if len(self.classes) == 1 else None
        of_sample = {key: value for key, value in data.items() if key != "n"}
        self.sample: Sample | None = (
            sample_of(of_sample) if of_sample.keys() & {"points", "support", "dimension"} else None
        )
        self.distribution: Distribution | None = distribution_of(data) if "distribution" in data else None
        self.cost: Cost | None = (
            cost_of(data) if "cost" in data else Cost("squared") if self.ask == "bias-variance" else None
        )
        rule = data.get("predictor")
        self.predictor = (
            single(rule, None if self.classes else data.get("constants")) if isinstance(rule, str) else None
        )
        self.quantities = {
            key: notation_of(data[key]) for key in QUANTITIES if isinstance(data.get(key), str | int | float)
        }

    @cached_property
    def key(self) -> str:
        """The same for problems that differ only in how the answer is to be found."""
        kept = sorted((k, v) for k, v in self.data.items() if k not in ("theorem", "form", "lemma"))
        return repr((kept, self.stated_outputs)).replace("'compare'", "'bound'")

    @cached_property
    def size(self) -> sp.Expr | None:
        """The number of points: a whole number, a name, or None."""
        tables = [leaf._grid for leaf in self.leaves if isinstance(leaf, cl.FiniteClass)]
        count = (
            (self.sample and self.sample.size)
            or len(self.data.get("losses", ()))
            or (tables and tables[0].cells.shape[1])
        )
        return sp.Integer(count) if count else self.quantities.get("n")

    @cached_property
    def leaves(self) -> list[cl.FunctionClass]:
        return [leaf for each in self.classes for leaf in each._leaves()]

    @cached_property
    def dimension(self) -> int | sp.Symbol:
        known = (self.sample and self.sample.dimension) or (
            self.distribution and self.distribution._dimension
        )
        asked = [dimension_asked_by(each, self.sample) for each in (*self.classes, self.predictor) if each]
        if not known and self.distribution and not any(isinstance(size, int) and size > 1 for size in asked):
            return sp.Symbol(str(self.distribution._source.dimension_name))
        stated = self.data.get("dimension")
        return known or (stated if isinstance(stated, int) else asked[0] if asked else 1)

    @cached_property
    def constants(self) -> Constants:
        declared = (*self.classes, self.sample, self.distribution, self.cost, self.predictor)
        own = Constants.declare(None if self.classes else self.data.get("constants"))
        return reduce(or_, (each._constants for each in declared if each is not None), own)

    @cached_property
    def dimension_names(self) -> set[str]:
        names = {
            name
            for leaf in self.leaves
            if isinstance(leaf, cl.HypothesisClass)
            for name in leaf._declaration.dimension_names
        }
        names |= self.sample._dimension_names if self.sample else set()
        names |= {self.distribution._source.dimension_name or "d"} if self.distribution else set()
        return (
            names | {"d", "d'"} | ({str(self.dimension)} if not isinstance(self.dimension, int) else set())
        ) - self.constants.names

    @cached_property
    def losses(self) -> list[sp.Expr]:
        return list(map(notation_of, self.data.get("losses", ())))

    @cached_property
    def cost_range(self) -> tuple[sp.Expr, ...]:
        """Its two ends, if it is declared."""
        text = self.data.get("cost_range")
        return () if text is None else written(parse_clauses(f"c in {text}")[0].children[1]).args[:2]

    @cached_property
    def other_formulas(self) -> list[sp.Expr]:
        """Those, beside the quantities, that may hold symbols of their own."""
        inequality = [notation_of(self.data["inequality"])] if "inequality" in self.data else []
        return [*self.losses, *self.cost_range, *inequality, *map(self.outcome, self.words)]

    @cached_property
    def laws(self) -> list[sp.Basic]:
        declared = self.data.get("distribution")
        return list(map(written, parse_laws(declared))) if isinstance(declared, str) else []

    def quantity(self, scope: Scope, key: str) -> Array:
        if key not in self.quantities:
            raise Unknown(f"the problem gives no {key}")
        return replace(scope, definitions={}, names={}).value(self.quantities[key])

    def cost_ends(self, scope: Scope) -> tuple[Array, Array]:
        """Of the declared range of the costs, or else 0 and 1."""
        low, high = map(scope.value, self.cost_range or (sp.S.Zero, sp.S.One))
        return low, high

    def family(self, world: World, declared: cl.FunctionClass | None = None) -> fa.Family:
        if (chosen := declared or self.subject) is None:
            raise Unknown("the class has no formula")
        return world.remembered(chosen, lambda: self._family(world, chosen))  # type: ignore[no-any-return]

    def _family(self, world: World, declared: cl.FunctionClass) -> fa.Family:
        scope = world.scope()
        if isinstance(declared, cl.HypothesisClass):
            return self._formula(scope, declared)
        if isinstance(declared, cl.FiniteClass):
            return fa.Table(cells_of(scope, declared._grid))
        if isinstance(declared, cl.KernelClass):
            return fa.Kernel(written(declared._kernel), written(declared._radius))
        if isinstance(declared, cl.AllFunctions):
            return fa.Everything(fa.Formula(F, (nt.Chain(F, "∈", written(declared._range)),), {"f": 1}))
        if isinstance(declared, AbstractClass):
            return fa.Counted(lambda scope, size: ar.smallest(*_counts(scope, declared, size)))
        if isinstance(declared, ReluNetwork):  # one unit in each layer: a part of the class
            unit, gain = sp.Symbol("u"), nt.Product(*map(written, declared._norms))
            inner = nt.Inner(unit, sp.Symbol("x"))
            formula = nt.Product(F, gain, nt.Call(nt.Mark("relu"), inner) if declared._norms[1:] else inner)
            conditions = nt.Chain(nt.Norm(unit, 2), "≤", 1), nt.Chain(F, "∈", nt.Braces(-1, 1))
            return fa.Formula(formula, conditions, {"u": world.dimension, "f": 1})
        assert isinstance(declared, cl.Combination)
        parts = [self.family(world, part) for part in declared._parts]
        if declared._operation in ("sum", "union", "hull"):
            return fa.Combined(declared._operation, parts)
        if declared._factor is not None:
            return fa.Mapped(nt.Product(written(declared._factor), F), {"f": parts[0]})
        return fa.Mapped(ZERO_ONE if declared._outer is None else written(declared._outer), {"f": parts[0]})

    def _formula(self, scope: Scope, declared: cl.HypothesisClass) -> fa.Formula:
        typed, sizes = declared._declaration, {}
        for name in typed.parameters:
            size = typed.vectors.get(name, 1) or scope.world.dimension
            sizes[name] = ar.whole(scope.value(written(size))) if isinstance(size, Node) else size
        formula = as_prediction(
            written(typed.formula), list(map(written, typed.outputs)), typed.formula.kind in CONDITIONS
        )
        return fa.Formula(formula, tuple(map(written, typed.constraints)), sizes, typed.inputs)

    def kernel(self, scope: Scope, x: Array, z: Array) -> Array:
        kernels = [leaf for leaf in self.leaves if isinstance(leaf, cl.KernelClass)]
        if len({leaf._kernel.place.source for leaf in kernels}) != 1:
            raise Unknown("it is not plain which kernel is meant")
        return fa.Kernel(written(kernels[0]._kernel), sp.S.One).between(scope, x, z)

    def about(self, declared: cl.FunctionClass) -> "Problem":
        """For one of several classes, each of which reads the labels in its own outputs."""
        other = copy(self)
        other.subject = declared
        return other

    def outputs(self, world: World) -> tuple[Array, Array] | None:
        """Of the classifiers that the problem is about."""
        if self._rule is None:
            return None
        return labelling.output_pair(world.scope(), self.family(world, self._rule))

    def _predicted(self, world: World) -> list[sp.Expr]:
        """Where the form does not show two outputs, the derivation's own reading of the labels counts."""
        rule = self._rule
        found = [] if rule is None else labelling.predicted(world.scope(), self.family(world, rule))
        return found if len(found) == 2 else list(self.stated_outputs) or found

    @property
    def _rule(self) -> cl.FunctionClass | None:
        about = self.predictor or self.subject or (self.classes[0] if self.classes else None)
        return about._parts[0] if isinstance(about, cl.Combination) and about._operation == "loss" else about

    @cached_property
    def words(self) -> list[Outcome]:
        labels = [*(labels_of(self.sample) if self.sample and self.sample._labels else ())]
        labels += getattr(self.distribution and self.distribution._source, "words", [])
        labels += [each for pair in (self.cost._entries if self.cost else ()) for each in pair]
        return in_order(label for label in labels if isinstance(label, str))

    def outcome(self, label: Outcome) -> sp.Expr:
        """A word is a formula under a cost for numbers, and else a code."""
        if not isinstance(label, str):
            return label
        if self.cost and not self.cost._is_classification:
            return notation_of(label)
        return sp.Integer(_FIRST_WORD + self.words.index(label))

    def coded(self, world: World, labels: list[Outcome]) -> Array:
        """As the cost reads them. A sample may lack one of the distribution's labels."""
        kinds = set(labels)
        if isinstance(table := self.distribution and self.distribution._source, Table) and table.has_label:
            kinds |= {outcome_of(row[1]) for row in table.rows()}
        is_scored = (
            "cost" in self.data
            or "loss" in self.data
            or ("delta" in self.quantities and self.ask != "rademacher")
        )
        cost, coding = self.cost or Cost("zero_one"), dict[Outcome, sp.Expr]()
        if cost._is_classification and (is_scored or self.words):
            outputs = list(SIGNS) if "margin" in self.data else self._predicted(world)
            coding |= labelling.label_coding(cost, kinds, outputs)
        scope = world.scope()
        values = {label: scope.value(self.outcome(coding.get(label, label))) for label in set(labels)}
        column = np.array([values[label] for label in labels])
        return column if len(labels) <= 4000 else ar.floats(column)

    def cost_entries(self, world: World) -> dict[tuple[sp.Expr, sp.Expr], Node]:
        """A cost table, by the numbers that stand for its predictions and its labels."""
        if not (self.cost and self.cost._entries):
            return {}
        outputs = self._predicted(world)
        actions, labels = (
            read(self.cost, outputs) for read in (labelling.action_coding, labelling.table_coding)
        )
        return {
            (self.outcome(actions.get(action, action)), self.outcome(labels.get(label, label))): node
            for (action, label), node in self.cost._entries.items()
            if action in actions or action not in actions.values()
        }

    def cost_formula(self, world: World) -> sp.Basic:
        """In f and y."""
        if "cost_range" in self.data:
            raise Unknown("the cost is known only by its range")
        return world.remembered("cost", lambda: self._cost_formula(world))

    def _cost_formula(self, world: World) -> sp.Basic:
        if not (entries := self.cost_entries(world)):
            return written((self.cost or Cost("zero_one"))._node)
        formula: sp.Basic = sp.nan
        for pair, node in entries.items():
            formula = nt.Cases(written(node), nt.Chain(nt.Row(F, Y), "=", nt.Row(*pair)), formula)
        return formula

    def has_cost(self, *formulas: sp.Basic) -> bool:
        """Whether it declares a cost that is one of these, under whatever name or spelling."""
        if self.cost is None or self.cost._entries:
            return False
        return any(is_identity(written(self.cost._node), formula) for formula in formulas)

    def cost_at(self, scope: Scope, prediction: Array, label: Array) -> Array:
        inner = replace(scope, names={"f": prediction, "y": label}, definitions={})
        return inner.value(self.cost_formula(scope.world))


def _counts(scope: Scope, declared: AbstractClass, size: Array) -> Iterator[Array]:
    yield ar.power(ar.TWO, size)
    for key, node in declared._facts.items():
        value = replace(scope, names={"n": size}, definitions={}).value(written(node))
        yield ar.binomials(size, value) if key == "vc_dimension" else value
