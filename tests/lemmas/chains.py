"""Upper bounds on a complexity. Each line of a chain is evaluated on members that numpy lists."""

import itertools
import math

import numpy as np

import symbound as sb
from tests import classifier_oracle
from tests.chains.cases import Scene, dot, relu
from tests.chains.interpreter import added, check_lines, complexity, sphere
from tests.expected.brute import over_samples
from tests.lemmas import drawing as some
from tests.lemmas.ledger import attained, loose, valid

H, Abstract = sb.HypothesisClass, sb.AbstractClass


def scene_of(draw, d=2):
    """No point is 0, since a bound of 0 needs no lemma."""
    scene = Scene(np.random.default_rng(draw.getrandbits(30)), False, d)
    scene.points = np.array(some.vectors(draw, draw.randint(3, 5), d), float) / 2
    scene.labels = np.ones(len(scene.points))
    scene.sample = sb.Sample(scene.points, y=scene.labels)
    return scene


def ball(draw, name="w", p=2):
    radius, points = float(some.radius(draw)), sphere(2, p)
    return f"{name} in R^2; norm({name}, {p}) <= {radius}", radius * np.vstack([points, [0, 0], -points])


def chain(scene, lemma, declared, rows, **members):
    result = sb.rademacher_bound(declared, scene.sample, lemma=lemma)
    check_lines(result, scene.world({"F": rows, **members}))
    return result


def of_one_vector(draw, lemma, p=2, formula="dot(w, x)", outer=lambda f: f):
    scene = scene_of(draw)
    return chain(scene, lemma, *scene.typed(formula, lambda x, y, w: outer(dot(w, x)), w=ball(draw, p=p)))


def of_two_vectors(draw, lemma, formula, join):
    scene, sets = scene_of(draw), {"w": ball(draw), "u": ball(draw, "u")}
    return chain(scene, lemma, *scene.typed(formula, lambda x, y, w, u: join(dot(w, x), dot(u, x)), **sets))


@valid("linear-l2", "jensen")
def euclidean_balls(draw):
    yield of_one_vector(draw, "linear-l2")


@valid("linear-l1")
def sparse_weights(draw):
    yield of_one_vector(draw, "linear-l1", 1)


@valid("khintchine")
def other_balls(draw):
    yield from (of_one_vector(draw, "khintchine", p) for p in (1.5, 3))


@valid("linear-lp", "largest-points")
def points_in_a_ball(draw):
    for lemma, p, q in (
        draw.choice([("linear-lp", 1.5, 3), ("linear-lp", 3, 1.5)]),
        ("largest-points", 2, 2),
    ):
        scene = scene_of(draw)
        scene.constants["C"] = np.linalg.norm(scene.points, q, axis=1).max()
        scene.sample = sb.Sample.symbolic("n", where=f"norm(x, {q}) <= C", dimension=2)
        yield chain(scene, lemma, *scene.typed("dot(w, x)", lambda x, y, w: dot(w, x), w=ball(draw, p=p)))


@valid("combining")
def a_difference_of_units(draw):
    formula = "tanh(dot(w, x)) - 2*relu(dot(u, x))"
    yield of_two_vectors(draw, "combining", formula, lambda f, g: np.tanh(f) - 2 * relu(g))


@valid("max-of-classes")
def maxima(draw):
    word, join = draw.choice([("max", np.maximum), ("min", np.minimum)])
    yield of_two_vectors(draw, "max-of-classes", f"{word}(dot(w, x), dot(u, x))", join)


@valid("product-of-classes")
def products(draw):
    yield of_two_vectors(draw, "product-of-classes", "dot(w, x)*dot(u, x)", np.multiply)


@valid("relu-two-layer", "absolute-supremum")
def two_units(draw):
    a = draw.randint(1, 3)
    formula = f"{a}*relu(dot(w, x)) - relu(dot(u, x))"
    yield of_two_vectors(draw, "relu-two-layer", formula, lambda f, g: a * relu(f) - relu(g))


