"""Tell the kernel what a problem declares: its classes, points, costs and distribution."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.combined import Combined
from symbound.checking.verifying.classes.outputs import predicted
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown
from symbound.checking.verifying.evaluation.node_inspection import (
    CLASS,
    SQUARED,
    ZERO_ONE,
    C,
    F,
    N,
    X,
    Y,
    as_prediction,
    chain_operator,
    items,
    kind,
    mark_name,
    names_in,
    nodes,
)
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.cost_formula import cost_formula
from symbound.checking.verifying.problems.instance_conditions import as_links
from symbound.checking.verifying.problems.listed_outcomes import in_order
from symbound.checking.verifying.problems.recoding import is_recoded
from symbound.checking.verifying.problems.verified_problem import Problem, notation_of
from symbound.checking.verifying.quantities.risk_values import COMPUTED
from symbound.checking.verifying.steps.cost_notation import Costs
from symbound.checking.verifying.steps.instances import Instances
from symbound.checking.verifying.steps.theorem_constants import stated_size
from symbound.checking.verifying.steps.verdicts import UNFORESEEN
from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import RANDOM_NODES, for_all, member_of
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.lemma_notation import written_line
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.basic_nodes import as_basic
from symbound.derivation.steps import Equation
from symbound.kernel import terms as t
from symbound.kernel.problems.cost_reader import FIT, OPTIMAL, CostReader
from symbound.kernel.problems.law_means import Law
from symbound.kernel.step_rules import Kernel, NotShown
from symbound.kernel.term_reader import Reader
from symbound.kernel.terms import Term
from symbound.model.abstract_classes import AbstractClass

GIVES_UP = (t.Unreadable, NotShown, Unknown, *UNFORESEEN)
_MOST_POINTS, _MOST_COORDINATES = 12, 8  # that are written out
_CONVENTIONS = {"absolute": (1, t.AbsoluteComplexity), "bartlett-mendelson": (2, t.AbsoluteComplexity)}
_SAMPLED = ("rademacher", "expected-rademacher")
_DELTA = sp.Symbol("delta")
_LOSSES = nt.Call(nt.Mark("loss"), CLASS)


def kernel_for(instances: Instances, scope: Scope) -> Kernel:
    """Return a kernel whose premises hold for every sample."""
    problem = instances.problem
    size = problem.size if problem.size is not None and problem.size.is_Integer else t.N
    sizes = {"n", *(each.name for each in [problem.size] if isinstance(each, sp.Symbol))}
    dimension = problem.dimension if isinstance(problem.dimension, int) else None
    outputs = dict(_outputs(scope, instances))
    reader = CostReader(
        {name: sp.Symbol(name, real=True) for name in problem.constants.names if name[0] in "xy"}
        | dict.fromkeys(sizes, size),
        dimension=dimension if dimension and dimension <= _MOST_COORDINATES else None,
        complexity=_CONVENTIONS.get(str(instances.result.convention), (1, t.Complexity)),
        is_over_samples=problem.ask == "expected-rademacher",
        count=_count(problem),
        declared=frozenset({*instances.symbols, *problem.constants.names, *problem.dimension_names}),
        classifiers=frozenset(name for name, pair in outputs.items() if pair == [-1, 1]),
        cost=cost if (cost := Costs.of(problem).formula) in (ZERO_ONE, SQUARED) else None,
    )
    named = [Equation(*each) for each in _classes_shown(instances, reader)]
    for members in (each.right for each in named if each.left == CLASS and nodes(each.right, "Listing")):
        if kind(members) == "Braces" and chain_operator(members.args[0]) == ":":
            reader = replace(reader, parameter_ranges=members.args[0].args[2])
    named += [Equation(sp.Symbol(name), value) for name, value in instances.stated.items()]
    named += _losses(scope)
    # A bound is written in δ, whatever the problem calls it.
    stated = problem.quantities.get("delta") if problem.ask not in _SAMPLED else None
    if stated is not None and _DELTA.name not in {*names_in(stated), *problem.constants.names}:
        named.append(Equation(_DELTA, stated))
    premises = [*as_links(instances.declared), *instances.assumed.conditions, *problem.support]
    premises += [nt.Chain(sp.Symbol("d"), "≥", 1)] * (not dimension and "d" in problem.dimension_names)
    premises += [
        for_all(member_of(nt.Call(F, INPUT[POINT]), nt.Braces(*pair)), member_of(F, name))
        for name, pair in outputs.items()
    ]
    premises += _stated_members(problem)
    premises += _listed_labels(instances, scope, outputs[CLASS]) if CLASS in outputs else ()
    kernel = Kernel.assuming([*premises, *_stated_counts(problem)], sp.true, with_definitions(reader, named))
    kernel.premises = kernel.premises.given(t.holds(t.N, "=", size))
    assert isinstance(kernel.reader, CostReader)
    kernel.reader = replace(kernel.reader, has_distribution=problem.ask in (*COMPUTED, "expected-rademacher"))
    if problem.ask in COMPUTED and "at" not in problem.data:
        kernel.reader = _over_a_distribution(kernel.reader, instances, scope)
    return kernel


def sides_of(instances: Instances) -> sp.Tuple:
    """Both sides of every step."""
    return sp.Tuple(*(side for step in instances.result.derivation for side in (step.left, step.right)))


def observed(problem: Problem) -> list[sp.Basic]:
    """What the problem states of the sample at hand, besides its points."""
    stated = problem.quantities.get("empirical_cost")
    return [] if stated is None else [nt.Chain(st.EmpiricalRisk(C, F), "=", stated)]


def _losses(scope: Scope) -> Iterator[Equation]:
    """Define the loss class. A cost table gives 0 to the pairs that it does not list, which cannot occur."""
    with suppress(*GIVES_UP):
        formula, own = cost_formula(scope.world).xreplace({sp.nan: sp.S.Zero}), nt.Call(nt.Mark("cost"), F, Y)
        yield from [
            Equation(own, formula),
            Equation(_LOSSES, nt.Braces(nt.Chain(own, ":", member_of(F, CLASS)))),
        ]


def _listed_labels(instances: Instances, scope: Scope, outputs: Sequence[sp.Expr]) -> Iterator[sp.Basic]:
    """State that each listed label is an output. It is a sum, since a new point may have another label."""
    sides = sides_of(instances)
    labels = scope.world.labels if {"points", "y"} <= instances.problem.data.keys() else None
    if labels is not None and sides.has(_LOSSES) and not sides.has(*RANDOM_NODES):
        is_output = nt.joined("or", [nt.Chain(LABEL[POINT], "=", each) for each in outputs])
        if {*ar.floats(labels).ravel()} <= {*map(float, outputs)}:
            yield nt.Chain(nt.Total(nt.Call(nt.Mark("indicator"), is_output), POINT, N), "=", N)


def _count(problem: Problem) -> str | None:
    is_count = problem.data.get("unknown", "n") == "n" and problem.data.get("integer", True)
    return N.name if is_count and problem.ask in ("invert", "sample-size") else None


def _stated_counts(problem: Problem) -> Iterator[sp.Basic]:
    """State the VC dimension of each class that is declared by it."""
    is_one = "classes" not in problem.data
    for number, entry in enumerate([problem.data] if is_one else problem.data["classes"], 1):
        with suppress(*GIVES_UP):
            for name in (CLASS, nt.Script("H")) if is_one else (nt.Script(f"H{number}"),):
                most = notation_of(entry["class"]["vc_dimension"])
                yield nt.Chain(nt.Call(nt.Mark("VC"), name), "≤", most)
                too_many = nt.Terms(nt.Floor(most), 1)  # points, to be shattered
                yield nt.Chain(nt.Growth(name, too_many), "<", nt.Power(2, too_many))


def _stated_members(problem: Problem) -> Iterator[sp.Basic]:
    """State what a list or a declared size says of the class."""
    if "classes" not in problem.data and (size := stated_size(problem)) is not None:
        yield nt.Chain(nt.Bars(nt.Restriction(CLASS)), "≤", size)
        rows = problem.data["class"].get("predictions", ()) if problem.ask == "rademacher-bound" else ()
        if 0 < sum(map(len, rows)) <= _MOST_POINTS**2:
            squares = (nt.Terms(0, *(nt.Power(notation_of(k), 2) for k in row)) for row in rows)
            yield nt.Chain(written_line("maxnorm(F, 2)"), "≤", nt.Root(nt.Largest(0, *squares)))


def _over_a_distribution(reader: CostReader, instances: Instances, scope: Scope) -> CostReader:
    problem, data = instances.problem, instances.problem.data
    has_any_action = reader.cost == SQUARED and "actions" not in data
    predictors = {OPTIMAL: st.Expectation(nt.Chain(Y, "|", X))} if has_any_action else {}
    for given in instances.result.derivation.givens:  # which are checked against the problem
        if given.label == "Predictor" and given.formula is not None and chain_operator(given.formula) == "=":
            predictors |= {F: given.formula.args[2]} if given.formula.args[0] == nt.Call(F, X) else {}
    reader = replace(reader, is_over_points=True, predictors=predictors)
    reader = replace(reader, actions=nt.Mark("R")) if has_any_action else reader
    if is_recoded(scope.world):
        return replace(reader, cost=None)  # it reads the labels in another way than they are drawn
    clauses = list(in_order(scope.world))
    drawn = {name: t.AtPoint(name, real=True) for name, *_ in clauses}
    with suppress(*GIVES_UP):
        inner = replace(reader, variables=drawn)
        reader = replace(reader, laws=[_law(inner, drawn[name], *law) for name, *law in clauses])
    labels = [k for law in reader.laws if law.variable.name == "y" and not law.name for _, k in law.cases]
    if reader.cost == ZERO_ONE and "actions" not in data and labels and all(k.is_Rational for k in labels):
        reader = replace(reader, actions=nt.Braces(*labels))
    if problem.ask == "excess-risk" or not problem.classes:
        return reader
    # The weights of the fit depend on the dataset.
    family = family_of(scope, CLASS)
    if not isinstance(family, fa.Formula):
        raise Unknown("the class has no formula")
    if family.sizes.keys() & {*reader.declared, *drawn}:
        return reader  # the page has other names for them
    weights: dict[sp.Basic, sp.Basic] = {sp.Symbol(name): st.Hat(sp.Symbol(name)) for name in family.sizes}
    is_free = [chain_operator(each) == "∈" and each.args[2] == nt.Mark("R") for each in family.conditions]
    if (
        str(family.formula) in family.sizes
        and all(is_free)
        and reader.cost == SQUARED
        and "ridge" not in data
    ):
        weights = {family.formula: nt.average(LABEL[POINT], POINT, N)}  # the best constant
    meanings = {name.name: partial(_weight, value) for name, value in weights.items()}
    predictors = {**predictors, FIT: family.formula} if set(family.sizes.values()) == {1} else predictors
    return replace(reader, meanings={**reader.meanings, **meanings}, predictors=predictors)


def _weight(value: sp.Basic, reader: Reader, _: Sequence[sp.Basic]) -> Term:
    assert isinstance(reader, CostReader)
    return reader.unknown(value) if kind(value) == "Hat" else reader(value)


def _law(reader: Reader, variable: sp.Symbol, mark: str, law: sp.Basic) -> Law:
    name, parts = mark_name(law.args[0]) if kind(law) == "Call" else None, law.args[1:]
    if mark == "=":
        name, parts = "", (1, as_prediction(law))
    elif name == "Bernoulli":
        name, parts = "", (parts[0], 1, nt.Terms(1, nt.Product(-1, parts[0])), 0)
    elif name == "Uniform" and kind(values := parts[0]) == "Braces":
        name, parts = "", [k for value in values.args for k in (sp.Rational(1, len(values.args)), value)]
    elif name is None:
        raise Unknown("the kernel does not know this law")
    return Law(variable, name, tuple(reader(as_basic(k)) for k in parts))


def with_definitions(reader: CostReader, definitions: Iterable[Equation]) -> CostReader:
    """Add definitions: of names, of classes, and of any other piece of notation."""
    meanings, defined = dict(reader.meanings), dict(reader.defined)
    for equation in definitions:
        left, right = equation.left, equation.right
        if kind(left) == "Script":
            with suppress(Unknown):
                right = _with_parameters_named(right, {*reader.declared, *meanings, N.name})
            meanings[left.args[0].name] = partial(_class, right)
        elif left.is_Symbol and not left.is_Indexed:
            meanings[left.name] = partial(_value, left.name, right)
        elif not left.is_number:  # which stands for a finding of the result, and defines nothing
            defined[left] = right
    return replace(reader, meanings=meanings, defined=defined)


def _class(members: sp.Basic, reader: Reader, _: Sequence[sp.Basic]) -> sp.Expr:
    return reader.members(members)


def _value(name: str, formula: sp.Basic, reader: Reader, arguments: Sequence[sp.Basic]) -> sp.Expr:
    if arguments:
        raise t.Unreadable(f"{name} is no function")
    return replace(reader, meanings={k: v for k, v in reader.meanings.items() if k != name})(formula)


def _classes_shown(instances: Instances, reader: CostReader) -> Iterator[tuple[sp.Basic, sp.Basic]]:
    """The classes that the givens define by a formula alone. That they are the problem's is checked apart."""
    for given in instances.result.derivation.givens:
        formula = given.formula
        if formula is not None and chain_operator(formula) == "=" and kind(formula.args[0]) == "Script":
            with suppress(*GIVES_UP):
                members = _with_parameters_named(formula.args[2], reader.declared)
                reader.members(members)
                if given.label != "Sample":
                    yield formula.args[0], members


