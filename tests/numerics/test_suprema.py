"""Enclosures and exact answers for nonlinear formulas, against a refined grid."""

import random

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from tests.numerics import reference as ref

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OUTER = ["tanh({})", "sigmoid({})", "relu({})", "abs({})", "sin(2*({}))", "exp(-({})^2)", "log(1 + ({})^2)"]
OUTER += ["1/(2 + sin({}))", "max({}, x*w/2)", "({})/(1 + w^2)", "min({}, 1/2)"]
X = np.array([-1.5, 0.0, 0.5, 2.0])


def check(hypotheses, sample, predict, box, seed=0, convention="standard", slack=1e-10, **options):
    size = predict(*np.array(box, dtype=float)[:, :1, None]).shape[1]
    signs = ref.all_signs(size)
    truth, row = ref.maxima(predict, box, signs), random.Random(seed).randrange(2**size)
    options["convention"] = convention
    mean = sb.empirical_rademacher(hypotheses, sample, **options)
    one = sb.supremum(hypotheses, sample, signs[row].tolist(), **options)
    ref.assert_holds(mean, ref.complexity(truth, convention), slack)
    ref.assert_holds(one, ref.by_convention(truth, truth[::-1], convention)[row], slack)
    ref.assert_narrow(mean)
    ref.assert_narrow(one)
    return mean, one, signs[row]


def check_text(text, where, box, x=X, place=lambda w: {"w": w}, allows=None, **options):
    """`place` maps the oracle's box onto the parameter set."""
    f = ref.function(text)
    hypotheses = sb.HypothesisClass(text, where)
    mean, one, signs = check(hypotheses, x.tolist(), lambda *w: f(x=x, **place(*w)), box, **options)
    if one.witness is not None or one.kind != "exact":
        w = {str(name): value for name, value in one.witness.items()}
        assert allows(**w) if allows else box[0][0] <= w["w"] <= box[0][1]
        reached = (f(x=x, **{name: float(value) for name, value in w.items()}) * signs).mean()
        reached = ref.by_convention(reached, -reached, options.get("convention", "standard"))
        assert reached >= float(one.lower) - 1e-12
    return mean


@pytest.mark.parametrize(
    "seed", [*ref.seeds(15), 1_000_005, 1_000_092]
)  # in these two, the parts nearly cancel
def test_random_formulas(seed):
    draw = random.Random(seed)
    inner = draw.choice(["w*x", "w - x", "w*x + 1/3", "w^2 - x"])
    text = draw.choice(OUTER).format(draw.choice(OUTER).format(inner))
    text += draw.choice(["", " + x", " - w*x/4"])
    low, x = draw.randint(-3, 0), np.array([draw.randint(-20, 20) / 10 for _ in range(3)])
    where, box = f"w in [{low}, {low + 3}]", [(low, low + 3)]
    check_text(text, where, box, x, seed=seed, convention=ref.CONVENTIONS[seed % 3])


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("abs(w - x) - 2*relu(w*x - 1)", "kinks"),
        ("max(w*x, 1 - w) + x*min(w, x)", "kinks"),
        ("w^3*x - w*x^2", "critical-points"),
        ("abs(w^2 - x)", "critical-points"),
        ("abs(abs(w - x) - 1)", "kinks"),
        ("max(w^2, x*w + 1)", "critical-points"),
        ("x*w/(1 + w^2)", "critical-points"),
    ],
)
@pytest.mark.parametrize("convention", ref.CONVENTIONS[:2])
def test_exact_answers(text, lemma, convention):
    mean = check_text(text, "w in [-2, 3]", [(-2, 3)], X[1:], seed=len(text), convention=convention)
    assert mean.kind == "exact"
    assert lemma in ref.lemmas(mean)


@pytest.mark.slow
def test_kinks_in_two_parameters():
    mean = check_text(
        "relu(a*x + b) - abs(a - x)/2",
        "a, b in [-1, 1]",
        [(-1, 1)] * 2,
        place=lambda a, b: {"a": a, "b": b},
        allows=lambda a, b: max(abs(a), abs(b)) <= 1,
    )
    assert "kinks" in ref.lemmas(mean)


@pytest.mark.parametrize(
    "spike", ["exp(-(10^6*(w - x))^2)", "1/(1 + 10^16*(w - x)^2)", "relu(1 - 10^7*abs(w - x))"]
)
def test_spikes_that_a_grid_would_miss(spike):
    result = sb.empirical_rademacher(sb.HypothesisClass(spike, "w in [0, 9]"), [0.1234567, 3.3, 7.77])
    ref.assert_holds(result, sp.Rational(7, 24), 1e-15)  # 1/3 unless all signs are negative
    ref.assert_narrow(result)