@valid("golowich-depth")
def deep_networks(draw):
    """Networks of width 1 are the best known members."""
    scene, norms = scene_of(draw), [draw.randint(1, 3) for _ in range(draw.randint(3, 5))]
    unit = relu(sphere(2, 2) @ scene.points.T) * math.prod(norms)
    yield chain(
        scene, "golowich-depth", sb.classes.relu_network(norms), np.vstack([unit, -unit, 0 * unit[:1]])
    )


@valid("dudley", "covering-number")
def waves(draw):
    scene, reach = scene_of(draw, 1), draw.randint(1, 4)
    w = f"w in [-{reach}, {reach}]", np.linspace(-reach, reach, 201)[:, None]
    yield chain(scene, "dudley", *scene.typed("sin(w*x1)", lambda x, y, w: np.sin(w * x[0]), w=w))


@valid("kernel-trace")
def kernel_balls(draw):
    scene, radius = scene_of(draw), draw.randint(1, 3)
    scene.kernel = lambda x, z: (1 + x @ z) ** 2
    values, vectors = np.linalg.eigh((1 + scene.points @ scene.points.T) ** 2)
    rows = radius * sphere(len(values), 2) @ (vectors * np.sqrt(relu(values))).T
    yield chain(scene, "kernel-trace", sb.KernelClass("(1 + dot(x, z))^2", radius), rows)


@valid("massart", "union", examples=3)
def listed_classes(draw):
    scene = scene_of(draw)
    f, g = (np.array(some.vectors(draw, 4, len(scene.points)), float) for _ in range(2))
    yield chain(scene, "massart", sb.FiniteClass(f.tolist()), f)
    yield chain(
        scene, "union", sb.FiniteClass(f.tolist()) | sb.FiniteClass(g.tolist()), np.vstack([f, g]), F1=f, F2=g
    )


@valid("growth-bound", "declared-growth", "sauer-polynomial", "sauer-exponential")
def classes_known_by_their_size(draw):
    """The labelings with at most d positive points have VC dimension d, and meet Sauer's bound."""
    d, n = draw.randint(1, 2), draw.randint(8, 10)
    rows = [row for row in itertools.product((-1, 1), repeat=n) if row.count(1) <= d]
    truth = classifier_oracle.rademacher(rows, "standard")
    for lemma, hypotheses, growth, count in [
        ("growth-bound", Abstract(vc_dimension=d), "sauer", len(rows)),
        ("declared-growth", Abstract(growth=f"n^{d} + 2"), "best", n**d + 2),
        ("sauer-polynomial", Abstract(vc_dimension=d), "polynomial", n**d + 1),
        ("sauer-exponential", Abstract(vc_dimension=d), "exponential", (math.e * n / d) ** d),
    ]:
        result = sb.rademacher_bound(hypotheses, n=n, growth=growth, lemma=lemma)
        assert count >= len(rows) and float(result) >= truth
        assert math.isclose(float(result), math.sqrt(2 * math.log(count) / n))
        yield result


@valid("every-sample")
def a_distribution(draw):
    masses, n = some.masses(draw, draw.sample(range(-3, 4), 3)), draw.randint(1, 3)
    result = sb.rademacher_bound(
        H("tanh(w*x)", "w in [-1, 1]"), distribution=sb.Distribution.table(masses), n=n
    )
    functions = [lambda x, w=w: math.tanh(w * x / 4) for w in range(-4, 5)]
    assert float(result) >= over_samples(functions, masses, n) - 1e-12
    yield result


# On the coordinate vectors e_1, ..., e_n every signed sum has the same norm, so Jensen's inequality is exact.
AXES = np.eye(3)


def on_axes(p):
    return complexity(np.array(list(itertools.product((-1, 1), repeat=3))) / 3 ** (1 / p))


def unit_ball(p, formula="dot(w, x)", more=""):
    return H(formula, f"w in R^d; norm(w, {p}) <= 1{more}")


def within(q, n=3):
    return {"sample": sb.Sample.symbolic("n", where=f"norm(x, {q}) <= 1"), "n": n}


@attained("linear-l2", "jensen", "largest-points")
def orthonormal_points():
    return sb.rademacher_bound(unit_ball(2), **within(2), lemma="linear-l2"), on_axes(2)