def _with_parameters_named(members: sp.Basic, constants: Collection[str]) -> sp.Basic:
    """Add w ∈ ℝ to the conditions of a class, for each parameter that they speak of only in another way."""
    if kind(members) != "Braces" or chain_operator(members.args[0]) != ":":
        return members
    formula, colon, conditions = members.args[0].args
    if chain_operator(formula) != "↦":
        raise Unknown("the class has no formula")
    declared = {each.args[0] for each in nodes(conditions, "Norm")} | {
        name for each in items(conditions) if chain_operator(each) == "∈" for name in items(each.args[0])
    }
    names = (
        each for each in sp.ordered(conditions.atoms(sp.Symbol) - declared) if each.name not in constants
    )
    return nt.Braces(
        nt.Chain(formula, colon, nt.Listing(*items(conditions), *(member_of(k, nt.Mark("R")) for k in names)))
    )


def _outputs(scope: Scope, instances: Instances) -> Iterator[tuple[sp.Basic, list[sp.Expr]]]:
    """Yield each class of classifiers whose labelings or losses the steps speak of, with its two values."""
    sides = sides_of(instances)
    names = {each.args[0] for each in nodes(sides, "Growth", "Restriction")}
    with suppress(*GIVES_UP):
        is_meant = sides.has(_LOSSES) or isinstance(instances.problem.subject, AbstractClass)
        names |= {CLASS} if is_meant and family_of(scope, CLASS).outputs(scope) else set()
    for name in sp.ordered(names):
        with suppress(*GIVES_UP):
            family = family_of(scope, name)
            if _has_fixed_outputs(family, instances) and len(pair := predicted(scope, family)) == 2:
                yield name, pair


