"""Random classes, each declared for symbound and also listed member by member with numpy."""

import itertools
from dataclasses import dataclass, field

import numpy as np

import symbound as sb
from tests.chains.interpreter import FUNCTIONS, World, added, sphere

relu, sigmoid, sign, dot = (FUNCTIONS[name] for name in ("relu", "sigmoid", "sign", "Inner"))
MEMBERS = 1500


def pick(rng, *options):
    return options[rng.integers(len(options))]


@dataclass
class Scene:
    """Points, and values for the constants. A symbolic scene hides both from the package."""

    rng: np.random.Generator
    is_symbolic: bool
    d: int
    constants: dict = field(default_factory=dict)

    def __post_init__(self):
        n = self.rng.integers(1, 5)
        self.points = self.rng.integers(-8, 9, (n, self.d)) / 4
        self.labels = self.rng.choice([-1.0, 1.0], n)
        self.sample = sb.Sample(self.points, y=self.labels)
        self.parameters, self.kernel = [], None
        if self.is_symbolic:
            p = pick(self.rng, 1, 2, 2, np.inf, None)
            self.constants["C"] = max(np.linalg.norm(self.points, p or 2, axis=1).max(), 0.25)
            support = f"norm(x, {p}) <= C; y in {{-1, 1}}" if p else "y in [-1, 1]"
            self.is_bounded, dimension = bool(p), pick(self.rng, None, self.d)
            self.sample = sb.Sample.symbolic("n", where=support, dimension=dimension)

    def radius(self, name):
        """Its text and its value."""
        value = pick(self.rng, 0.25, 0.5, 1.0, 2.0, 3.0)
        if self.rng.random() < (0.7 if self.is_symbolic else 0.15):
            return name, self.constants.setdefault(name, value)
        return str(value), value

    def vectors(self, name):
        """A clause for a vector, and points of its set, most of them extreme."""
        (text, radius), d = self.radius("B"), self.d
        p = pick(self.rng, 1, 1.5, 2, 2, 3, np.inf)
        ball, simplex = radius * sphere(d, p), radius * np.abs(sphere(d, 1))
        corners = np.array(list(itertools.product((0.0, radius), repeat=d)))
        clause, points = pick(
            self.rng,
            *[(f"norm({name}, {p}) <= {text}", np.vstack([ball, np.zeros(d), -ball]))] * 4,
            (f"norm({name} - 1, {p}) <= {text}", np.vstack([ball + 1, 1 - ball])),
            (f"{name} in [0, {text}]^d", corners),
            (f"{name} >= 0; sum({name}) = {text}", simplex),
            (f"{name} >= 0; sum({name}) <= {text}", np.vstack([simplex, np.zeros(d)])),
            (f"{name} in {{-1, 1}}^d", 2 * corners / radius - 1),
        )
        return f"{name} in R^d; {clause}", points

    def scalars(self, name):
        text, radius = self.radius("A")
        ends = np.array([-1, 1, 0, -0.5, 0.5, -1, 1])[:, None]
        return pick(
            self.rng,
            (f"{name} in [-{text}, {text}]", radius * ends),
            (f"{name} in [0, {text}]", radius * np.abs(ends)),
            (f"{name} in [-1, 2]", 0.5 + 1.5 * ends),
            (f"{name} in {{-2, 0, 1}}", np.array([[-2.0], [0], [1]])),
        )

    def typed(self, formula, predict, **sets):
        """The members are every combination of the parameters' points, with the larger sets cut down."""
        large = sum(len(points) > 20 for _, points in sets.values())
        most = MEMBERS if large < 2 else 70
        lists = [self._cut(points, most) for _, points in sets.values()]
        grid = np.array(list(itertools.product(*(range(len(points)) for points in lists))))
        grid = self.rng.permutation(grid)
        values = {name: points[grid[:, k]] for k, (name, points) in enumerate(zip(sets, lists))}
        self.parameters.append(values)
        rows = np.hstack([predict(x=x, y=y, **values) for x, y in zip(self.points, self.labels)])
        return sb.HypothesisClass(formula, [clause for clause, _ in sets.values()]), rows

    def _cut(self, points, most):
        """The ends of the list hold the corners, and its halves mirror each other."""
        half, kept = len(points) // 2, most // 2
        return points if len(points) <= most else np.vstack([points[:kept], points[half : half + kept + 1]])

    def world(self, classes):
        return World(self.points, self.labels, self.constants, classes, self.parameters, self.kernel)


