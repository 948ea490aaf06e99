"""What makes a step a use of its lemma."""

from dataclasses import replace

import pytest
import sympy as sp

from symbound.derivation import notation as nt
from symbound.kernel.step_rules import Kernel, NotShown, WrongLemma
from symbound.kernel.terms import Unreadable
from tests.kernel.test_kernel_laws import chosen
from tests.kernel.typed_steps import kernel_of, rows, step, written

REFUSALS = (NotShown, WrongLemma, Unreadable)

# step @ lemma @ values @ premises. The first of each pair «a|b» is accepted, and the second refused.
STEPS = """
R(2*F) = «2|3»*R(F) @ scaling @ F = F; c = 2
R(-2*F) = «2|-2»*R(F) @ scaling @ F = F; c = -2
R(2*F) = 2*R(F) @ scaling @ F = F; c = «2|3»
R(2*F) = 2*R(F) @ scaling @ F = «F|G»; c = 2
R(2*F) = 2*R(F) @ scaling @ F = F«; c = 2|»
R(2*F) = 2*R(F) @ scaling @ F = F; c = 2«|; b = 1»
R(2*F) = 2*R(F) @ scaling @ F = F; c = «2|f: 2»
R(2*F) = 2*R(F) @ «scaling|translation» @ F = F; c = 2
R(2*F) = 2*R(F) @ «scaling|algebra» @ «F = F; c = 2|»
R(«2*F|G») = «2*R(F)|R(G)» @ scaling @ F = F; c = 2
exp(R(2*F)) = exp(«2|3»*R(F)) @ scaling @ F = F; c = 2
E(R(2*F)) = «2|1»*Rn(F) @ scaling @ F = F; c = 2 @ Rn(G) >= 0
R(F + G) «=|<» R(F) + R(G) @ minkowski-sum @ F = F; G = G
R(max(F, G)) «<=|=» R(F) + R(G) @ max-of-classes @ F = F; G = G
R(max(F, G)) «<=|>=» R(F) + R(G) @ max-of-classes @ F = F; G = G
R(F) + R(G) >= R(«max|union»(F, G)) @ max-of-classes @ F = F; G = G
c*R(F) <= c*Rabs(F) @ absolute-value @ F = F @ c >= «0|-1»
R(union(F, G)) <= R(F) + R(G) @ union @ F = F; G = G @ 0 in F; «0|1» in G
R(F) <= R(G) @ monotonicity @ F = F; G = G @ subset(«F, G|G, F»)
R(«2*F|F*F») <= R(F + F) @ monotonicity @ F = «2*F|F*F»; G = F + F
R(tanh(F)) <= «1|1/2»*R(F) @ contraction @ F = F; mu = «1|1/2»; phi = f: tanh(f)
R(F^2) <= 2*R(F) @ contraction @ F = F; mu = 2; phi = f: f^2 @ F in [-1, «1|2»]
R(tanh(2*F)) <= R(2*F) @ contraction @ F = 2*F; mu = 1; phi = «f: tanh(f)|tanh(y)»
R((2*F)^2) <= 4*R(2*F) @ contraction @ F = 2*F; mu = 4; phi = f: f^2 @ F in [-1, «1|2»]
R(y*F) = R(F) @ fixed-signs @ F = F; s = y @ y in {-1, «1|0»}
R(F) <= r*sqrt(2*log(size(F)))/n @ massart @ F = F; r = r @ maxnorm(F, «2|inf») <= r
size(H) <= 2^n @ growth-function @ H = H; a = «0|y»; b = 1 @ H in {«0|y», 1}

R(«c|y»*F) = «abs(c)|max(abs(y))»*R(F) @ scaling @ F = F; c = «c|y»
R(F) <= «max|mean»(abs(y)) @ monotonicity @ F = F; a = -«max(abs(y))|abs(y)»; b = «max(abs(y))|abs(y)» @ abs(F) <= abs(y)
Esigma(sum(sigma*«y|sigma»)^2) = sum(«y|sigma»^2) @ cross-terms @ u = «y|sigma»
E(mean(«y|erm(F)»)) = risk(«y|erm(F)») @ unbiased-mean @ u = «y|erm(F)» @ Rn(G) >= 0
growth(H, n) <= «c|size(H)» @ growth-function @ H = H; m = «c|size(H)» @ size(H) <= c; Rn(G) >= 0
growth(H, n) <= c @ growth-function @ H = H; m = c @ size(H) <= c«; Rn(G) >= 0|»
E(R(F)) <= c @ every-sample @ @ R(F) <= c«; Rn(G) >= 0|»
Esigma(«max|E»(«y*sigma|sum(y*sigma)»)^2) = Esigma(«max|E»(«sigma|sum(sigma)»)^2) @ sign-symmetry @ s = y; z = «max|E»(«sigma|sum(sigma)»)^2 @ y in {-1, 1}; Rn(G) >= 0
size(compose(f - «c|risk(f)», F)) <= size(F) @ pairs-of-members @ F = F; phi = f: f - «c|risk(f)» @ Rn(G) >= 0
size(compose(f - «c|E(mean(f))», F)) <= size(F) @ pairs-of-members @ F = F; phi = f: f - «c|E(mean(f))» @ Rn(G) >= 0
sup(E(mean(f)), f in hull(«c|mean(y)»)) <= E(sup(mean(f), f in hull(«c|mean(y)»))) @ algebra @ @ Rn(G) >= 0
sup(w, w in [-1, «c|min(y)»]) <= risk(y) @ algebra @ @ y >= c; c >= -1; Rn(G) >= 0

a/a = 1 @ algebra @ @ a «>|>=» 0
sqrt(a)^2 = a @ algebra @ @ a >= «0|-1»
exp(log(a)) = a @ algebra @ @ a «>|>=» 0
a^b = a^b @ algebra @ @ a «>|>=» 0
0*R(log(F)) = 0 @ algebra @ @ F «>|>=» 0
0*R(«F|1/F») = 0 @ algebra
«0^2|0^0» = 0 @ algebra
«2^2000|2^2001» >= 0 @ algebra
sum(2*y) = 2*sum(y) @ «term-by-term|positive-factor»
sup(2*mean(f), f in F) = 2*max(mean(f), f in F) @ «positive-factor|choose-first»
"""  # noqa: E501

