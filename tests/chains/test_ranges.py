"""Spans hold every value, and Lipschitz constants every slope, of random formulas."""

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.complexity.chains.class_parts import prediction_span
from symbound.language.parser import parse_formula
from symbound.language.to_sympy import Reader
from symbound.model.domain import domain_of
from symbound.model.lipschitz import lipschitz_constant
from symbound.model.setting import Setting
from symbound.model.spans import Span
from tests.chains.cases import FAMILIES, Scene, pick, relu, sigmoid, sign
from tests.chains.interpreter import World
from tests.chains.test_lines import ON_ONE_COORDINATE
from tests.seeding import seeds

T, B = sp.Symbol("t", real=True), sp.Symbol("B", positive=True)
OPERATIONS = {
    **{f"{name}(F)": getattr(np, name) for name in ("sin", "cos", "tanh", "abs", "floor", "tan")},
    "relu(F)": relu,
    "sigmoid(F)": sigmoid,
    "sign(F)": sign,
    "atan(F)": np.arctan,
    "exp(F/4)": lambda f: np.exp(f / 4),
    "F^2": np.square,
    "F^3": lambda f: f**3,
    "2^(-abs(F))": lambda f: 2 ** -abs(f),
    "1/F": lambda f: 1 / f,
    "sqrt(abs(F))": lambda f: np.sqrt(abs(f)),
    "log(1 + F^2)": lambda f: np.log1p(f**2),
    "F + G": np.add,
    "F - G": np.subtract,
    "F*G": np.multiply,
    "F/(1 + G^2)": lambda f, g: f / (1 + g**2),
    "max(F, G)": np.maximum,
    "min(F, G)": np.minimum,
}


def formula(rng, depth):
    """Its text, and the same as a function of t."""
    if depth == 0:
        a, b = pick(rng, (1, 0), (1, 0), (-2, 1), (0.5, -1))
        return f"{a}*t + {b}", lambda t: a * t + b
    text = pick(rng, *OPERATIONS)
    parts = {
        name: formula(rng, rng.integers(depth)) if name == "G" else formula(rng, depth - 1)
        for name in "FG"
        if name in text
    }
    written = text.translate({ord(name): f"({part[0]})" for name, part in parts.items()})
    return written, lambda t: OPERATIONS[text](*(part[1](t) for part in parts.values()))


def number(value, radius):
    return World(np.zeros((1, 1)), None, {"B": radius}, {}).number(value)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", seeds(40))
def test_span_and_slope(seed):
    rng = np.random.default_rng(seed)
    text, function = formula(rng, rng.integers(1, 4))
    outer, radius = Reader({"t": T}).scalar(parse_formula(text)), pick(rng, 0.3, 1.0, 4.0)
    ends = pick(
        rng, (-1, 2), (0, 1), (1, 3), (-3, -1), (-B, B), (0, B), (B, 2 * B), (0, sp.oo), (-sp.oo, sp.oo)
    )
    span = Span(*map(sp.S, ends))
    domain = domain_of(Setting(sb.HypothesisClass("w*x", "w in [-B, B]"), sb.Sample.symbolic("n")))
    found, slope = domain.span_with(outer, {T: span}), lipschitz_constant(outer, T, span, domain)

    def grid(over):
        low, high = np.clip([number(over.low, radius), number(over.high, radius)], -9, 9)
        return np.linspace(low + 1e-7, high - 2e-7, 2001)

    values = function(grid(span))
    values = values[np.isfinite(values)]
    margin = 1e-9 * (1 + abs(values))
    assert (number(found.low, radius) - margin <= values).all(), (text, span, found)
    assert (values <= number(found.high, radius) + margin).all(), (text, span, found)
    for points in (grid(span), grid(slope.on)) if slope.constant.is_finite is not False else ():
        steepest = np.abs(np.diff(function(points)) / np.diff(points)).max()
        assert steepest <= number(slope.constant, radius) * (1 + 1e-6) + 1e-6, (text, span, slope)


@pytest.mark.parametrize(
    ("text", "ends", "constant"),
    [
        ("sigmoid(t)", (-sp.oo, sp.oo), sp.Rational(1, 4)),
        ("log(1 + exp(-t))", (-sp.oo, sp.oo), 1),
        ("min(1, max(0, 1 - 4*t))", (-sp.oo, sp.oo), 4),
        ("t^2", (-B, B), 2 * B),
        ("exp(t)", (0, 2), sp.exp(2)),
        ("log(t)", (B, 2 * B), 1 / B),
        ("sqrt(t)", (0, 1), sp.oo),
        ("sign(t)", (-1, 1), sp.oo),
        ("atan(tan(t))", (0, 3), sp.oo),
    ],
)
def test_the_usual_constants(text, ends, constant):
    domain = domain_of(Setting(sb.HypothesisClass("x"), sb.Sample.symbolic("n")))
    outer = Reader({"t": T}).scalar(parse_formula(text))
    assert lipschitz_constant(outer, T, Span(*map(sp.S, ends)), domain).constant == constant


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_a_class_stays_in_its_span(family, seed):
    rng = np.random.default_rng([seed, *family.__name__.encode()])
    scene = Scene(rng, bool(seed % 2), 1 if family.__name__ in ON_ONE_COORDINATE else int(rng.integers(1, 4)))
    declared, classes = family(scene)
    span, world = prediction_span(declared, scene.sample), scene.world(classes)
    assert world.number(span.low) - 1e-7 <= classes["F"].min()
    assert classes["F"].max() <= world.number(span.high) + 1e-7
