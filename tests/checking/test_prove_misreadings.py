"""False claims that a careless reading of their text would prove. Each has a true neighbour."""

import pytest

import symbound as sb

FALSE = [
    ("risk(x1^2) = risk(x1)^2", ""),
    ("R(max(x)*F) = R(min(x)*F)", "x in R^2"),
    ("mean(max(u(x))) = mean(u(x))", ""),
    ("mean(sum(sigma*x)) = sum(sigma*x)", ""),
    ("inf(E(mean(f)), f in F) <= E(mean(erm(F)))", ""),
    ("c^n >= 0", ""),
    ("c^a > 0", "a >= 0"),
    ("c >= 0", "c^n <= 5"),
    ("c >= 0", "c^k <= 5; k in {1..9}"),
    ("c != 0", "c = 0 or 1/c > 1"),
    ("indicator(c > 0 and log(c) > 0) < c + 1", ""),
    ("c > 0", "not (c > 0 and log(c) > 0)"),
    ("P(mean(u(x)) = 0) <= 0/mean(u(x))", ""),
    ("size(union(u(x), y, -y)) <= size(union(y, -y))", "u(x) in {y, -y}"),
    ("size(F) <= 2", "F in {y, -y}"),
    ("min(F) >= 0", "F + f(x) >= 0"),
    ("Esigma(max(sigma)) = 1", ""),
    ("Esigma(max(sigma)) <= -1/2", ""),
    ("size(H) <= binomials(n, 1)", "H in {0, 1}"),
    ("mean(norm((x, 0), 1)) = mean(norm((x, 0), 2))", "x in R^2"),
]
TRUE = [
    ("sup(mean(f), f in x1*F) = sup(mean(x1*f), f in F)", ""),
    ("sup(mean(f), f in x1) = mean(x1)", ""),
    ("mean(u(x)) <= max(u(x))", ""),
    ("inf(risk(f), f in F) <= E(risk(erm(F)))", ""),
    ("E(mean(erm(F))) >= 0", "mean(erm(F)) >= 0; E(sup(mean(ghost(f)), f in F)) <= 1"),
    ("c^n > 0", "c > 0"),
    ("(-1)^n < (-1)^n + 1", ""),
    ("c >= 0", "c^(1/3) <= 5"),
    ("c >= 0", "c = 0 or c > 1"),
    ("indicator(log(c) > 0) < c + 1", ""),
    ("P(mean(u(x)) = 0) <= 0*E(1/mean(u(x)))", ""),
    ("mean(u(x)^2) = 1", "u(x) in {y, -y}"),
    ("max(H) <= 3", "H in {0, exp(1)}"),
    ("min(F) >= -1", "F + f(x) >= 0; f(x) <= 1"),
    ("Esigma(max(sigma)) <= sqrt(Esigma(max(sigma)^2))", ""),
    ("size(H) <= binomials(n, 2)", "H in {0, 1}; VC(H) <= 2"),
    ("mean(norm((x1, 0), 1)) = mean(norm((x1, 0), 2))", ""),
    ("R(F^0) <= 2*R(F)", "F in [-1, 1]"),
]


@pytest.mark.parametrize(("claim", "premises"), FALSE)
def test_a_false_claim_is_refuted(claim, premises):
    assert sb.prove(claim, premises=premises or None).verdict == "refuted"


@pytest.mark.parametrize(("claim", "premises"), TRUE)
def test_its_true_neighbour_is_proved(claim, premises):
    assert sb.prove(claim, premises=premises or None).verdict == "proved"


@pytest.mark.parametrize("ask", [sb.prove, sb.falsify])
@pytest.mark.parametrize(
    "claim", ["R(F) = Esigma(sup(mean(sigma*f(x)), f in F))", "R(compose(f - f(x), F)) = 0"]
)
def test_a_member_is_not_called(ask, claim):
    with pytest.raises(sb.SymboundError, match=r"'f' is a member here"):
        ask(claim)


@pytest.mark.parametrize(
    ("formula", "where", "claim", "premises", "more"),
    [
        ("dot(w, x)", "norm(w, inf) <= 1", "R(F) <= d/sqrt(n)", "norm(x, inf) <= 1", "d = R(G)"),
        ("w*x", "w in [-B, B]", "R(F) <= B*C/sqrt(n)", "x^2 <= C^2", "C <= 5"),
    ],
)
def test_a_bound_on_a_class_keeps_the_meaning_of_its_names(formula, where, claim, premises, more):
    values = {"F": sb.HypothesisClass(formula, where=where)}
    assert sb.prove(claim, premises=premises, values=values).verdict == "proved"
    assert sb.prove(claim, premises=[premises, more], values=values).verdict == "refuted"
