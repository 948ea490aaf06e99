"""The numeric value of a line of a proof, read from its notation with numpy alone.

A class is a matrix with a row of predictions for each of finitely many members. In an array, the last axis
runs over coordinates and the one before it over candidates for a supremum.
"""

import itertools
import math
from dataclasses import dataclass, field
from functools import cache, reduce

import numpy as np

FUNCTIONS = {
    **{
        name: getattr(np, name)
        for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sinh", "cosh", "floor")
    },
    **{"Log": np.log, "Root": np.sqrt, "Bars": np.abs, "Abs": np.abs, "atan": np.arctan, "gamma": math.gamma},
    "relu": lambda t: np.maximum(t, 0),
    "sigmoid": lambda t: 1 / (1 + np.exp(-t)),
    "sign": lambda t: np.where(t >= 0, 1.0, -1.0),
    "indicator": lambda t: 1.0 * t,
    "sum": lambda v: np.sum(v, -1, keepdims=True),
    "Decimal": lambda t: t,
    "Over": np.divide,
    **dict.fromkeys(("Power", "Pow"), np.power),
    **dict.fromkeys(("Terms", "Add"), lambda *t: reduce(np.add, t)),
    **dict.fromkeys(("Product", "Mul"), lambda *t: reduce(np.multiply, t)),
    **dict.fromkeys(("Largest", "Max"), lambda *t: reduce(np.maximum, t)),
    **dict.fromkeys(("Smallest", "Min"), lambda *t: reduce(np.minimum, t)),
    **dict.fromkeys(("Binomial", "binomial"), lambda n, k: float(math.comb(int(n), int(k)))),
    **dict.fromkeys(
        ("Binomials", "BinomialSum"), lambda n, d: 1.0 * sum(math.comb(int(n), k) for k in range(int(d) + 1))
    ),
    **dict.fromkeys(("Row", "Listing"), lambda *t: t[0] if len(t) == 1 else np.hstack(t)),
    "Inner": lambda a, b: np.sum(np.atleast_1d(a * b), -1, keepdims=True),
    "Norm": lambda v, p: np.linalg.norm(np.atleast_1d(v), p, -1, keepdims=True),
}
COMPARISONS = {"≤": np.less_equal, "<": np.less, "≥": np.greater_equal, ">": np.greater}


def kind(node):
    return type(node).__name__


def nodes(node):
    yield node
    for part in node.args:
        yield from nodes(part)


@cache
def all_signs(n):
    return np.array(list(itertools.product((-1.0, 1.0), repeat=n)))


def complexity(rows):
    n = rows.shape[1]
    return (rows @ all_signs(n).T).max(axis=0).mean() / n


