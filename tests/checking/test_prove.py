"""The verdicts, pages and errors of `prove`, and what `verify` says of its proofs."""

import json
from dataclasses import replace
from functools import cache

import pytest
import sympy as sp

import symbound as sb
from symbound.checking.stated_claim import StatedClaim
from symbound.derivation.result import Result
from symbound.solving import lemma_search

UNION = "R(union(F, G)) <= R(F) + R(G)"
COMPOSED = "R(abs(2*F + G)) <= 2*R(F) + R(G)"


@cache
def judged(claim, premises=None):
    return sb.prove(claim, premises=premises)


@pytest.mark.parametrize(
    ("claim", "premises", "lemma"),
    [
        ("R(c*F) = abs(c)*R(F)", None, "scaling"),
        ("R(F + G) = R(F) + R(G)", None, "minkowski-sum"),
        ("R(hull(F)) = R(F)", None, "convex-hull"),
        ("R(F + u(x)) = R(F)", None, "translation"),
        ("R(tanh(F)) <= R(F)", None, "contraction"),
        ("R(F) <= r*sqrt(2*log(size(F)))/n", "maxnorm(F) <= r", "massart"),
        ("R(F) <= R(G)", "subset(F, G)", "monotonicity"),
        ("R(max(F, G)) <= R(F) + R(G)", None, "max-of-classes"),
        (UNION, "0 in F; 0 in G", "union"),
        ("E(sup(risk(f) - mean(f), f in F)) <= 2*Rn(F)", None, "symmetrization"),
    ],
)
def test_a_basic_lemma_is_proved_without_citing_itself(claim, premises, lemma):
    judgement = judged(claim, premises)
    assert judgement.verdict == "proved"
    assert len(judgement.lemmas) > 1 and lemma not in judgement.lemmas
    assert {check.status for check in sb.verify(judgement.proof).steps} == {"proved"}


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (COMPOSED, None),
        ("R(F) + R(G) >= R(min(F, G))", None),
        ("R(F) <= Rabs(F) <= 2*R(F)", "0 in F"),
        ("R(F) >= 0 and R(F) < 2", "F in [-1, 1]"),
        ("R(F) != -1", None),
        ("R(D + N) = R(D) + R(N)", None),
        ("R(f*F) = abs(f)*R(F)", None),
        ("R(F) <= lambda*sqrt(2*log(size(F)))/n", "maxnorm(F) <= lambda"),
        ("|F + G| <= |F|*|G|", None),
        ("R(|F|) <= R(F)", None),
        ("E(mean(erm(F))) <= inf(risk(f), f in F)", None),
    ],
)
def test_a_proof_survives_saving(claim, premises):
    judgement = judged(claim, premises)
    assert (judgement.verdict, judgement.counterexample, judgement.nearest) == ("proved", None, None)
    assert sb.verify(Result.from_json(judgement.proof.to_json())).verdict == "confirmed"


def test_a_false_claim_has_a_counterexample():
    judgement = judged(UNION)
    assert (judgement.verdict, judgement.proof, judgement.nearest) == ("refuted", None, None)
    assert judgement.counterexample.witness["left"] > judgement.counterexample.witness["right"]
    assert judgement.derivation == judgement.counterexample.derivation


def test_an_open_claim_says_so_and_proves_what_it_can():
    judgement = sb.prove("R(F^2) <= R(F)", premises="F in [0, 1]; n >= 13", timeout=4)
    assert (judgement.verdict, judgement.proof, judgement.counterexample) == ("open", None, None)
    page = " ".join(judgement.to_text().split())
    assert "The claim is open" in page and "falls short" in page and "That proves" not in page
    assert "2·R̂_D(F)" in page
    assert sb.verify(judgement.nearest).ok


@pytest.mark.slow
def test_a_bound_class_brings_what_is_known_of_it(lines):
    values = {"F": lines, "sample": [1, 2]}
    judgement = sb.prove("R(2*F) = 3", values=values)
    assert judgement.verdict == "proved" and "derived at the end" in " ".join(judgement.to_text().split())
    assert sb.verify(judgement.proof).ok
    assert sb.prove("R(2*F) = 2", values=values).verdict == "refuted"


