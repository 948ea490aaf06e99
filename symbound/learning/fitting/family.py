"""Convert a declared class to the form that fitting needs: a classifier, listed predictions, or cases.

This module also lists the members of a union of classifiers, with the indices that select each.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import free_name
from symbound.derivation.steps import Given
from symbound.errors import InputError, TooLargeError, UnsupportedError, argument
from symbound.language.numbers import substitute
from symbound.model.class_tree import FunctionClass, Union
from symbound.model.classifier import Classifier, Point
from symbound.model.function_classes import AllFunctions, FiniteClass, HypothesisClass, KernelClass
from symbound.model.members import Parametric, as_formulas
from symbound.model.problem_statement import (
    Named,
    all_functions_given,
    combined_givens,
    finite_given,
    name_classes,
)
from symbound.model.recognition.factors import recognise
from symbound.model.separation import linear_form
from symbound.model.sets.finite_set import FiniteSet
from symbound.model.sets.interval import Interval
from symbound.model.sets.parameter_set import Alternatives, Factor, Shape
from symbound.model.setting import Setting
from symbound.numerics.polyhedra import Vector
from symbound.shattering.classifier_problem import classifier_of, outputs_of
from symbound.suprema.definedness import check_defined
from symbound.suprema.kernel_supremum import kernel_given, kernel_radius


@dataclass(frozen=True)
class UnionMember:
    name: sp.Expr
    parameters: tuple[sp.Symbol, ...]
    picked_by: Point  # its index in each union that contains it


def members_of(named: Named, classifier: Classifier, sizes: Iterable[int]) -> tuple[UnionMember, ...]:
    """The members of the unions in a class, or none if it has no union.

    `sizes` counts the parameters of each class that was typed as a formula. A union's parameters are an index
    that selects a member, followed by the parameters of each member in turn.
    """
    parameters, counts = iter(classifier.parameters), iter(sizes)

    def walk(part: Named, picked_by: Point) -> Iterator[UnionMember]:
        if not part.parts:
            yield UnionMember(part.name, tuple(islice(parameters, next(counts))), picked_by)
        elif isinstance(part.hypotheses, Union):
            number = next(parameters)
            for k, inner in enumerate(part.parts, 1):
                yield from walk(inner, picked_by | {number: sp.Integer(k)})
        else:
            yield from walk(part.parts[0], picked_by)

    return tuple(member for member in walk(named, {}) if member.picked_by)


CLASS, WEIGHTS = nt.Script("F"), sp.Symbol("w")


@dataclass(frozen=True)
class ClassCase:
    """One case of a class: a formula whose parameters range over `sets`.

    Parameters from finite sets are fixed at the values in `pinned`.
    """

    formula: sp.Expr
    sets: tuple[Shape, ...]
    pinned: Point
    penalised: tuple[sp.Symbol, ...] = ()
    weights: sp.Symbol = WEIGHTS  # what the steps call the vector of its parameters

    @property
    def parameters(self) -> tuple[sp.Symbol, ...]:
        return tuple(symbol for each in self.sets for symbol in each.symbols)

    @cached_property
    def linear_form(self) -> tuple[Vector, sp.Expr] | None:
        """The feature of each parameter and the offset, if the formula is linear in the parameters."""
        return linear_form(self.formula, self.parameters)

    def penalty(self, point: Mapping[sp.Symbol, sp.Expr]) -> sp.Expr:
        """The sum of the squared weights. Those that neither `point` nor the case fixes stay symbols."""
        return sp.Add(*(point.get(w, self.pinned.get(w, w)) ** 2 for w in self.penalised))


@dataclass(frozen=True, eq=False)
class PreparedClass:
    """A class prepared for fitting.

    At most one of `cases`, `classifier` and `listed` is set, and none for a kernel class or all functions.
    """

    hypotheses: FunctionClass
    givens: tuple[Given, ...]
    cases: tuple[ClassCase, ...] = ()
    classifier: Classifier | None = None
    members: tuple[UnionMember, ...] = ()  # of a union of classifiers
    listed: Sequence[Vector] = ()
    known: dict[str, object] = field(
        default_factory=dict
    )  # a cache, shared by the folds of a cross-validation

    @property
    def only_case(self) -> ClassCase | None:
        """The case, if there is just one and it has parameters to fit."""
        return self.cases[0] if len(self.cases) == 1 and self.cases[0].sets else None


def family_of(hypotheses: FunctionClass, setting: Setting, penalises_bias: bool = False) -> PreparedClass:
    assert isinstance(setting.dimension, int)
    if isinstance(hypotheses, FiniteClass):
        setting.check_cells(hypotheses._grid)
        rows = [hypotheses._grid.exact(row, setting.symbols) for row in hypotheses._grid.cells]
        return PreparedClass(hypotheses, (finite_given(CLASS, rows),), listed=rows)
    if isinstance(hypotheses, AllFunctions):
        return PreparedClass(hypotheses, (all_functions_given(CLASS, hypotheses),))
    if isinstance(hypotheses, KernelClass):
        return PreparedClass(
            hypotheses, (kernel_given(CLASS, hypotheses, kernel_radius(hypotheses, setting)),)
        )
    named = name_classes(hypotheses, CLASS)
    givens: list[Given] = []
    is_classifier = outputs_of(hypotheses, setting) is not None
    declared = _formulas(named, setting.twin() if is_classifier else setting, givens)
    givens += combined_givens(named, CLASS)
    if is_classifier:
        classifier = classifier_of(hypotheses, setting, setting.dimension)
        members = members_of(named, classifier, (len(each.parameters) for each in declared))
        return PreparedClass(hypotheses, tuple(givens), classifier=classifier, members=members)
    typed = [leaf._declaration.formula for leaf in hypotheses._leaves() if isinstance(leaf, HypothesisClass)]
    taken = {*setting.symbols, *(each for formula in typed for each in formula.names())}
    every_case = (case for each in declared for case in _cases(each, setting, penalises_bias, taken))
    cases = tuple(islice(every_case, limits.FINITE_SET + 1))
    if len(cases) > limits.FINITE_SET or sum(bool(case.sets) for case in cases) > limits.CASES:
        raise TooLargeError("The class splits into too many cases. Use fewer parameters or values.")
    return PreparedClass(hypotheses, tuple(givens), cases)


def _formulas(named: Named, setting: Setting, givens: list[Given]) -> list[Parametric]:
    if (formulas := as_formulas(named, setting, givens)) is None:
        raise UnsupportedError(
            "A fit needs a class that is typed as a formula, or a sum, union or multiple of such; or else a "
            "finite class, a kernel class or all functions, on its own."
        )
    if named.hypotheses._uses_label:
        raise InputError(
            "A predictor cannot use the label y. Name the inputs x1, x2, or list them in ",
            argument("inputs"),
            ".",
        )
    return formulas


def _cases(
    declared: Parametric, setting: Setting, penalises_bias: bool, taken: Collection[str]
) -> Iterator[ClassCase]:
    factors = recognise(declared.parameters, declared.constraints, setting.knowledge)
    parameters = [symbol for factor in factors for symbol in factor.symbols]
    holding = defaultdict(list)
    for term in sp.Add.make_args(declared.formula):
        for symbol in term.free_symbols:
            holding[symbol].append(term)
    penalised = tuple(
        w for w in parameters if penalises_bias or not _is_bias(w, sp.Add(*holding[w]), parameters)
    )
    weights = _vector_name(parameters, taken)
    for sets, pinned in _choices(factors):
        requirements = [replace(r, condition=substitute(r.condition, pinned)) for r in declared.requirements]
        check_defined(requirements, sets, setting)
        yield ClassCase(substitute(declared.formula, pinned), sets, pinned, penalised, weights)


def _vector_name(parameters: Sequence[sp.Symbol], taken: Collection[str]) -> sp.Symbol:
    """A name for the vector of all parameters: w, unless that would mislead, as it does for w·x + b."""
    names = [w.name for w in parameters]
    if names == ["w"] or all(re.fullmatch(r"w\d+", name) for name in names):
        return WEIGHTS
    return sp.Symbol(free_name(("w", "theta", "beta", "omega"), taken))


def _is_bias(symbol: sp.Symbol, holding: sp.Expr, parameters: Sequence[sp.Symbol]) -> bool:
    """Whether the parameter only adds a constant. `holding` is the sum of the terms that contain it."""
    if (form := linear_form(holding, [symbol])) is None:
        return False
    (slope,), _ = form
    return slope != 0 and not slope.has(sp.Indexed, *parameters)


def _choices(factors: Sequence[Factor]) -> Iterator[tuple[tuple[Shape, ...], Point]]:
    options: list[list[tuple[tuple[Shape, ...], Point]]] = []
    for factor in factors:
        if isinstance(factor, Alternatives):
            options.append([choice for option in factor.options for choice in _choices(option)])
        elif isinstance(factor, FiniteSet) and factor.is_finite:
            options.append([((), dict(zip(factor.symbols, point))) for point in factor.points])
        elif isinstance(factor, Interval) and factor.low == factor.high:
            options.append([((), {factor.symbols[0]: factor.low})])
        else:
            options.append([((factor,), {})])
    for choice in product(*options):
        pinned = {symbol: value for _, point in choice for symbol, value in point.items()}
        yield tuple(each for sets, _ in choice for each in sets), pinned
