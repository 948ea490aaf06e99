"""Sixty classes from the models that courses teach, on samples small enough for an exercise.

They were chosen without regard to what the package can solve. Each is stated twice: as a declaration, and in
numpy for `search_oracle`, as in `search_oracle.rademacher(*model.problem(B=2))`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature

import numpy as np
from numpy import cos, exp, inf, pi, sin, tanh

import symbound as sb
from tests.search_oracle import onto_ball, onto_sphere

FAMILIES = UNIT, NETWORK, BUMP, FOURIER, LOSS = (
    "single units",
    "two-unit networks",
    "radial bumps",
    "Fourier features",
    "losses",
)


@dataclass(frozen=True)
class Model:
    """`bounds` and `project` are functions of the constants, all of which are positive.

    `f(theta, X, y)` also takes, by name, the one constant that the formula may have.
    """

    name: str
    family: str
    formula: str
    where: str
    points: tuple
    f: Callable
    bounds: Callable
    project: Callable | None = None
    labels: tuple | None = None
    compose: str | None = None
    loss: str | None = None
    formula_constant: str | None = None

    @property
    def constants(self):
        """The names of the constants."""
        names = tuple(signature(self.bounds).parameters)
        return (*names, self.formula_constant) if self.formula_constant else names

    def hypotheses(self):
        declared = {"constants": f"{self.formula_constant} > 0"} if self.formula_constant else {}
        hypotheses = sb.HypothesisClass(self.formula, where=self.where, **declared)
        if self.compose:
            hypotheses = hypotheses.compose(self.compose)
        return hypotheses.loss_class(self.loss) if self.loss else hypotheses

    def sample(self):
        return sb.Sample(list(self.points), y=self.labels and list(self.labels))

    def problem(self, **values):
        """The oracle's arguments (f, bounds, points, labels, project). Values not needed are ignored."""
        of_set = {name: values[name] for name in signature(self.bounds).parameters}
        own = self.formula_constant
        f = partial(self.f, **{own: values[own]}) if own else self.f
        return f, self.bounds(**of_set), self.points, self.labels, self.project and self.project(**of_set)


def relu(t):
    return np.maximum(t, 0)


def sigmoid(t):
    return (1 + tanh(t / 2)) / 2


def softplus(t):
    return np.logaddexp(0, t)


def huber(r):
    return np.where(abs(r) <= 1, r**2 / 2, abs(r) - 0.5)


def line(t, X):
    return t[0] * X + t[1]


def plane(t, X):
    return t[0] * X[:, 0] + t[1] * X[:, 1]


def squared_distance(t, X):
    return (X[:, 0] - t[0]) ** 2 + (X[:, 1] - t[1]) ** 2


def cube(size):
    return lambda B: [(-B, B)] * size


def free(size):
    return lambda: [(-inf, inf)] * size


def l2_ball(B):
    return onto_ball(B)


def l1_ball(B):
    return onto_ball(B, 1)


def sphere(B):
    return onto_sphere(B)