def test_nothing_is_proved_of_an_unbounded_class():
    assert sb.prove("R(F) < R(F) + 1", values={"F": sb.HypothesisClass("w", where="w in R")}).proof is None


@pytest.mark.parametrize(
    ("claim", "premises", "words", "absent"),
    [
        (COMPOSED, None, "Each class is bounded, and not empty.", "is defined"),
        ("|F + G| <= |F|*|G|", None, "What is counted is finite.", "i.i.d."),
        ("E(mean(erm(F))) <= inf(risk(f), f in F)", None, "and there is one", "What is counted"),
        ("E(mean(erm(F))) <= inf(risk(f), f in F)", None, "all expectations exist", "are defined"),
        ("log(a) < a", None, "wherever both sides are defined", "Each class"),
        ("log(a) < a", "a > 0", "a > 0", "are defined"),
        ("E(R(F)) <= b", "R(F) <= b", "The premises hold for every sample.", "are defined"),
        ("R(F) <= B", "F in [-B, B]", "B > 0", "are defined"),
        ("R(D + N) = R(D) + R(N)", None, "F is D; G is N", "are defined"),
    ],
)
def test_the_page_says_what_is_taken_for_granted(claim, premises, words, absent):
    page = " ".join(judged(claim, premises).to_text().split())
    assert words in page and "That proves the claim." in page and absent not in page


@pytest.mark.parametrize(("claim", "key"), [(COMPOSED, "proof"), (UNION, "counterexample")])
def test_the_json_holds_one_saved_result(claim, key):
    judgement = judged(claim)
    data = json.loads(judgement.to_json())
    assert (data["verdict"], data["problem"]["claim"]) == (judgement.verdict, claim)
    assert [name for name in ("proof", "counterexample", "nearest") if data[name]] == [key]
    assert Result.from_json(json.dumps(data[key])).to_text() == getattr(judgement, key).to_text()


@pytest.mark.parametrize(
    ("claim", "options", "words"),
    [
        ("R(F) +", {}, "Syntax error"),
        ("R(F)", {}, "A claim is a comparison"),
        ("F <= 1", {}, "is a class"),
        ("R(F) <= c", {"premises": "c > 1; c < 0"}, "cannot hold together"),
        ("R(F) <= log(0)", {}, "undefined"),
        ("R(F) >= 0", {"values": {"G": [[0, 1]]}}, "does not use"),
        ("R(F) >= 0", {"timeout": -1}, "timeout"),
    ],
)
def test_bad_input_gets_a_clear_error(claim, options, words):
    with pytest.raises(sb.SymboundError, match=words):
        sb.prove(claim, **options)


# Altered proofs

SAVED = [
    (COMPOSED, None),
    (UNION, "0 in F; 0 in G"),
    ("R(F) <= r*sqrt(2*log(size(F)))/n", "maxnorm(F) <= r"),
]


def altered(result, change):
    data = json.loads(result.to_json())
    change(data)
    return sb.verify(Result.from_json(json.dumps(data)))


def with_step(result, index, step):
    steps = result.derivation.steps
    steps = (*steps[:index], *filter(None, [step]), *steps[index + 1 :])
    return replace(result, derivation=replace(result.derivation, steps=steps))


def alterations(step):
    """Yield steps that are false, or that are no use of what they cite."""
    yield replace(step, right=sp.Add(step.right, -1, evaluate=False))
    yield replace(step, relation="≈")
    yield replace(step, lemma=replace(step.lemma, statement="1 = 2"))
    yield replace(step, lemma=replace(step.lemma, name="sauer-shelah"))
    if step.relation == "≤":
        yield replace(step, relation="≥")
        yield replace(step, relation="=")
    if not step.lemma.is_rule:
        yield replace(step, bindings=())
        others = [[(name, sp.Integer(7)) for name, _ in use] for use in step.bindings]
        yield replace(step, bindings=tuple(map(tuple, others)))


@pytest.mark.parametrize(("claim", "premises"), SAVED[:2])
def test_an_altered_step_fails(claim, premises):
    proof = judged(claim, premises).proof
    for index, step in enumerate(proof.derivation):
        for other in alterations(step):
            assert sb.verify(with_step(proof, index, other)).verdict == "failed", (index, other)