def _has_fixed_outputs(family: fa.Family, instances: Instances) -> bool:
    """Whether the form of a class shows that each instance has the same outputs, so that one may be read."""
    if isinstance(family, Combined):
        return family.operation == "union" and all(_has_fixed_outputs(k, instances) for k in family.parts)
    if not isinstance(family, fa.Formula):
        return isinstance(family, fa.AbstractExample) or (
            isinstance(family, fa.Table) and not instances.symbols
        )
    if kind(family.formula) == "Cases":
        return not names_in(sp.Tuple(*family.formula.args[::2]))
    return kind(family.formula) == "Call" and mark_name(family.formula.args[0]) in ("sign", "indicator")


def listed_points(instances: Instances, scope: Scope) -> list[dict[str, sp.Expr]]:
    """The coordinates and the label of each point, if they are few, exact, and the same in every instance."""
    world, problem = scope.world, instances.problem
    if "points" not in problem.data or not 0 < (world.size or 0) <= _MOST_POINTS:
        return []
    rows = [list(map(notation_of, row if isinstance(row, list) else [row])) for row in problem.data["points"]]
    names = ["x"] if len(rows[0]) == 1 else [f"x{j}" for j in range(1, len(rows[0]) + 1)]
    points = [dict(zip(names, row)) for row in rows]
    # The labels are taken as the class reads them, which may be in another coding.
    labels = list(ar.floats(world.labels).ravel()) if world.labels is not None and "y" in problem.data else []
    if labels and all(label.is_integer() for label in labels):
        points = [point | {"y": sp.Integer(int(label))} for point, label in zip(points, labels)]
    return points