BELOW_ONE_OVER_N = (
    step("R(F) <= Rabs(F)", "absolute-value", "F = F"),
    step("Rabs(F) <= maxnorm(F, 1)/n", "sum-of-sizes", "F = F"),
)
RANDOM = "Rn(G) >= 0"  # a premise that makes a problem one about every sample


def check(formula, lemma, values="", premises=""):
    kernel_of(premises).check(step(formula, lemma, values))


@pytest.mark.parametrize("row", rows(STEPS), ids=" @ ".join)
def test_a_step_is_accepted_and_its_neighbour_is_not(row):
    check(*chosen(row, 1))
    with pytest.raises(REFUSALS):
        check(*chosen(row, 2))


def after(premises, *steps):
    kernel = kernel_of(premises).with_positive(steps)
    for each in steps:
        kernel.check(each)
    return kernel


def with_positive(each, name):
    positive = {sp.Symbol(name): sp.Symbol(name, positive=True)}
    return replace(each, left=each.left.xreplace(positive), right=each.right.xreplace(positive))


def test_a_step_needs_values_and_a_lemma_that_is_quoted_truly():
    good = step("R(2*F) = 2*R(F)", "scaling", "F = F; c = 2")
    for wrong, words in [({"name": "stretching"}, "has no lemma"), ({"statement": "1 = 2"}, "not what")]:
        with pytest.raises(WrongLemma, match=words):
            kernel_of().check(replace(good, lemma=replace(good.lemma, **wrong)))
    with pytest.raises(NotShown):
        kernel_of().check(replace(good, bindings=()))


def test_a_step_may_use_its_lemma_twice():
    formula = "R(2*F) + R(3*G) = 2*R(F) + 3*R(G)"
    check(formula, "scaling", "F = F; c = 2 | F = G; c = 3")
    with pytest.raises(NotShown):
        check(formula, "scaling", "F = F; c = 2")


def test_only_some_lemmas_draw_on_earlier_steps():
    first = step("R(F) <= Rabs(F)", "absolute-value", "F = F")
    after("", first, step("2*R(F) <= 2*Rabs(F)", "combining"))
    with pytest.raises(REFUSALS):
        after("", first, step("R(2*G) + R(F) <= 2*R(G) + Rabs(F)", "scaling", "F = G; c = 2"))


