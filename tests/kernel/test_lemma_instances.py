"""Which values may go into the formula of a lemma, and what it then says."""

import pytest
import sympy as sp

from symbound.derivation import notation as nt
from symbound.kernel import terms as t
from symbound.kernel.inference import Knowledge
from symbound.kernel.lemma_instances import Misfit, arbitrary_name, instantiated
from symbound.kernel.term_reader import Reader
from symbound.lemmas.lemma_catalogue import all_lemmas
from tests.kernel.typed_steps import values_of, written

f, g, u = sp.symbols("f g u")


def form_of(lemma):
    return all_lemmas()[lemma].forms[0]


def test_the_values_stand_in_the_claim_and_in_its_left_side():
    use = instantiated(form_of("scaling"), dict(values_of("F = G; c = -2")), Reader())
    assert use.left == Reader()(written("R(-2*G)"))
    assert use.claim == Reader().statement(written("R(-2*G) = 2*R(G)"))


def test_premises_are_tried_first_for_any_class_in_the_place_of_a_built_one():
    def premises(values):
        return list(instantiated(form_of("monotonicity"), dict(values_of(values)), Reader()).premises())

    assert premises("F = G; G = H") == [Reader().statement(written("subset(G, H)"))]
    general, own = premises("F = 2*G; G = H")
    assert own == Reader().statement(written("subset(2*G, H)"))
    assert not general.has(t.Image) and not Knowledge().given(own).proves(general)


def test_other_variables_are_refused_with_the_names_of_the_right_ones():
    with pytest.raises(Misfit, match=r"its variables are F$"):
        instantiated(form_of("absolute-value"), {"G": nt.Script("G")}, Reader())


def test_a_function_takes_names():
    values = dict(values_of("F = F; mu = 1")) | {"phi": nt.Chain(2 * f, "↦", f)}
    with pytest.raises(Misfit, match="phi takes 1 members"):
        instantiated(form_of("contraction"), values, Reader())


@pytest.mark.parametrize(("body", "is_name"), [(nt.Call(u, f), True), (nt.Call(u, g), False), (u, False)])
def test_an_arbitrary_function_is_a_name_at_its_own_arguments(body, is_name):
    form = form_of("best-parameter")
    values = {form.every: nt.Chain(f, "↦", body)}
    if is_name:
        assert arbitrary_name(form, values) == u
    else:
        with pytest.raises(Misfit):
            arbitrary_name(form, values)
