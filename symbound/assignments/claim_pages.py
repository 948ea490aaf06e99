"""Set a claim as "prove or refute". The handout is made from the problem alone, so it cannot tell which."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from symbound.assignments.problem_data import Fact, sample_facts
from symbound.checking.proving.judgement import Judgement
from symbound.checking.proving.posed_claim import PosedClaim
from symbound.derivation.outline import Block, Heading, Paragraph
from symbound.derivation.steps import say


def claim_facts(problem: Mapping[str, Any]) -> list[Fact]:
    """Return what the handout states. The claim comes last, next to the task."""
    claim, *others = map(Fact, PosedClaim.of(problem).givens())
    sample = dict(problem.get("values", {}).get("sample", {}))
    sample.pop("support", None)  # the premises have it
    if "points" in sample and problem["premises"] == f"n = {len(sample['points'])}":
        others = [fact for fact in others if fact.given.label != "Premises"]  # the sample says so
    return [*sample_facts({"ask": "prove", **sample}, sample.get("dimension")), *others, claim]


def claim_solution(judgement: Judgement) -> Iterator[Block]:
    """Yield the verdict, and then the proof or the counterexample without what the handout has stated."""
    stated, problem = list(PosedClaim.of(judgement.problem).givens()), judgement.problem
    restated = ["Claim", "Premises"] + ["Sample"] * ("points" in problem.get("values", {}).get("sample", {}))
    givens = [
        each for each in judgement.derivation.givens if each not in stated and each.label not in restated
    ]
    words = "The claim is true." if judgement.proof else "The claim is false. Here is a counterexample."
    yield Paragraph("Verdict.", say(words))
    _, *blocks = replace(judgement, derivation=replace(judgement.derivation, givens=tuple(givens)))._blocks()
    # A later heading begins the derivation of what the proof took as known.
    yield from (Paragraph(f"{each.text}.", ()) if isinstance(each, Heading) else each for each in blocks)