def thinned(rows):
    """The best row for each sign vector, and some others."""
    best = (rows @ all_signs(rows.shape[1]).T).argmax(axis=0)
    return np.vstack([rows[best], rows[:: max(1, len(rows) // 12)]])


def added(first, second):
    return (thinned(first)[:, None] + thinned(second)[None]).reshape(-1, first.shape[1])


@cache
def directions(size):
    lattice = (
        np.array([v for v in itertools.product((-1.0, 0.0, 1.0), repeat=size) if any(v)])
        if size < 6
        else np.eye(size)
    )
    return np.vstack(
        [lattice, np.random.default_rng(0).normal(size=(5 ** (size + 1) if size < 5 else 300, size))]
    )


def sphere(size, p):
    return directions(size) / np.linalg.norm(directions(size), p, -1, keepdims=True)


@dataclass
class World:
    points: np.ndarray
    labels: np.ndarray
    constants: dict
    classes: dict  # by name
    parameters: list = field(default_factory=list)  # for each typed class, its members' values by name
    kernel: object = None
    features: object = None  # the equation that last said what psi is
    subject: object = None  # the class whose complexity was last bounded

    def number(self, node):
        return float(np.asarray(self.value(node, {})).item())

    def learn(self, step):
        if kind(step.left) == "Complexity":
            self.subject = step.left.args[0]
        for equation in step.equations:
            if kind(equation.left) == "Script":
                self.classes[str(equation.left)] = self._defined(equation.right)
            elif kind(equation.left) == "Indexed":
                self.features = equation

    def _defined(self, braces):
        function = next(n for n in nodes(braces) if kind(n) == "Chain" and n.args[1].name == "↦")
        formula = function.args[2]
        names = {n.name.removesuffix("_j") for n in nodes(formula) if kind(n) == "Symbol"}
        own = next(p for p in self.parameters if {name.rstrip("0123456789") for name in names} & p.keys())
        return np.hstack([self.value(formula, {**own, "i": i}) for i in range(1, len(self.points) + 1)])

    def rows(self, name):
        parts = name.args
        if kind(name) == "Script":
            return self.classes[str(name)]
        if kind(name) == "Terms" and all(any(kind(n) == "Script" for n in nodes(p)) for p in parts):
            return reduce(added, map(self.rows, parts))
        if kind(name) == "Chain" and parts[1].name == "∪":
            return np.vstack([self.rows(part) for part in parts[::2]])
        inner = next(n for n in nodes(name) if kind(n) == "Script")
        if kind(name) == "Call" and parts[0].args[0].name == "loss":
            return 1.0 * (self.rows(parts[1]) != self.labels)
        if kind(name) == "Call" and parts[0].args[0].name == "conv":
            rows = self.rows(parts[1])
            return np.vstack([rows, (rows + rows[::-1]) / 2])
        return self.value(name, {"y": self.labels}) + 0 * self.rows(inner)[0]

    def value(self, node, local):
        name, parts = kind(node), node.args
        if node.is_Atom and node.is_number:
            return float(node)
        if hasattr(self, f"_{name}"):
            return getattr(self, f"_{name}")(node, local)
        return FUNCTIONS[name](*(self.value(part, local) for part in parts))

    def _Symbol(self, node, local):
        n, d = self.points.shape
        known = {"n": float(n), "d": float(d), **self.constants}
        if "i" in local:
            known |= {"x": self.points[local["i"] - 1], "y": self.labels[local["i"] - 1]}
        known |= local
        if node.name in known:
            return known[node.name]
        stem = node.name.removesuffix("_j").rstrip("0123456789")
        index = local["j"] if node.name.endswith("_j") else int(node.name[len(stem) :])
        return known[stem][..., index - 1 : index]

    def _Indexed(self, node, local):
        base, at = node.base.name, [int(self.value(index, local)) - 1 for index in node.indices]
        if base == "K":
            return self.kernel(*self.points[at])
        if base == "psi":
            return np.atleast_1d(self._features(local))[tuple(at[1:])]
        if base == "x" and str(node.indices[0]) != "i":
            at = [local["i"] - 1, *at]
        return {"x": self.points, "y": self.labels, "sigma": local.get("signs")}[base][tuple(at)]

    def _features(self, local):
        if len(self.features.left.indices) == 2:
            return self._each_coordinate(self.features.right, local)
        return self.value(self.features.right, local)

    def _Sub(self, node, local):
        return self._each_coordinate(node.args[0], local)

    def _each_coordinate(self, node, local):
        return np.hstack([self.value(node, {**local, "j": j + 1}) for j in range(self.points.shape[1])])

    def _terms(self, term, index, last, local):
        return [self.value(term, {**local, index.name: k + 1}) for k in range(int(self.value(last, local)))]

    def _Total(self, node, local):
        return sum(self._terms(*node.args, local))

    def _Peak(self, node, local):
        return max(self._terms(*node.args, local))

    _MaxOver = _Peak

    def _Sum(self, node, local):
        ranges = [range(1, int(self.value(last, local)) + 1) for _, _, last in node.limits]
        names = [index.name for index, _, _ in node.limits]
        return sum(
            self.value(node.function, local | dict(zip(names, at))) for at in itertools.product(*ranges)
        )

    def _Shown(self, node, local):
        form, value = (self.value(part, local) for part in node.args)
        assert np.allclose(form, value, rtol=1e-9), f"{node.args[0]} is shown for {node.args[1]}"
        return form

    def _Chain(self, node, local):
        operands, marks = [self.value(part, local) for part in node.args[::2]], node.args[1::2]
        return reduce(
            np.logical_and, (COMPARISONS[m.name](a, b) for m, a, b in zip(marks, operands, operands[1:]))
        )

    def _Call(self, node, local):
        arguments = [self.value(part, local) for part in node.args[1:]]
        if kind(node.args[0]) == "Mark":
            return FUNCTIONS[node.args[0].args[0].name](*arguments)
        return self.kernel(*arguments) if len(arguments) == 2 else self._covering_number(*arguments)

    def _covering_number(self, radii):
        """The size of a greedy net. That covers, and is also a packing, so volume bounds it too."""
        rows, gaps = self.rows(self.subject)[:400], []
        distances = np.sqrt(((rows - rows[0]) ** 2).mean(axis=1))
        while (gap := distances.max()) > 0:
            gaps.append(gap)
            distances = np.minimum(distances, np.sqrt(((rows - rows[distances.argmax()]) ** 2).mean(axis=1)))
        return 1 + (np.array(gaps)[:, None] > radii).sum(axis=0)

    def _Integral(self, node, local):
        body, variable, low, high = node.args
        u, top = (np.arange(400) + 0.5) / 400, self.value(high, local)
        assert low == 0
        return np.mean(self.value(body, {**local, variable.name: top * u**2}) * 2 * top * u)

    def _Script(self, node, local):
        return self.rows(node)

    def _Complexity(self, node, local):
        return complexity(self.rows(node.args[0]))

    def _Growth(self, node, local):
        return float(len(np.unique(self.rows(node.args[0]), axis=0)))

    def _Mean(self, node, local):
        return np.mean([self.value(node.args[0], {**local, "signs": s}) for s in all_signs(len(self.points))])

    def _Sup(self, node, local):
        body, (variable,), domain = node.args[0], node.args[1].args, node.args[2]
        partner = next((n.args[1] for n in nodes(body) if kind(n) == "Inner"), None)
        pull = np.atleast_1d(1.0 if partner is None else self.value(partner, {**local, "i": 1}))
        size = len(pull)
        last = domain.args[-1] if kind(domain) == "Listing" else domain
        measure, mark, radius = last.args
        if kind(measure) == "Call":  # a simplex
            candidates = np.vstack([np.abs(sphere(size, 1)), np.zeros((int(mark.name == "≤"), size))])
        else:
            p = self.value(measure.args[1], local) if kind(measure) == "Norm" else 2
            # Random directions are too sparse in many dimensions, so try some that lean towards the sum.
            leaning = np.array([np.sign(pull) * np.abs(pull) ** k + 1e-12 for k in (0, 0.5, 1, 2)])
            leaning /= np.linalg.norm(leaning, p, -1, keepdims=True)
            candidates = np.vstack([sphere(size, p), -np.eye(size), leaning, np.zeros(size)])
        return np.max(self.value(body, {**local, variable.name: candidates * self.value(radius, local)}))


def check_lines(result, world, slack=0.12):
    """Each step holds, and each bound on a complexity is at least the brute-force value.

    The members are a sample of the class, so an equality is checked only to within `slack` from below.
    """
    floors = {}
    printed = str(result)
    for number, step in enumerate(result.derivation, 1):
        world.learn(step)
        premises = [premise[0] for premise in step.assumed if kind(premise[0]) == "GreaterThan"]
        if any(world.number(premise.lhs) < world.number(premise.rhs) for premise in premises):
            return
        if any(kind(n) == "Expectation" for side in (step.left, step.right) for n in nodes(side)):
            continue
        left, right = world.number(step.left), world.number(step.right)
        kinds = {kind(n) for side in (step.left, step.right) for n in nodes(side)}
        where = f"step {number}: {left} {step.relation} {right}\n{printed}\n{world.points}\n{world.constants}"
        tolerance = 1e-9 + abs(right) * (0.02 if "Sup" in kinds else 1e-9)
        floors[step.right] = floors.get(step.left, left)
        assert step.relation in "=≤" and max(left, floors[step.right]) <= right + tolerance, where
        if step.relation == "=" and "Growth" not in kinds:
            assert left >= right - tolerance - slack * abs(right) * ("Complexity" in kinds), where
    assert world.number(result.value) >= complexity(world.classes["F"]) - 1e-9, str(result)