@pytest.mark.parametrize("where", ["w in (0, 1)", "w in [0, 1]"])
@pytest.mark.parametrize(
    "text", ["tanh(w*x) + w/8", "sqrt(w + x^2)*sin(3*w + x)", "indicator(x >= 1/2)*sin(4*w*x)"]
)
def test_ends(text, where):
    inside = (lambda w: 0 < w < 1) if "(" in where else None
    check_text(text, where, [(0, 1)], allows=inside, method="enclosure")


@pytest.mark.slow
def test_box_cut_by_a_ball():
    def place(r, t):
        r = r * np.minimum(1, 0.8 / np.maximum(abs(np.cos(t)), abs(np.sin(t))))
        return {"a": r * np.cos(t), "b": r * np.sin(t)}

    def allows(a, b):
        return a**2 + b**2 <= 1 and max(abs(a), abs(b)) <= sp.Rational(4, 5)

    where = "a, b in [-0.8, 0.8]; a^2 + b^2 <= 1"
    check_text("tanh(a*x + b)", where, [(0, 1), (-4, 4)], X[[0, 2, 3]], place, allows)


@pytest.mark.slow
def test_simplex():
    check_text(
        "sin(3*w1*x + w2) + w3*x/3",
        "w >= 0; sum(w) = 1",
        [(0, 1)] * 2,
        X[1:],
        lambda s, t: {"w1": s, "w2": (1 - s) * t, "w3": (1 - s) * (1 - t)},
        lambda w1, w2, w3: min(w1, w2, w3) >= 0 and w1 + w2 + w3 == 1,
    )


def test_network_with_linear_outer_weights():
    hypotheses = sb.HypothesisClass("u*tanh(a*x) + v*sigmoid(b - x)", "a, b in [-2, 2]; abs(u) + abs(v) <= 1")
    signs = ref.all_signs(4)
    units = [ref.function(text) for text in ("tanh(w*x)", "sigmoid(w - x)")]
    best = np.max([ref.maxima(lambda w, f=f: f(w=w, x=X), [(-2, 2)], signs) for f in units], axis=0)
    result = sb.empirical_rademacher(hypotheses, X)
    ref.assert_holds(result, ref.complexity(best, "absolute"), 1e-10)
    ref.assert_narrow(result)


@pytest.mark.parametrize(
    ("cost", "text"),
    [("hinge", "relu(1 - y*f)"), ("squared", "(f - y)^2"), ("logistic", "log(1 + exp(-y*f))")],
)
def test_losses_of_a_composition(cost, text):
    y, loss = np.array([1, -1, -1, 1]), ref.function(text)
    hypotheses = sb.HypothesisClass("w*x + 1", "w in [-2, 3]").compose("2*sin(f)").loss_class(cost)
    check(hypotheses, sb.Sample(X, y=y), lambda w: loss(f=2 * np.sin(w * X + 1), y=y), [(-2, 3)], seed=3)


@pytest.mark.slow
@pytest.mark.parametrize("convention", ref.CONVENTIONS)
def test_unions_and_sums(convention):
    waves, bowls = (sb.HypothesisClass(text, "w in [0, 2]") for text in ("sin(3*w*x)", "(w^2 - x)^2/4"))
    signs = ref.all_signs(4)
    first = ref.maxima(lambda w: np.sin(3 * w * X), [(0, 2)], signs)
    second = ref.maxima(lambda w: (w**2 - X) ** 2 / 4, [(0, 2)], signs)
    for hypotheses, truth in [
        (waves | bowls, np.maximum(first, second)),
        (waves - 2 * bowls, first + 2 * second[::-1]),
    ]:
        mean = sb.empirical_rademacher(hypotheses, X, convention=convention)
        one = sb.supremum(hypotheses, X, signs[5].tolist(), convention=convention)
        ref.assert_holds(mean, ref.complexity(truth, convention), 1e-10)
        ref.assert_holds(one, ref.by_convention(truth, truth[::-1], convention)[5], 1e-10)
        ref.assert_narrow(mean)
        ref.assert_narrow(one)


@pytest.mark.parametrize("text", ["floor(w*x)*sin(w)", "sqrt(abs(w - x)) - w*x", "floor(10*x)*sin(w*x)/9"])
def test_jumps_and_cusps(text):
    check_text(text, "w in [0, 4]", [(0, 4)], np.array([0.1, 0.7, 1.3]), slack=1e-8)


def test_zero_to_the_power_jumps():
    result = sb.empirical_rademacher(sb.HypothesisClass("x^w", "w in [0, 2]"), [0, 3, 4])
    ref.assert_holds(result, sp.Rational(31, 12))
    ref.assert_narrow(result)


def test_sines_on_fibonacci_numbers():
    result = sb.empirical_rademacher(
        sb.HypothesisClass("sin(w*x)", "w in [0, 10]"), [1, 2, 3, 5, 8, 13, 21, 34]
    )
    ref.assert_holds(result, 0.653350, 5e-7)
    ref.assert_narrow(result)
