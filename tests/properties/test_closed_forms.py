"""Exact suprema, complexities and least costs of random formulas, against a search in floats."""

import math
import random
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.errors import UnsupportedError
from tests import search_oracle
from tests.seeding import seeds

u, v, w, x, y = sp.symbols("u v w x y", real=True)
B, Q = sp.Symbol("B", positive=True), sp.Rational
ROUNDING, SHORTFALL = 1e-9, 2e-5  # how far the search may pass a true value, and fall short of it
CASES = 5  # of each family
NEAR = 0.02  # to a break, relative


def relu(t):
    return sp.Max(t, 0)


def sigmoid(t):
    return 1 / (1 + sp.exp(-t))


@dataclass(frozen=True)
class Problem:
    """The class of a formula, for the parameters that meet the conditions. All lie within `reach` of 0."""

    formula: sp.Expr
    conditions: tuple
    reach: sp.Expr = sp.oo
    points: tuple = (1, 2)
    labels: tuple | None = None
    loss: str | None = None  # a key of LOSSES
    other: tuple | None = None  # "+" or "|", and a class that shares no parameter
    question: str = "empirical_rademacher"
    signs: tuple | None = None
    convention: str = "standard"

    @cached_property
    def parameters(self):
        return [each for each in (u, v, w) if self.formula.has(each)]

    def has_every_parameter(self):
        """Whether none has cancelled. A name that only the conditions hold would be a constant."""
        return self.parameters and sp.Tuple(*self.conditions).free_symbols & {u, v, w} <= {*self.parameters}

    def hypotheses(self):
        clauses = [f"{c.lhs} {c.rel_op.replace('==', '=')} {c.rhs}" for c in self.conditions]
        clauses += [f"{each} in R" for each in self.parameters if not sp.Tuple(*self.conditions).has(each)]
        constants = sorted(sp.Tuple(self.formula, *self.conditions).free_symbols - {u, v, w, x, y}, key=str)
        declared = "; ".join(f"{each} > 0" if each.is_positive else f"{each} in R" for each in constants)
        text = str(self.formula).replace("Max", "max").replace("Min", "min").replace("Abs", "abs")
        where = "; ".join(clauses).replace("Abs", "abs")
        return sb.HypothesisClass(text, where=where, constants=declared or None)

    def solve(self, **options):
        hypotheses, sample = self.hypotheses(), sb.Sample(list(map(str, self.points)), y=self.labels)
        cost = self.loss and LOSSES[self.loss][0]
        if self.question == "erm":
            return sb.erm(hypotheses, sample, cost=cost, **options)
        if self.other:
            second = self.other[1].hypotheses()
            hypotheses = hypotheses + second if self.other[0] == "+" else hypotheses | second
        signs = {"signs": self.signs} if self.question == "supremum" else {}
        hypotheses = hypotheses.loss_class(cost) if cost else hypotheses
        return getattr(sb, self.question)(hypotheses, sample, **signs, convention=self.convention, **options)

    def predictions(self, at):
        term = LOSSES[self.loss][1](self.formula) if self.loss else self.formula
        pairs = zip(self.points, self.labels or self.points)
        return [term.xreplace({x: sp.S(a), y: sp.S(b)}).xreplace(at) for a, b in pairs]

    def rows(self):
        """The sign vectors whose suprema the answer needs."""
        if self.question == "empirical_rademacher":
            return list(product((1, -1), repeat=len(self.points)))
        if self.question == "erm":
            return [(-1,) * len(self.points)]
        return [self.signs, tuple(-s for s in self.signs)][: 1 + (self.convention == "absolute")]

    def suprema(self, at, rows, effort):
        functions = [sp.lambdify(self.parameters, each) for each in self.predictions(at)]
        bounds, project, contains = search_space(self, at)

        def f(theta, X, y):
            return np.concatenate([each(*theta) + 0 * theta[0] for each in functions], axis=1)

        found = search_oracle.suprema(
            f, bounds, range(len(functions)), None, project, contains, signs=rows, effort=effort
        )
        values = np.array([each.value for each in found])
        if self.other:
            second = replace(self.other[1], points=self.points).suprema(at, rows, effort)
            return values + second if self.other[0] == "+" else np.maximum(values, second)
        return values

    def search(self, at, effort):
        values = self.suprema(at, self.rows(), effort)
        if self.question != "empirical_rademacher":
            return values.max()
        return (np.maximum(values, values[::-1]) if self.convention == "absolute" else values).mean()