OUTER = {
    "tanh(f)": np.tanh,
    "relu(f)": relu,
    "sigmoid(3*f)": lambda f: sigmoid(3 * f),
    "abs(f - 1)": lambda f: abs(f - 1),
    "f^2": np.square,
    "f^3 - f": lambda f: f**3 - f,
    "exp(f/4)": lambda f: np.exp(f / 4),
    "sin(2*f)": lambda f: np.sin(2 * f),
    "min(1, max(0, 1 - 2*f))": lambda f: np.clip(1 - 2 * f, 0, 1),
    "1/(1 + f^2)": lambda f: 1 / (1 + f**2),
    "1 - 3*f": lambda f: 1 - 3 * f,
}
COSTS = {
    "hinge": lambda f, y: relu(1 - y * f),
    "absolute": lambda f, y: abs(f - y),
    "squared": lambda f, y: (f - y) ** 2,
    "logistic": lambda f, y: np.log1p(np.exp(-y * f)),
}


def linear(scene, w="w"):
    return scene.typed(f"dot({w}, x)", lambda x, y, **p: dot(p[w], x), **{w: scene.vectors(w)})


def affine(scene):
    sets = {"w": scene.vectors("w"), "b": scene.scalars("b")}
    return scene.typed("2*b + dot(w, x) + y", lambda x, y, w, b: 2 * b + dot(w, x) + y, **sets)


def ellipsoid(scene):
    shape = np.linalg.inv(np.linalg.cholesky([[2, 0.5], [0.5, 1]]))
    points = sphere(2, 2) @ shape + [1, 0]
    clause = "w in R^2; 2*(w1 - 1)^2 + (w1 - 1)*w2 + w2^2 <= 1"
    return scene.typed(
        "w1*sin(x1) + w2*x1", lambda x, y, w: dot(w, np.array([np.sin(x[0]), x[0]])), w=(clause, points)
    )


def contracted(scene):
    outer = pick(scene.rng, *OUTER)
    formula = outer.replace("f", "dot(w, x)")
    return scene.typed(formula, lambda x, y, w: OUTER[outer](dot(w, x)), w=scene.vectors("w"))


def loss(scene):
    cost, sets = pick(scene.rng, *COSTS), {"w": scene.vectors("w"), "b": scene.scalars("b")}
    declared, rows = scene.typed("dot(w, x) + b", lambda x, y, w, b: dot(w, x) + b, **sets)
    return declared.loss_class(cost), COSTS[cost](rows, scene.labels)


def two_vectors(scene):
    formula, predict = pick(
        scene.rng,
        ("max(dot(w, x), dot(u, x), 0)", lambda f, g: relu(np.maximum(f, g))),
        ("min(dot(w, x), tanh(dot(u, x)))", lambda f, g: np.minimum(f, np.tanh(g))),
        ("dot(w, x)*dot(u, x)", np.multiply),
        ("tanh(dot(w, x)) - 2*relu(dot(u, x))", lambda f, g: np.tanh(f) - 2 * relu(g)),
        ("relu(dot(w, x)) - relu(dot(u, x))", lambda f, g: relu(f) - relu(g)),
        ("dot(w, x) + sin(dot(w, x) - dot(u, x))", lambda f, g: f + np.sin(f - g)),
    )
    sets = {"w": scene.vectors("w"), "u": scene.vectors("u")}
    return scene.typed(formula, lambda x, y, w, u: predict(dot(w, x), dot(u, x)), **sets)


def weighted(scene):
    outer = pick(scene.rng, "tanh(f)", "relu(f)", "sigmoid(3*f)", "abs(f - 1)", "sin(2*f)")
    formula, sets = f"a*{outer.replace('f', 'dot(w, x)')}", {"w": scene.vectors("w"), "a": scene.scalars("a")}
    return scene.typed(formula, lambda x, y, w, a: a * OUTER[outer](dot(w, x)), **sets)