@attained("khintchine", "linear-lp")
def one_point_to_a_column():
    return sb.rademacher_bound(unit_ball(3), **within("3/2"), lemma="linear-lp"), on_axes(3)


@attained("kernel-trace")
def a_diagonal_gram_matrix():
    return sb.rademacher_bound(sb.KernelClass("dot(x, z)", 1), AXES, lemma="kernel-trace"), on_axes(2)


@attained("every-sample")
def one_point_of_unit_length():
    result = sb.rademacher_bound(H("w*x", "w in [-1, 1]"), distribution="x ~ Uniform{-1, 1}", n=1)
    return result, over_samples([lambda x: x, lambda x: -x], {-1: 0.5, 1: 0.5}, 1)


@attained("contraction")
def a_map_that_is_nearly_linear_on_the_values():
    result = sb.rademacher_bound(unit_ball(2, "tanh(dot(w, x)/100)"), AXES, lemma="contraction")
    return result, complexity(np.tanh(sphere(3, 2) / 100))


@attained("max-of-classes")
def classes_that_lead_on_different_points():
    hypotheses = H("max(a*x1 + 9*x1, b*x2 + 9*x2)", "a, b in [-1, 1]")
    truth = complexity(added(np.array([[8.0, 0], [10, 0]]), np.array([[0, 8.0], [0, 10]])))
    return sb.rademacher_bound(hypotheses, np.eye(2), lemma="max-of-classes"), truth


@attained("union")
def classes_that_hold_zero_and_point_apart():
    hypotheses = H("a*x", "a in [0, 2]") | H("b*x", "b in [-2, 0]")
    return sb.rademacher_bound(hypotheses, [1], lemma="union"), complexity(np.array([[2.0], [-2]]))


@attained("bounded-weight")
def a_weight_on_a_symmetric_class():
    hypotheses = unit_ball(2, "a*tanh(dot(w, x)/100)", "; a in [-5, 1]")
    truth = complexity(5 * np.tanh(sphere(3, 2) / 100))
    return sb.rademacher_bound(hypotheses, AXES, lemma="bounded-weight"), truth


@attained("product-of-classes")
def a_large_factor_that_hardly_moves():
    hypotheses = H("sin(a*x)*(100 + b*x/1000)", "a in [-1/10, 1/10]; b in [-1, 1]")
    return sb.rademacher_bound(hypotheses, [1], lemma="product-of-classes"), 100.001 * math.sin(0.1)


@attained("monotonicity")
def a_class_that_fills_its_range():
    return sb.rademacher_bound(unit_ball(2, "tanh(dot(w, x))"), [(3, 4)], lemma="monotonicity"), math.tanh(5)


@attained("evaluation")
def a_long_number_is_rounded_up():
    weights = [math.sqrt(k) for k in (2, 3, 5)]
    result = sb.rademacher_bound(unit_ball(2), np.diag(weights), lemma="linear-l2")
    return result, complexity(
        np.array(list(itertools.product((-1, 1), repeat=3))) * np.square(weights) / 10**0.5
    )


def log_count(lemma, hypotheses, **options):
    """The bound on log Π(9) within a chain, beside the true one for thresholds."""
    result = sb.rademacher_bound(hypotheses, n=9, lemma=lemma, **options)
    count = len({tuple(x >= t for x in range(9)) for t in range(10)})
    return result, math.log(count), 9 * float(result) ** 2 / 2


@attained("sauer-polynomial")
def thresholds_have_one_labeling_more_than_points():
    return log_count("sauer-polynomial", Abstract(vc_dimension=1), growth="polynomial")


@attained("declared-growth")
def the_true_growth_is_declared():
    return log_count("declared-growth", Abstract(growth="n + 1"))


loose(
    "linear-l1",
    reason="sqrt(2 log N) is reached only as N grows: the mean maximum of 10^9 independent normal "
    "variables is still 5% below it.",
)
loose(
    "relu-two-layer",
    reason="The factor 2 bounds the larger of two suprema by their sum. Contraction then loses more.",
)
loose(
    "golowich-depth", reason="The bound grows as the root of the depth, and the best known networks do not."
)
loose(
    "dudley",
    "covering-number",
    reason="The 12 comes from halving scales, and the cover is counted by volume.",
)