@pytest.mark.parametrize(
    "row",
    rows("""
    0 <= a @ a <= 5 @ 0 «<=|>=» 5*a
    0 <= a @ a = b @ 0 «<=|=» b
    b = a @ a <= 5 @ b «<=|=» 5
    5 >= a @ a >= 0 @ a «<=|>=» 5
    a <= 5 @ 5 > c @ «5|a» > c
    a != 6 @ 6 != b @ a «=|!=» b
    a <= 5 @ 5 >= b + c @ a <= «5|b + c»
    """),
)
def test_a_chain_says_no_more_than_its_steps(row):
    (*lines, claim), (*_, neighbour) = chosen(row, 1), chosen(row, 2)
    kernel = after("a = b; 0 <= a <= 5; c <= 0", *(step(line, "algebra") for line in lines))
    assert kernel.concludes(written(claim))
    assert not kernel.concludes(written(neighbour))


def test_an_estimate_is_no_step():
    with pytest.raises(Unreadable):
        kernel_of().check(replace(step("1 = 1", "algebra"), relation="≈"))


def test_the_steps_are_needed_to_conclude():
    claim = written("R(F) <= Rabs(F)")
    assert not kernel_of().concludes(claim)
    assert after("", step("R(F) <= Rabs(F)", "absolute-value", "F = F")).concludes(claim)


@pytest.mark.parametrize(
    "row",
    rows("""
    R(F) <= 2 @ t @ R(F) <= «2|3»
    R(F) <= 2 @ t @ R(F) <= 2«|; t > 0»
    """),
)
def test_a_premise_for_every_value_needs_a_new_name(row):
    def attempt(claim, name, premises):
        first = with_positive(step(f"2 <= 1/{name} + {name}", "algebra"), name)
        after(premises, first, step(claim, "best-parameter", f"q = R(F); a = 1; b = 1; lambda = {name}"))

    attempt(*chosen(row, 1))
    with pytest.raises(REFUSALS):
        attempt(*chosen(row, 2))


@pytest.mark.parametrize("values", ["a = 1; lambda = n", "a = t; lambda = t", "a = 1; lambda = 1"])
def test_a_name_with_a_meaning_is_not_arbitrary(values):
    first = with_positive(step("0 <= t", "algebra"), "t")
    last = step("R(F) <= 0", "best-parameter", f"q = R(F); b = 0; {values}")
    with pytest.raises(REFUSALS):
        after("maxnorm(F, 1) <= 1", first, *BELOW_ONE_OVER_N, last)


def test_a_name_of_the_problem_is_not_made_positive():
    positive = with_positive(step("0 <= t", "algebra"), "t")
    after("a < 1", positive)
    with pytest.raises(NotShown):
        after("t < 1", positive)


def test_what_is_shown_of_an_arbitrary_function_holds_for_each_member():
    steps = (
        step("Esigma(sum(sigma*u(x))^2) = sum(u(x)^2)", "cross-terms", "u = u(x)"),
        step("sup(Esigma(sum(sigma*f)^2), f in F) <= sup(sum(f^2), f in F)", "combining"),
    )
    after("v(x) <= 1", *steps)
    with pytest.raises(NotShown):
        after("u(x) <= 1", *steps)


def test_the_stand_in_for_a_class_cannot_be_named():
    good, other = step("R(2*H) <= R(G)", "monotonicity", "F = 2*H; G = G"), nt.Script("F?")
    forged = replace(good, right=nt.Complexity(other), bindings=((good.bindings[0][0], ("G", other)),))
    with pytest.raises(NotShown):
        kernel_of().check(forged)


def test_functions_that_agree_on_the_sample_are_not_equal():
    def attempt(top):
        small, large = nt.Braces(nt.Largest(sp.Symbol("y"), top)), nt.Braces(top)
        good = step("sup(risk(f), f in F) <= sup(risk(f), f in H)", "subclass", "a = f: risk(f)")
        sides = (
            each.xreplace({nt.Script("F"): small, nt.Script("H"): large}) for each in (good.left, good.right)
        )
        values = (("F", small), ("G", large), *good.bindings[0])
        after(f"y <= u(x); {RANDOM}", replace(good, left=next(sides), right=next(sides), bindings=(values,)))

    attempt(nt.Call(sp.Symbol("u"), sp.Symbol("x")))
    with pytest.raises(REFUSALS):
        attempt(written("max(y)"))


def test_a_proof_has_no_supremum_over_numbers_whose_range_may_be_empty():
    kernel = Kernel.assuming([], written("R(F) >= 0"))
    with pytest.raises(Unreadable):
        kernel.check(step("R(F) <= R(F) + sup(w^2, w in [1, 0])", "algebra"))