MODELS = (
    Model(
        "relu without bias",
        UNIT,
        "relu(w*x)",
        "w in [-B, B]",
        (-1, 2, 3),
        lambda t, X, y: relu(t[0] * X),
        cube(1),
    ),
    Model(
        "relu with its own bound on the bias",
        UNIT,
        "relu(w*x + b)",
        "w in [-B, B]; b in [-C, C]",
        (-1, 2),
        lambda t, X, y: relu(line(t, X)),
        lambda B, C: [(-B, B), (-C, C)],
    ),
    Model(
        "relu on a disc",
        UNIT,
        "dot(w, x)",
        "w in R^2; norm(w, 2) <= B",
        ((1, 0), (0, 1), (1, 1)),
        lambda t, X, y: relu(plane(t, X)),
        cube(2),
        project=l2_ball,
        compose="relu",
    ),
    Model(
        "relu on an l1 ball",
        UNIT,
        "relu(dot(w, x))",
        "w in R^2; norm(w, 1) <= B",
        ((1, 2), (2, -1), (-1, 1)),
        lambda t, X, y: relu(plane(t, X)),
        cube(2),
        project=l1_ball,
    ),
    Model(
        "leaky relu with bias",
        UNIT,
        "w*x + b",
        "w, b in [-B, B]",
        (-1, 0, 2),
        lambda t, X, y: np.where(line(t, X) > 0, 1, 0.1) * line(t, X),
        cube(2),
        compose="max(f, f/10)",
    ),
    Model(
        "tanh without bias",
        UNIT,
        "tanh(w*x)",
        "w in [-B, B]",
        (1, 3),
        lambda t, X, y: tanh(t[0] * X),
        cube(1),
    ),
    Model(
        "tanh with bias",
        UNIT,
        "tanh(w*x + b)",
        "w, b in [-B, B]",
        (-1, 0, 1),
        lambda t, X, y: tanh(line(t, X)),
        cube(2),
    ),
    Model(
        "tanh on a disc",
        UNIT,
        "dot(w, x)",
        "w in R^2; norm(w, 2) <= B",
        ((1, 0), (0, 1)),
        lambda t, X, y: tanh(plane(t, X)),
        cube(2),
        project=l2_ball,
        compose="tanh",
    ),
    Model(
        "sigmoid with bias",
        UNIT,
        "sigmoid(w*x + b)",
        "w, b in [-B, B]",
        (0, 1),
        lambda t, X, y: sigmoid(line(t, X)),
        cube(2),
    ),
    Model(
        "sigmoid with free weights",
        UNIT,
        "sigmoid(dot(w, x))",
        "w in R^2",
        ((1, 0), (0, 1), (1, 1)),
        lambda t, X, y: sigmoid(plane(t, X)),
        free(2),
    ),
    Model(
        "softplus without bias",
        UNIT,
        "softplus(w*x)",
        "w in [-B, B]",
        (-1, 2),
        lambda t, X, y: softplus(t[0] * X),
        cube(1),
    ),
    Model(
        "abs with bias",
        UNIT,
        "abs(w*x + b)",
        "w in [-2, 2]; b in [-1, 1]",
        (-1, 0, 1, 2),
        lambda t, X, y: abs(line(t, X)),
        lambda: [(-2, 2), (-1, 1)],
    ),
    Model(
        "sum of two relus",
        NETWORK,
        "relu(u*x) + relu(v*x)",
        "u, v in [-B, B]",
        (-1, 1, 2),
        lambda t, X, y: relu(t[0] * X) + relu(t[1] * X),
        cube(2),
    ),
    Model(
        "difference of relus with biases",
        NETWORK,
        "relu(u*x + b) - relu(v*x + c)",
        "u, b, v, c in [-B, B]",
        (-1, 0, 1),
        lambda t, X, y: relu(line(t, X)) - relu(line(t[2:], X)),
        cube(4),
    ),
    Model(
        "two relus with both layers bounded",
        NETWORK,
        "a*relu(u*x) + b*relu(v*x)",
        "a, b in [-C, C]; u, v in [-B, B]",
        (-1, 2),
        lambda t, X, y: t[0] * relu(t[2] * X) + t[1] * relu(t[3] * X),
        lambda B, C: [(-C, C)] * 2 + [(-B, B)] * 2,
    ),
    Model(
        "two relus with an l1 output layer",
        NETWORK,
        "a*relu(x - s) + b*relu(x - t)",
        "abs(a) + abs(b) <= B; s, t in [0, 2]",
        (0, 1, 2),
        lambda t, X, y: t[0] * relu(X - t[2]) + t[1] * relu(X - t[3]),
        lambda B: [(-B, B)] * 2 + [(0, 2)] * 2,
        project=lambda B: lambda t: np.concatenate([l1_ball(B)(t[:2]), t[2:]]),
    ),
    Model(
        "difference of relus on discs",
        NETWORK,
        "relu(dot(u, x)) - relu(dot(v, x))",
        "u in R^2; v in R^2; norm(u, 2) <= B; norm(v, 2) <= B",
        ((1, 0), (0, 1), (-1, -1)),
        lambda t, X, y: relu(plane(t, X)) - relu(plane(t[2:], X)),
        cube(4),
        project=lambda B: lambda t: np.concatenate([l2_ball(B)(t[:2]), l2_ball(B)(t[2:])]),
    ),
    Model(
        "two relus in a chain",
        NETWORK,
        "relu(v*relu(w*x) + b)",
        "v, w, b in [-B, B]",
        (1, 2),
        lambda t, X, y: relu(t[0] * relu(t[1] * X) + t[2]),
        cube(3),
    ),
    Model(
        "maxout of two lines",
        NETWORK,
        "max(u*x + b, v*x + c)",
        "u, b, v, c in [-1, 1]",
        (-1, 0, 1),
        lambda t, X, y: np.maximum(line(t, X), line(t[2:], X)),
        lambda: [(-1, 1)] * 4,
    ),
    Model(
        "residual block",
        NETWORK,
        "x + v*relu(w*x)",
        "v, w in [-B, B]",
        (-1, 1, 2),
        lambda t, X, y: X + t[0] * relu(t[1] * X),
        cube(2),
    ),
    Model(
        "mean of two tanh units",
        NETWORK,
        "(tanh(u*x) + tanh(v*x))/2",
        "u, v in [-B, B]",
        (-1, 1, 2),
        lambda t, X, y: (tanh(t[0] * X) + tanh(t[1] * X)) / 2,
        cube(2),
    ),
    Model(
        "two tanh units with free inner weights",
        NETWORK,
        "a*tanh(u*x) + b*tanh(v*x)",
        "a, b in [-B, B]; u, v in R",
        (1, 2),
        lambda t, X, y: t[0] * tanh(t[2] * X) + t[1] * tanh(t[3] * X),
        lambda B: [(-B, B)] * 2 + [(-inf, inf)] * 2,
    ),
    Model(
        "two tanh units in a chain",
        NETWORK,
        "tanh(v*tanh(w*x))",
        "v, w in [-1, 1]",
        (1, 2),
        lambda t, X, y: tanh(t[0] * tanh(t[1] * X)),
        lambda: [(-1, 1)] * 2,
    ),
    Model(
        "difference of shifted sigmoids",
        NETWORK,
        "sigmoid(x - s) - sigmoid(x - t)",
        "s, t in [-B, B]",
        (-1, 1),
        lambda t, X, y: sigmoid(X - t[0]) - sigmoid(X - t[1]),
        cube(2),
    ),
    Model(
        "Gaussian with a bounded centre",
        BUMP,
        "exp(-(x - c)^2/2)",
        "c in [-B, B]",
        (-1, 1),
        lambda t, X, y: exp(-((X - t[0]) ** 2) / 2),
        cube(1),
    ),
    Model(
        "Gaussian with a bounded precision",
        BUMP,
        "exp(-g*x^2)",
        "g in [0, B]",
        (1, 2),
        lambda t, X, y: exp(-t[0] * X**2),
        lambda B: [(0, B)],
    ),
    Model(
        "Gaussian of any width",
        BUMP,
        "exp(-x^2/(2*s^2))",
        "s > 0",
        (0, 1, 2),
        lambda t, X, y: exp(-(X**2) / (2 * t[0] ** 2)),
        lambda: [(0, inf)],
    ),
    Model(
        "Gaussian with a height and a centre",
        BUMP,
        "a*exp(-(x - c)^2)",
        "a in [-B, B]; c in [0, 2]",
        (0, 1, 2),
        lambda t, X, y: t[0] * exp(-((X - t[1]) ** 2)),
        lambda B: [(-B, B), (0, 2)],
    ),
    Model(
        "Gaussian with a centre and a precision",
        BUMP,
        "exp(-g*(x - c)^2)",
        "c in [-1, 1]; g in [1/2, 2]",
        (-1, 0, 1),
        lambda t, X, y: exp(-t[1] * (X - t[0]) ** 2),
        lambda: [(-1, 1), (0.5, 2)],
    ),
    Model(
        "Gaussian centred in a disc",
        BUMP,
        "exp(-norm(x - c)^2)",
        "c in R^2; norm(c, 2) <= B",
        ((1, 0), (0, 1)),
        lambda t, X, y: exp(-squared_distance(t, X)),
        cube(2),
        project=l2_ball,
    ),
    Model(
        "Laplace bump",
        BUMP,
        "exp(-abs(x - c))",
        "c in [-B, B]",
        (-1, 0, 2),
        lambda t, X, y: exp(-abs(X - t[0])),
        cube(1),
    ),
    Model(
        "Cauchy bump with a free centre",
        BUMP,
        "1/(1 + (x - c)^2)",
        "c in R",
        (0, 2),
        lambda t, X, y: 1 / (1 + (X - t[0]) ** 2),
        free(1),
    ),
    Model(
        "inverse quadratic with a bounded scale",
        BUMP,
        "1/(1 + g*x^2)",
        "g in (0, B]",
        (1, 2),
        lambda t, X, y: 1 / (1 + t[0] * X**2),
        lambda B: [(0, B)],
    ),
    Model(
        "triangular bump",
        BUMP,
        "max(0, 1 - abs(x - c))",
        "c in [-B, B]",
        (0, 0.5, 1, 2),
        lambda t, X, y: relu(1 - abs(X - t[0])),
        cube(1),
    ),
    Model(
        "triangular bump of a given width",
        BUMP,
        "max(0, 1 - abs(x - c)/h)",
        "c in [-B, B]",
        (0, 1),
        lambda t, X, y, h: relu(1 - abs(X - t[0]) / h),
        cube(1),
        formula_constant="h",
    ),
    Model(
        "Epanechnikov bump",
        BUMP,
        "max(0, 1 - (x - c)^2)",
        "c in [-B, B]",
        (-0.5, 0, 1),
        lambda t, X, y: relu(1 - (X - t[0]) ** 2),
        cube(1),
    ),
    Model(
        "sine with a bounded frequency",
        FOURIER,
        "sin(w*x)",
        "w in [-B, B]",
        (1, 3),
        lambda t, X, y: sin(t[0] * X),
        cube(1),
    ),
    Model(
        "cosine with a bounded frequency",
        FOURIER,
        "cos(w*x)",
        "w in [0, B]",
        (1, 2),
        lambda t, X, y: cos(t[0] * X),
        lambda B: [(0, B)],
    ),
    Model(
        "cosine with a free frequency",
        FOURIER,
        "cos(w*x)",
        "w in R",
        (1, 2, 3),
        lambda t, X, y: cos(t[0] * X),
        free(1),
    ),
    Model(
        "sine with a frequency up to one cycle",
        FOURIER,
        "sin(2*pi*w*x)",
        "w in [0, 1]",
        (0.25, 0.5, 1),
        lambda t, X, y: sin(2 * pi * t[0] * X),
        lambda: [(0, 1)],
    ),
    Model(
        "cosine with any phase",
        FOURIER,
        "cos(x + b)",
        "b in [0, 2*pi)",
        (0, 1, 2),
        lambda t, X, y: cos(X + t[0]),
        lambda: [(0, 2 * pi)],
    ),
    Model(
        "sine with a bounded phase",
        FOURIER,
        "sin(pi*x/2 + b)",
        "b in [-B, B]",
        (0, 1),
        lambda t, X, y: sin(pi * X / 2 + t[0]),
        cube(1),
    ),
    Model(
        "random Fourier feature",
        FOURIER,
        "sqrt(2)*cos(w*x + b)",
        "w in [-B, B]; b in [0, 2*pi]",
        (0, 1),
        lambda t, X, y: 2**0.5 * cos(line(t, X)),
        lambda B: [(-B, B), (0, 2 * pi)],
    ),
    Model(
        "sine with an amplitude and a frequency",
        FOURIER,
        "a*sin(w*x)",
        "a in [-C, C]; w in [0, B]",
        (1, 2),
        lambda t, X, y: t[0] * sin(t[1] * X),
        lambda B, C: [(-C, C), (0, B)],
    ),
    Model(
        "sine and cosine of a free frequency",
        FOURIER,
        "a*cos(w*x) + b*sin(w*x)",
        "a^2 + b^2 <= B^2; w in R",
        (0, 1, 2),
        lambda t, X, y: t[0] * cos(t[2] * X) + t[1] * sin(t[2] * X),
        lambda B: [(-B, B), (-B, B), (-inf, inf)],
        project=lambda B: lambda t: np.concatenate([l2_ball(B)(t[:2]), t[2:]]),
    ),
    Model(
        "plane wave on a box",
        FOURIER,
        "cos(dot(w, x))",
        "w in [-B, B]^2",
        ((1, 0), (0, 1), (1, 1)),
        lambda t, X, y: cos(plane(t, X)),
        cube(2),
    ),
    Model(
        "plane wave of a given wavelength",
        FOURIER,
        "sin(dot(w, x))",
        "w in R^2; norm(w, 2) = 1",
        ((1, 0), (0, 1)),
        lambda t, X, y: sin(plane(t, X)),
        lambda: [(-1, 1)] * 2,
        project=lambda: sphere(1),
    ),
    Model(
        "two harmonics with phases",
        FOURIER,
        "a*sin(pi*x + p) + b*sin(2*pi*x + q)",
        "a, b in [0, B]; p, q in R",
        (0, 0.25, 0.5),
        lambda t, X, y: t[0] * sin(pi * X + t[2]) + t[1] * sin(2 * pi * X + t[3]),
        lambda B: [(0, B)] * 2 + [(-inf, inf)] * 2,
    ),
    Model(
        "squared loss of a slope",
        LOSS,
        "w*x",
        "w in [-B, B]",
        (1, 2, 3),
        lambda t, X, y: (t[0] * X - y) ** 2,
        cube(1),
        labels=(1, 3, 2),
        loss="squared",
    ),
    Model(
        "squared loss on a disc",
        LOSS,
        "dot(w, x)",
        "w in R^2; norm(w, 2) <= B",
        ((1, 0), (0, 1)),
        lambda t, X, y: (plane(t, X) - y) ** 2,
        cube(2),
        project=l2_ball,
        labels=(1, -1),
        loss="squared",
    ),
    Model(
        "squared loss on an l1 ball",
        LOSS,
        "dot(w, x)",
        "w in R^2; norm(w, 1) <= B",
        ((1, 0), (1, 1)),
        lambda t, X, y: (plane(t, X) - y) ** 2,
        cube(2),
        project=l1_ball,
        labels=(1, 2),
        loss="squared",
    ),
    Model(
        "absolute loss of a line",
        LOSS,
        "w*x + b",
        "w, b in [-B, B]",
        (0, 1, 2),
        lambda t, X, y: abs(line(t, X) - y),
        cube(2),
        labels=(1, 0, 2),
        loss="absolute",
    ),
    Model(
        "Huber loss of a slope",
        LOSS,
        "w*x",
        "w in [-B, B]",
        (1, 2),
        lambda t, X, y: huber(t[0] * X - y),
        cube(1),
        labels=(2, 1),
        loss="min(abs(f - y), 1)*(abs(f - y) - min(abs(f - y), 1)/2)",
    ),
    Model(
        "insensitive loss of a line",
        LOSS,
        "w*x + b",
        "w in [-B, B]; b in [-C, C]",
        (-1, 1),
        lambda t, X, y: relu(abs(line(t, X) - y) - 0.5),
        lambda B, C: [(-B, B), (-C, C)],
        labels=(0, 2),
        loss="max(0, abs(f - y) - 1/2)",
    ),
    Model(
        "hinge loss on a disc",
        LOSS,
        "dot(w, x)",
        "w in R^2; norm(w, 2) <= B",
        ((1, 0), (0, 1), (1, 1)),
        lambda t, X, y: relu(1 - y * plane(t, X)),
        cube(2),
        project=l2_ball,
        labels=(1, 1, -1),
        loss="hinge",
    ),
    Model(
        "ramp loss of a free line",
        LOSS,
        "w*x + b",
        "w, b in R",
        (-1, 0, 1, 2),
        lambda t, X, y: np.clip(1 - y * line(t, X), 0, 1),
        free(2),
        labels=(-1, 1, -1, 1),
        loss="min(1, max(0, 1 - y*f))",
    ),
    Model(
        "squared hinge loss of a line",
        LOSS,
        "w*x + b",
        "w, b in [-B, B]",
        (-1, 2),
        lambda t, X, y: relu(1 - y * line(t, X)) ** 2,
        cube(2),
        labels=(-1, 1),
        loss="max(0, 1 - y*f)^2",
    ),
    Model(
        "logistic loss of a slope",
        LOSS,
        "w*x",
        "w in [-B, B]",
        (1, 2),
        lambda t, X, y: softplus(-y * t[0] * X),
        cube(1),
        labels=(-1, 1),
        loss="logistic",
    ),
    Model(
        "logistic loss on a box",
        LOSS,
        "dot(w, x)",
        "w in [-1, 1]^2",
        ((1, 0), (0, 1), (1, 1)),
        lambda t, X, y: softplus(-y * plane(t, X)),
        lambda: [(-1, 1)] * 2,
        labels=(1, -1, 1),
        loss="logistic",
    ),
    Model(
        "exponential loss of two stumps",
        LOSS,
        "dot(w, x)",
        "w in R^2; w >= 0; sum(w) <= B",
        ((1, 1), (1, -1), (-1, 1)),
        lambda t, X, y: exp(-y * plane(t, X)),
        lambda B: [(0, B)] * 2,
        project=l1_ball,
        labels=(1, 1, -1),
        loss="exp(-y*f)",
    ),
)