def curves(scene):
    formula, predict = pick(
        scene.rng,
        ("sin(a*x1 + b)", lambda t, a, b: np.sin(a * t + b)),
        ("exp(-(x1 - a)^2)*b", lambda t, a, b: np.exp(-((t - a) ** 2)) * b),
        ("a*b*x1 + a^2", lambda t, a, b: a * b * t + a**2),
        ("a*relu(x1 + b) + b*relu(a*x1)", lambda t, a, b: a * relu(t + b) + b * relu(a * t)),
        ("a*relu(b*x1 + a) - relu(a*x1 + b)", lambda t, a, b: a * relu(b * t + a) - relu(a * t + b)),
        ("x1*cos(a*x1)/(1 + b^2)", lambda t, a, b: t * np.cos(a * t) / (1 + b**2)),
        ("a*sign(x1 - b)", lambda t, a, b: a * sign(t - b)),
        ("floor(a*x1) + b", lambda t, a, b: np.floor(a * t) + b),
    )
    return scene.typed(
        formula, lambda x, y, a, b: predict(x[0], a, b), a=scene.scalars("a"), b=scene.scalars("b")
    )


def classifier(scene):
    line = np.arange(-2.125, 2.25, 0.25)[:, None]
    if scene.rng.random() < 0.4:
        return scene.typed(
            "sign(dot(w, x))", lambda x, y, w: sign(dot(w, x)), w=("w in R^d", sphere(scene.d, 2))
        )
    if scene.rng.random() < 0.5:
        return scene.typed("x1 >= a", lambda x, y, a: sign(x[0] - a), a=("a in R", line))
    sets = {"a": ("a in R", line), "b": ("b in R", line)}
    return scene.typed("a <= x1 <= b", lambda x, y, a, b: sign(np.minimum(x[0] - a, b - x[0])), **sets)


def kernel(scene):
    text, scene.kernel = pick(
        scene.rng,
        ("exp(-norm(x - z, 2)^2/2)", lambda x, z: np.exp(-np.sum((x - z) ** 2) / 2)),
        ("(1 + dot(x, z))^2", lambda x, z: (1 + x @ z) ** 2),
        ("3*dot(x, z)", lambda x, z: 3 * x @ z),
    )
    name, radius = scene.radius("B")
    values, vectors = np.linalg.eigh([[scene.kernel(x, z) for z in scene.points] for x in scene.points])
    rows = radius * sphere(len(values), 2) @ (vectors * np.sqrt(relu(values))).T
    return sb.KernelClass(text, name), np.vstack([rows, 0 * rows[0]])


def network(scene):
    """Chains of one unit, which are the best known members, and random wider networks."""
    names, norms = zip(*(scene.radius(f"M{k}") for k in range(scene.rng.integers(1, 5))))
    first = sphere(scene.d, 2) @ scene.points.T * np.prod(norms)
    rows = [first] if len(norms) == 1 else [relu(first), -relu(first), 0 * first[:1]]
    for _ in range(30):
        layer, widths = scene.points.T, [scene.d, *[3] * (len(norms) - 1), 1]
        for k, norm in enumerate(norms):
            matrix = scene.rng.normal(size=(widths[k + 1], widths[k]))
            layer = norm * matrix / np.linalg.norm(matrix) @ (relu(layer) if k else layer)
        rows.append(layer)
    return sb.classes.relu_network(list(names)), np.vstack(rows)


def listed(scene):
    rows = scene.rng.integers(-3, 4, (scene.rng.integers(1, 7), len(scene.points)))
    return sb.FiniteClass(rows.tolist()), 1.0 * rows


def single(make):
    def build(scene):
        declared, rows = make(scene)
        return declared, {"F": rows}

    build.__name__ = make.__name__
    return build


def combined(scene):
    rng = scene.rng
    first, f = pick(rng, kernel, network, contracted, *[listed] * (not scene.is_symbolic))(scene)
    second, g = linear(scene, "v")
    declared, rows = pick(
        rng,
        (first + second, added(f, g)),
        (first - second, added(f, -g)),
        (first | second, np.vstack([f, g])),
        (first | second, np.vstack([f, g])),
        (-2 * first, -2 * f),
        (first.hull(), f),
        ((first + second).compose("tanh"), np.tanh(added(f, g))),
        ((first + second).loss_class("hinge"), COSTS["hinge"](added(f, g), scene.labels)),
    )
    return declared, {"F": rows, "F1": f, "F2": g}


def errors(scene):
    declared, rows = classifier(scene)
    return declared.loss_class(), {"F": 1.0 * (rows != scene.labels), "F1": rows}


LEAVES = (
    linear,
    affine,
    ellipsoid,
    contracted,
    loss,
    two_vectors,
    weighted,
    curves,
    classifier,
    kernel,
    network,
)
FAMILIES = [*map(single, LEAVES), combined, errors]