def slack(condition):
    return condition.lhs - condition.rhs if condition.is_Equality else condition.gts - condition.lts


def search_space(problem, at):
    """The oracle's bounds, projection and membership test."""
    reach, parameters = float(sp.S(problem.reach).xreplace(at)), problem.parameters
    bounds, tests, project = {each: [-reach, reach] for each in parameters}, [], None
    for condition in problem.conditions:
        gap = slack(condition).xreplace(at)
        if condition.is_Equality:
            project = onto_surface(gap, parameters)
        elif condition.lhs in bounds and not condition.rhs.has(*parameters):
            bounds[condition.lhs][condition.lts == condition.lhs] = float(condition.rhs.xreplace(at))
        else:
            tests.append(sp.lambdify(parameters, gap))

    def contains(theta):
        return np.all([test(*theta) >= 0 for test in tests], axis=0)

    return list(bounds.values()), project, contains if tests else None


def onto_surface(gap, parameters):
    """Project along rays onto the surface form(θ) = level, for a quadratic form."""
    level = -gap.xreplace(dict.fromkeys(parameters, sp.S.Zero))
    scale = sp.lambdify(parameters, sp.sqrt(level / (gap + level)))
    moves = np.array([[gap.has(each)] for each in parameters])
    return lambda theta: np.where(moves, theta * scale(*theta), theta)


LOSSES = {
    "squared": ("squared", lambda f: (f - y) ** 2),
    "absolute": ("absolute", lambda f: abs(f - y)),
    "hinge": ("hinge", lambda f: relu(1 - y * f)),
    "ramp": ("min(1, max(0, 1 - y*f))", lambda f: sp.Min(1, relu(1 - y * f))),
}


def small(draw):
    return draw.choice((-2, -1, -1, Q(-1, 2), Q(1, 2), 1, 1, 2, 3))


def line(draw, parameters):
    """An affine function of the parameters, whose weights depend on the point."""
    features = draw.sample((x, x, 1, x - 1, x**2), len(parameters))
    return sum(small(draw) * a * b for a, b in zip(parameters, features)) + draw.choice((0, 0, 1, -1, x))


def some_line(draw, parameters):
    return line(draw, draw.sample(parameters, draw.randint(1, len(parameters))))


def kinked(draw, parameters):
    first, second = line(draw, parameters), some_line(draw, parameters)
    return draw.choice((
        relu(first), abs(first), sp.Max(first, second), sp.Min(first, 1), relu(first) - abs(second),
        abs(abs(first) - 1), relu(first) + second, sp.Max(-1, sp.Min(1, first)),
    ))  # fmt: skip


def quadratic(draw, parameters):
    first, second, third = line(draw, parameters), some_line(draw, parameters), some_line(draw, parameters)
    squares = sum(draw.choice((1, x, -1)) * each**2 for each in parameters)
    return draw.choice((
        first**2, first * second, first * second + third, relu(first) ** 2, relu(first) * second,
        abs(first) - second**2, squares + second, parameters[0] * parameters[-1] * x + first,
    ))  # fmt: skip


def box(draw, parameters):
    ranges = [(-B, B), (-B, B), (0, B), (-1, B), (-B, 2 * B), (1, B + 1), (-1, 2)]
    ends = [draw.choice(ranges[: -1 if each == parameters[0] else None]) for each in parameters]
    return tuple(c for each, (low, high) in zip(parameters, ends) for c in (each >= low, each <= high))


def cut(draw, parameters):
    """A half-space that holds a neighbourhood of 0, or has 0 on its edge."""
    return sum(small(draw) * each for each in parameters) <= draw.choice((0, 1, B, Q(1, 2)))


def polytope(draw):
    return draw.choice((
        (abs(u) + abs(v) <= B,), (u >= 0, v >= 0, u + v <= B), (u >= -1, v >= -B, u + v <= 1),
        (u >= -B, u <= B, v >= -B, v <= B, cut(draw, [u, v])),
    ))  # fmt: skip


def form(draw):
    return draw.choice((u**2 + v**2, u**2 + v**2, u**2 + 4 * v**2, u**2 + u * v + v**2))


