"""What the chains know of a part, and chains whose values are worked by hand."""

from dataclasses import replace

import pytest
import sympy as sp

import symbound as sb
from symbound.complexity.chains.class_parts import root_part
from symbound.complexity.chains.lower_bounds import lower_bound_of
from symbound.complexity.chains.route import ChainSearch, tightest_first
from symbound.errors import InputError
from symbound.model.setting import Setting
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Effort
from symbound.numerics.facts import Facts
from symbound.solving.context import Context

H = sb.HypothesisClass
n, d = sp.symbols("n d", integer=True, positive=True)
ODD, HALF, AWAY = (H("w*x", f"w in {span}") for span in ("[-1, 1]", "[0, 1]", "[1, 2]"))


def part_of(hypotheses, where="x in [-1, 1]", deadline=None):
    effort = replace(Effort.of(), deadline=deadline or Deadline())
    setting = Setting(hypotheses, sb.Sample.symbolic("n", where=where))
    return root_part(hypotheses, ChainSearch(Context(setting, effort)))


def values(*arguments):
    return {route.name: route.value for route in part_of(*arguments).routes}


@pytest.mark.parametrize(
    ("hypotheses", "holds_zero", "is_symmetric"),
    [
        (ODD + ODD, True, True),
        (ODD + HALF, True, False),
        (ODD + AWAY, False, False),
        ((ODD | ODD).compose("exp"), False, False),
        (sb.classes.relu_network([1, 2]), True, True),
        (sb.KernelClass("x*z", radius=1), True, True),
    ],
)
def test_zero_and_negatives_in_a_combination(hypotheses, holds_zero, is_symmetric):
    part = part_of(hypotheses)
    assert (part.holds_zero, part.is_symmetric) == (holds_zero, is_symmetric)


def dudley(count, radius, slope, spread):
    return 6 * spread * sp.sqrt(count * (1 + sp.log(1 + 4 * radius * slope / spread)) / n)


@pytest.mark.parametrize(
    ("formula", "where", "support", "expected"),
    [
        # The ball around the parameters is centred at the middle of their box, or at 0 if that is smaller.
        ("sin(w*x)", "w in [30, 36]", "x in [-2, 2]", dudley(1, 3, 2, 1)),
        ("sin(dot(w, x))", "w in R^d; norm(w, 2) <= 3", "norm(x, 2) <= 2", dudley(d, 3, 2, 1)),
        # The largest coordinate of a vector is no maximum of classes. Each slope is at most 1.
        ("sin(max(w - x))", "w in [-3, 3]^2", "x in [-9, 9]^2", dudley(2, 3, 2, 1)),
        # Each coordinate has slope at most 1, so the gradient is at most sqrt(d) long.
        ("sin(norm(w - x, 1))", "w in R^d; norm(w, 2) <= 3", "x in R^d", dudley(d, 3, sp.sqrt(d), 1)),
        # The slope in w_j is 2·(w_j - x_j), which is at most 8.
        ("sin(norm(w - x, 2)^2)", "w in [-3, 3]^d", "x in [-1, 1]^d", dudley(d, 3, 8 * d, 1)),
        ("sin(norm(a*w - x, 1))", "w in [-3, 3]^d; a in [0, 1]", "x in [-1, 1]^d", None),
    ],
)
def test_dudleys_radius_and_slope(formula, where, support, expected):
    found, at = values(H(formula, where), support).get("dudley"), {n: 7, d: 5}
    assert (found and float(found.subs(at))) == (expected and pytest.approx(float(expected.subs(at))))


@pytest.mark.parametrize(
    ("second", "where", "applies"),
    [
        ("relu(v*x)", "v in [-3, 3]", True),
        ("relu(v*x^2)", "v in [-3, 3]", False),
        ("relu(v*x + 1)", "v in [-3, 3]", False),
        ("relu(v^2*x)", "v in [-3, 3]", False),
        ("max(v*x, 1)", "v in [-3, 3]", False),
        ("max(v*x, -x)", "v in [-3, 3]", False),
        ("max(v*x, u*x, 0)", "v in [-3, 3]", False),
        ("min(v*x, 0)", "v in [-3, 3]", False),
        ("relu(v*x)", "v in R", False),
        ("relu(v*x)*(-1)", "v in R", False),
        ("relu(v*x)*b", "v in [-3, 3]; b in R", False),
    ],
)
def test_two_layers_need_bounded_relus_of_the_same_features(second, where, applies):
    found = values(H(f"a*relu(u*x) + {second}", f"a in [-2, 2]; u in [-1, 1]; {where}"))
    assert found.get("relu-two-layer") == (2 * (2 + 3) / sp.sqrt(n) if applies else None)


@pytest.mark.parametrize(("norms", "share"), [([6], 1), ([2, 3], sp.S.Half), ([1, 2, 3], sp.S.Half)])
def test_a_hidden_layer_halves_the_lower_bound(norms, share):
    network = sb.classes.relu_network(norms)
    context = Context(Setting(network, sb.Sample([[3, 0], [0, 3]])), Effort.of())
    assert lower_bound_of(network, context.domain).value == share * 9  # 6·sqrt(18/2)/2


def test_a_chain_that_ends_in_infinity_is_dropped():
    (route, *_) = part_of(ODD).routes
    endless = replace(route, name="endless", steps=(replace(route.steps[-1], right=sp.oo),))
    assert tightest_first([endless, route], Facts()) == [route]


SYMBOLIC = H("w*x", "w in [a, b]") | H("w*x^2", "w in [a, b]")


@pytest.mark.slow
def test_a_late_union_asks_the_solver_nothing_and_is_still_bounded(monkeypatch):
    part = part_of(SYMBOLIC, deadline=Deadline(0))
    monkeypatch.setattr("symbound.numerics.z3_solver.contradictory", lambda _: pytest.fail("a late query"))
    assert part.routes
    for route in part.routes:
        at = {s: {"a": -1, "b": 3, "n": 1}[s.name] for s in route.value.free_symbols}
        assert route.value.subs(at) >= 3  # the complexity at the point -1, whose predictions fill [-3, 3]


def test_a_negative_diagonal_is_no_kernel_even_if_no_point_was_tried(monkeypatch):
    monkeypatch.setattr("symbound.suprema.kernel_supremum.Gram.check_formula", lambda _: None)
    with pytest.raises(InputError, match=r"k\(x, x\) is negative"):
        part_of(sb.KernelClass("x*z - 2", radius=1))
