"""A student reads the formulas within a step's reason too, so they must be true."""

import numpy as np
import pytest
import sympy as sp

import symbound as sb
from symbound.derivation import notation as nt
from tests.chains.interpreter import World, all_signs, kind, nodes

H = sb.HypothesisClass
POINTS = np.array([(1.0, 2), (2, 0), (-2, 1)])
UNITS = "u, v in R^2; norm(u, 2) <= 1; norm(v, 2) <= 2"


@pytest.mark.parametrize(
    ("declared", "lemma", "cited", "letters"),
    [
        (H("dot(u, x)", "u in R^2; norm(u, 2) <= 1"), "linear-l2", "linear-l2", {}),
        (H("b", "b in [-1, 1]"), "jensen", "jensen", {}),
        (H("dot(u, x)*dot(v, x)", UNITS), "product-of-classes", "product-of-classes", {"f": 3.0, "g": -5.0}),
        (H("sin(w*x1)", "w in [-2, 2]"), "dudley", "evaluation", {"t": 0.5}),  # the end of the range of t
    ],
)
def test_comparisons_in_a_reason(declared, lemma, cited, letters):
    result, world = sb.rademacher_bound(declared, POINTS, lemma=lemma), World(POINTS, np.ones(3), letters, {})
    step = next(step for step in result.derivation if step.lemma.name == cited)
    claims = [part.args for part in step.reason if kind(part) == "Chain" and part.args[1].name in "=≤"]
    assert claims
    at_x = {nt.Call(name, sp.Symbol("x")): name for name in sp.symbols("f g")}
    claims = [[part.xreplace(at_x) for part in claim] for claim in claims]
    for left, _, right in claims:
        for signs in all_signs(3):
            local = {"i": 1, "signs": signs}
            assert world.value(left, local) == pytest.approx(world.value(right, local))


def test_the_best_cut_is_shown_as_it_is_computed():
    result = sb.supremum(sb.classes.thresholds(), sb.Sample.symbolic("n"))
    step = next(step for step in result.derivation if step.lemma.name == "best-cut")
    shown, value = next(node.args for node in nodes(step.right) if kind(node) == "Shown")
    (total,), world = (
        (node for node in nodes(shown) if kind(node) == "Total"),
        World(POINTS, np.ones(3), {}, {}),
    )
    for signs in all_signs(3):
        local = {"i": 1, "signs": signs}
        assert world.value(total.args[0], local) == world.value(value.args[0].function, local)


def test_what_a_student_reads_of_a_shifted_weight():
    text = " ".join(sb.rademacher_bound(H("w*x", "w in [0, 1]"), [1, 2]).to_text().split())
    assert "measured from 1/2." in text and "1/(2·n)" in text
    assert "The range of the predictions" in text and "monotonicity" not in text