def piecewise_formula(draw, parameters):
    return draw.choice((kinked, quadratic))(draw, parameters)


def boxes(draw):
    parameters = [u, v][: draw.randint(1, 2)]
    return Problem(piecewise_formula(draw, parameters), box(draw, parameters))


def polytopes(draw):
    return Problem(piecewise_formula(draw, [u, v]), polytope(draw), B + 2)


def balls(draw):
    size = draw.choice((form(draw), form(draw), (u - 1) ** 2 + v**2))
    return Problem(piecewise_formula(draw, [u, v]), (size <= B**2,), 2 * B + 1)


def spheres(draw):
    return Problem(piecewise_formula(draw, [u, v]), (sp.Eq(form(draw), B**2),), 2 * B)


def cut_balls(draw):
    return Problem(piecewise_formula(draw, [u, v]), (u**2 + v**2 <= B**2, cut(draw, [u, v])), B)


def smooth_formula(draw):
    t, c = u * x + draw.choice((0, 0, 0, 1)), small(draw)
    return draw.choice((
        sp.tanh(u * x), sigmoid(u * x), sp.exp(t), sp.exp(u * x) + c * sp.exp(-u), t / (1 + u**2),
        1 / (1 + (u - x) ** 2), u**3 * x + c * u, sp.tanh(relu(u * x)), abs(sp.tanh(u * x)),
        sp.exp(-abs(u - x)), sp.log(1 + sp.exp(u * x)), x / (1 + abs(u)) + c * relu(u),
    ))  # fmt: skip


def smooth(draw):
    return Problem(smooth_formula(draw), box(draw, [u]))


def waves(draw):
    wave = draw.choice((sp.sin, sp.cos))
    formula = draw.choice(
        (wave(u * x), wave(u + x), wave(u * x) ** 2, abs(wave(u * x)), wave(u) * x + sp.cos(2 * u))
    )
    return Problem(formula, draw.choice(((), (u >= 0,), (u >= -1, u <= 2), (u > 0, u < 4), box(draw, [u]))))


def products(draw):
    formula = draw.choice((
        u * v * x + small(draw) * u, u * relu(v * x + small(draw)), u * sp.tanh(v * x), u * abs(v - x) + v,
        u * v * x + v * w, u * relu(v * x + w), u * v * w * x + u, u * sp.exp(v * x),
    ))  # fmt: skip
    return Problem(formula, box(draw, [each for each in (u, v, w) if formula.has(each)]))


def losses(draw):
    parameters = [u, v][: draw.randint(1, 2)]
    formula = draw.choice((line(draw, parameters), line(draw, parameters), relu(line(draw, parameters))))
    sets = [box(draw, parameters), polytope(draw), (form(draw) <= B**2,)][: 2 * len(parameters) - 1]
    return Problem(formula, draw.choice(sets), 2 * B + 2, loss=draw.choice(list(LOSSES)))


def open_ranges(draw):
    parameters = [u, v][: draw.randint(1, 2)]
    conditions = [c.strict if draw.random() < 0.6 else c for c in box(draw, parameters)]
    formula = (
        piecewise_formula(draw, parameters)
        if draw.random() < 0.7 or v in parameters
        else smooth_formula(draw)
    )
    return Problem(formula, tuple(conditions))


def unbounded(draw):
    parameters = [u, v][: draw.randint(1, 2)]
    first = line(draw, parameters)
    formula = draw.choice((
        sp.Max(-1, sp.Min(1, first)), sp.Min(abs(first), 2), piecewise_formula(draw, parameters),
        smooth_formula(draw) if v not in parameters else sp.tanh(u * x + v),
    ))  # fmt: skip
    if formula.has(sp.log):  # log(1 + exp(t)) overflows before the search sees that it has no bound
        return unbounded(draw)
    return Problem(formula, tuple(c for c in box(draw, parameters) if draw.random() < 0.35))


def combinations(draw):
    first, second = (draw.choice((boxes, smooth))(draw) for _ in range(2))
    return replace(first, other=(draw.choice("+|"), second))


FAMILIES = (
    boxes, polytopes, balls, spheres, cut_balls, smooth, waves, products, losses, open_ranges, unbounded,
    combinations,
)  # fmt: skip