@pytest.mark.parametrize(("claim", "premises"), SAVED[:2])
def test_a_proof_without_one_of_its_steps_fails(claim, premises):
    proof = judged(claim, premises).proof
    for index in range(len(proof.derivation)):
        assert sb.verify(with_step(proof, index, None)).verdict == "failed", index


@pytest.mark.parametrize(
    ("saved", "key", "text"),
    [
        (0, "claim", "R(abs(2*F + G)) <= R(F) + R(G)"),
        (0, "claim", "R(abs(2*F + G)) < 2*R(F) + R(G)"),
        (1, "premises", "0 in F"),
        (2, "premises", "maxnorm(F, inf) <= r"),
    ],
)
def test_a_proof_of_one_problem_is_none_of_another(saved, key, text):
    proof = judged(*SAVED[saved]).proof
    assert altered(proof, lambda data: None).ok
    assert altered(proof, lambda data: data["problem"].update({key: text})).verdict == "failed"

    # Nor does it help to make the page agree with the new problem.
    problem = {**proof.problem, key: text}
    stated = StatedClaim.of(problem["claim"], problem.get("premises", ""), proof.parts["classes"])
    derivation = replace(proof.derivation, givens=tuple(stated.givens()))
    report = sb.verify(replace(proof, _question=problem, derivation=derivation))
    assert report.failures and "Givens" not in [check.name for check in report.failures]


@pytest.mark.parametrize(
    ("claim", "premises", "lemma"),
    [
        ("Esigma(abs(sum(sigma))) <= sqrt(n)", None, "jensen"),
        ("Esigma(abs(sum(sigma*x*y))) <= sqrt(sum((x*y)^2))", None, "cross-terms"),
        ("R(H) <= sqrt(log(size(H))/(2*n))", "H in {0, 1}", "massart"),
        ("R(H*G) <= R(H) + R(G)", "H, G in {0, 1}", "max-of-classes"),
        ("R(H) <= sqrt(2*VC(H)*log(n + 1)/n)", None, "sauer-power"),
        ("growth(H, n) <= 2^n", "H in {0, 1}", "all-labelings"),
        ("abs(mean(u(x))) <= mean(abs(u(x)))", None, "triangle"),
        ("risk(erm(F)) <= 1", "F in [0, 1]", "mean-in-range"),
        ("cover(F, 2*t) <= cover(F, t)", "t > 0", "larger-balls"),
    ],
)
def test_bounds_by_counting_and_on_signed_sums(claim, premises, lemma):
    judgement = sb.prove(claim, premises=premises)
    assert judgement.verdict == "proved" and lemma in judgement.lemmas


@pytest.mark.slow
@pytest.mark.parametrize("lemma", ["max-of-classes", "product-of-classes"])
def test_rademacher_bound_finds_its_lemmas_by_the_same_search(lemma, monkeypatch):
    operation = {"max-of-classes": "max({}, {})", "product-of-classes": "{}*{}"}[lemma]
    hypotheses = sb.HypothesisClass(operation.format("sin(a*x)", "tanh(b*x)"), "a, b in [-1, 1]")
    claim = f"R({operation.format('F', 'G')} + H) <= 2*R(F) + 2*R(G) + R(H)"

    def cited():
        bound = sb.rademacher_bound(hypotheses, sb.Sample.symbolic("n", where="x in [0, 1]"))
        in_chains = {step.lemma.name for each in (bound, *bound.alternatives) for step in each.derivation}
        return lemma in in_chains, lemma in sb.prove(claim, premises="F, G in [-1, 1]", timeout=4).lemmas

    assert cited() == (True, True)
    others = tuple(each for each in lemma_search.directions() if each.lemma.name != lemma)
    monkeypatch.setattr(lemma_search, "directions", lambda: others)
    assert cited() == (False, False)


@pytest.mark.slow
def test_the_search_ends_by_itself_on_a_false_claim_about_a_mean(monkeypatch):
    """Inside a mean, R(F) and Rabs(F) bound each other without end."""
    calls, paths = [], lemma_search.PathSearch.paths
    monkeypatch.setattr(
        lemma_search.PathSearch, "paths", lambda *all_, **named: calls.append(1) or paths(*all_, **named)
    )
    assert sb.prove("Rn(5*F) <= 4*Rn(F)", timeout=None).verdict == "refuted"
    assert len(calls) < 20_000
