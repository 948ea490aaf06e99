"""Every line of every chain is true, on random classes whose members are listed with numpy."""

import numpy as np
import pytest

import symbound as sb
from tests.chains.cases import FAMILIES, Scene, listed, single
from tests.chains.interpreter import check_lines, complexity
from tests.seeding import seeds

ON_ONE_COORDINATE = ("ellipsoid", "curves", "classifier", "errors")


def check_family(family, seed, is_symbolic):
    rng = np.random.default_rng([seed, is_symbolic, *family.__name__.encode()])
    scene = Scene(rng, is_symbolic, 1 if family.__name__ in ON_ONE_COORDINATE else int(rng.integers(1, 4)))
    declared, classes = family(scene)
    try:
        best = sb.rademacher_bound(declared, scene.sample, timeout=5)
    except sb.SymboundError as refusal:
        assert is_symbolic and not scene.is_bounded and "No finite bound" in str(refusal)
        return
    for result in (best, *best.alternatives):
        world = scene.world(dict(classes))
        check_lines(result, world)
        assert result.kind == "upper_bound"
        assert world.number(result.lower) <= 1.15 * complexity(classes["F"]) + 1e-9 or not_dense(family)
        assert world.number(result.lower) <= world.number(result.value) + 1e-9
        if best.value.is_number and result.value.is_number:
            assert world.number(best.value) <= world.number(result.value) + 1e-12


def not_dense(family):
    """Whether the listed members may miss the best ones, as they do where those are not extreme."""
    return family.__name__ not in ("linear", "affine", "ellipsoid", "kernel", "network", "listed")


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("family", [*FAMILIES, single(listed)], ids=lambda family: family.__name__)
def test_on_points(family, seed):
    check_family(family, seed, False)


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_in_symbols(family, seed):
    check_family(family, seed, True)


def test_a_piece_of_a_second_class_keeps_its_primes():
    where = "w in R^d; norm(w) <= 1; u in [0, 1]"
    both = sb.HypothesisClass("dot(w, x) + u", where) + sb.HypothesisClass("abs(dot(w, x) + u)", where)
    text = sb.rademacher_bound(both, sb.Sample.symbolic("n", where="norm(x) <= 1")).to_text()
    assert "⟨w', x⟩ : w' ∈" in text and "⟨w, x⟩ : w' ∈" not in text