def drawn(family, seed):
    """A class of the family, with a sample and a question."""
    draw = random.Random(f"{family.__name__} {seed}")
    problem, size = family(draw), draw.choice((2, 2, 3))
    while not all(each.has_every_parameter() for each in (problem, *(problem.other or ())[1:])):
        problem = family(draw)
    question = draw.choice(
        ("supremum", "supremum", "empirical_rademacher", "erm")[: 3 if problem.other else 4]
    )
    loss = problem.loss
    if question == "erm" and not loss:
        degree = problem.formula.has(sp.Pow, sp.exp, sp.tanh, sp.sin, sp.cos)
        loss = draw.choice(("absolute", "hinge") if degree else list(LOSSES))
    labels = (-1, 1) if loss in ("hinge", "ramp") else (-1, 0, 1, 2)
    return replace(
        problem,
        points=tuple(draw.choices((-2, -1, 0, 1, 1, 2, 2, 3), k=size)),
        labels=loss and tuple(draw.choices(labels, k=size)),
        loss=loss,
        question=question,
        signs=tuple(draw.choices((-1, 1), k=size)),
        convention=draw.choice(("standard", "standard", "absolute")),
    )


def number(value, at):
    named = {str(symbol): each for symbol, each in at.items()}
    value = sp.S(value)
    while value.is_Piecewise:  # the other pieces need have no value here
        value = next(piece for piece, c in value.args if c.subs({s: named[str(s)] for s in c.free_symbols}))
    return float(value.xreplace({s: named[str(s)] for s in value.free_symbols}).evalf(40, chop=1e-25))


def breaks_of(value):
    relations = (each for each in value.atoms(sp.core.relational.Relational) if each.lhs.is_Symbol)
    return sorted({each.rhs for each in relations if not each.rhs.free_symbols}, key=float)


def bounds_to_try(value, draw):
    """A random bound, one on either side of each break, and each rational break itself."""
    ends = breaks_of(value)
    sides = [Q(f"{float(end) * (1 + side * NEAR):.4g}") for end in ends for side in (-1, 1)]
    return [Q(draw.randint(5, 300), 97), *sides, *(end for end in ends if end.is_Rational)]


def check_witness(problem, result, at):
    """The witness lies in the set, and has the value."""
    point = {each: sp.Float(number(result.witness[str(each)], at), 30) for each in problem.parameters}
    for condition in problem.conditions:
        gap = float(slack(condition).xreplace(at | point))
        is_strict = condition.rel_op in ("<", ">")
        assert gap > 1e-13 if is_strict else gap > -ROUNDING, ("outside", condition, at, point)
        assert not condition.is_Equality or gap < ROUNDING, ("off the surface", at, point)
    predictions = [float(each.xreplace(point)) for each in problem.predictions(at)]
    reached = max(np.dot(row, predictions) for row in problem.rows()) / len(predictions)
    assert reached == pytest.approx(highest(problem, result, at), rel=1e-8, abs=1e-8), ("witness", at, point)


def highest(problem, result, at):
    return number(result.value, at) * (-1 if problem.question == "erm" else 1)


def check(problem, result, at):
    """The search never beats the value. The witness reaches it, or else the search does."""
    value = highest(problem, result, at)
    has_witness = result.attained and result.witness and not problem.other
    if has_witness:
        check_witness(problem, result, at)
    for effort in (1, 4):
        found = problem.search(at, effort)
        scale = 1 + abs(value) if math.isfinite(value) else 1
        assert found <= value + ROUNDING * scale, ("beaten", at, value, found)
        if has_witness or found >= value - SHORTFALL * scale:
            return
    raise AssertionError(("not reached", at, value, found))


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_a_closed_form_agrees_with_a_search(family):
    exact = 0
    for seed in seeds(CASES):
        problem = drawn(family, seed)
        try:
            result = problem.solve(method="exact")
        except UnsupportedError:
            continue
        assert result.kind == "exact"
        exact += 1
        for bound in bounds_to_try(result.value, random.Random(seed)):
            try:
                check(problem, result, {B: bound})
            except AssertionError as error:
                error.add_note(f"Seed {seed}: {problem} gave {result.value}")
                raise
    assert exact >= len(seeds(CASES)) // 2
