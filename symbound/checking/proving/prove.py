"""The public question: is this claim true, and why?"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import sympy as sp

from symbound import limits
from symbound.checking.falsifying.bindings import Bindings
from symbound.checking.falsifying.claim import Claim
from symbound.checking.falsifying.claim_statement import claim_givens
from symbound.checking.proving.claim_circumstances import ClaimCircumstances
from symbound.checking.proving.judgement import Judgement
from symbound.checking.proving.known_bounds import known_complexities
from symbound.checking.proving.link_proofs import Prover
from symbound.checking.stated_claim import INSTEAD, StatedClaim, comparisons_in, known_facts
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Given, Prose, Step, listed, say
from symbound.errors import InputError, UnsupportedError
from symbound.kernel import terms
from symbound.kernel.step_rules import Kernel
from symbound.language.from_sympy import as_text
from symbound.model.aliases import Formula, Formulas, Seed
from symbound.model.class_tree import FunctionClass
from symbound.model.function_classes import FiniteClass
from symbound.model.sample import SampleLike
from symbound.numerics.deadline import Deadline
from symbound.numerics.effort import Effort
from symbound.solving import claim_shapes as shape

_MOST_CHOICES = 8  # among the known bounds on bound classes
_OWN_GIVENS = ("Claim", "Premises")


def prove(
    claim: Formula,
    *,
    premises: Formulas | None = None,
    values: Mapping[Any, FunctionClass | SampleLike | Formula | Mapping[str, object]] | None = None,
    rng: Seed = 0,
    timeout: float | None = limits.SECONDS,
) -> Judgement:
    """Prove a general statement, or refute it.

    A proof is a chain of lemmas, and a small kernel has checked each of its steps.

    Parameters
    ----------
    claim
        A comparison in the language of `falsify`, such as "R(max(F, G)) <= R(F) + R(G)".
    premises
        What may be assumed, such as "F in [-B, B]; 0 in F".
    values
        Binds names to classes, numbers or a sample. All other names are arbitrary.
    rng, timeout
        The seed of the search for a counterexample, and the seconds for all searches.

    Returns
    -------
    Judgement
        `.verdict` is "proved" with a `.proof`, "refuted" with a `.counterexample`, or "open" with the
        `.nearest` statement that was proved.

    Raises
    ------
    SymboundError
        If the claim cannot be read, or the premises cannot hold together.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.prove("R(abs(2*F + G)) <= 2*R(F) + R(G)").lemmas
    ('contraction', 'minkowski-sum', 'scaling')
    >>> sb.prove("R(union(F, G)) <= R(F) + R(G)").verdict
    'refuted'
    """
    effort = Effort.of(timeout=timeout, rng=rng)
    text = as_text(claim, "The claim")
    typed = "" if premises is None else as_text(premises, "premises", "; ")
    read = Claim(text, typed, Bindings.of(values))
    problem = {
        "ask": "prove",
        "claim": text,
        "premises": "; ".join(dict.fromkeys(each.place.text for each in read.clauses)) or None,
        "values": read.bindings.as_data() or None,
        "rng": effort.seed,
        "timeout": None if timeout is None or math.isinf(timeout) else float(timeout),
    }
    problem = {key: value for key, value in problem.items() if value is not None}
    attempt = _Attempt(read, StatedClaim.of(text, str(problem.get("premises", "")), read.classes), problem)
    provers = list(attempt.provers(effort.deadline.within(effort.deadline.left / 2)))
    for prover, known in provers:
        if proof := attempt.proof(prover, known):
            return Judgement(proof=proof, derivation=proof.derivation, problem=problem)
    from symbound.checking.falsifying.falsify import falsify  # Hypothesis is slow to import

    try:
        left = None if timeout is None else max(effort.deadline.left, timeout / 4)
        report = falsify(text, premises=typed or None, values=values, rng=effort.seed, timeout=left)
    except UnsupportedError:
        searched = say("No counterexample could be sought.")
    else:
        if found := report.counterexample:
            return Judgement(counterexample=found, derivation=found.derivation, problem=problem)
        searched = say("It was {}, which does not show that it is true.", report.verdict)
    outcome = Given("Outcome", say("The claim is open: no proof was found. ") + searched)
    nearest = next(filter(None, (attempt.nearest(*each, outcome) for each in provers[-1:])), None)
    derivation = (
        nearest.derivation if nearest else Derivation("An open claim", (*attempt.givens(), outcome), ())
    )
    return Judgement(nearest=nearest, derivation=derivation, problem=problem)


Known = dict[str, Result]  # what is known of the bound classes, by their letters


@dataclass(frozen=True)
class _Attempt:
    read: Claim
    stated: StatedClaim
    problem: Mapping[str, Any]

    def provers(self, deadline: Deadline) -> Iterator[tuple[Prover, Known]]:
        """Yield a prover from the premises alone, and then some that know of the bound classes."""
        bound, letters = self.read.bindings.classes, self.stated.letters
        if not all(isinstance(each, FiniteClass) for each in bound.values()) and self.read.tree.has(
            "VC"
        ) | any(each.has("VC") for each in self.read.clauses):
            return  # the lemmas mean the VC dimension on the sample, and the claim means that of the class
        try:
            signs = Kernel.assuming(self.stated.premises, self.stated.claim).reader.constants if bound else {}
        except terms.Unreadable:
            return
        options = {
            letters[name]: known_complexities(self.read, name, signs, self.problem.get("timeout"))
            for name in bound
            if name in letters
        }
        if not all(options.values()):
            return
        choices = [
            dict(zip(options, each)) for each in islice(product(*options.values()), _MOST_CHOICES) if each
        ]
        for known in ({}, *choices):
            premises = (*self.stated.premises, *known_facts(known))
            try:
                kernel = Kernel.assuming(premises, self.stated.claim)
            except terms.Unreadable:
                return
            if kernel.is_absurd:
                raise InputError(
                    "The premises cannot hold together, or the claim is undefined wherever they do."
                )
            yield Prover(ClaimCircumstances(kernel, self.stated.claim, premises), deadline, not known), known

    def proof(self, prover: Prover, known: Known) -> Result | None:
        steps: list[Step] = []
        for comparison in comparisons_in(self.stated.claim):
            if (found := prover.proof(*comparison)) is None:
                return None
            steps += found
        if not prover.accepts(steps, self.stated.claim):
            return None
        return self._result("Proof", (), steps, known, say("That proves the claim."))

    def nearest(self, prover: Prover, known: Known, outcome: Given) -> Result | None:
        prover = replace(prover, deadline=Deadline.after(limits.SLACK_SECONDS))
        for comparison in comparisons_in(self.stated.claim):
            if (len(self.stated.claim.args) == 3 or not prover.proof(*comparison)) and (
                steps := prover.nearest(*comparison)
            ):
                mark = "=" if all(step.relation == "=" for step in steps) else "≤"
                shown = Given(INSTEAD, (), nt.Chain(steps[0].left, mark, steps[-1].right))
                return self._result(
                    "An open claim", (outcome, shown), steps, known, say("That falls short of the claim.")
                )
        return None

    def givens(self) -> Iterator[Given]:
        yield from self.stated.givens()
        yield from (each for each in claim_givens(self.read) if each.label not in _OWN_GIVENS)

    def _result(
        self, title: str, more: Sequence[Given], steps: Sequence[Step], known: Known, end: Prose
    ) -> Result:
        givens = [*self.givens(), *self._standing()]
        if known:
            facts = listed([(each,) for each in known_facts(known)])
            givens.append(Given("Known", say("{}. That is derived at the end.", facts)))
        parts = {"classes": tuple(self.read.classes)} | ({"known": known} if known else {})
        return result_of(
            Derivation(title, (*givens, *more), tuple(steps), (end,)), self.problem, {}, parts=parts
        )

    def _standing(self) -> Iterator[Given]:
        """State what every lemma takes for granted."""
        everything, words = sp.Tuple(self.stated.claim, *self.stated.premises), []
        if self.read.classes:
            words.append("Each class is bounded, and not empty.")
        if shape.kinds_in(everything) & {"size", "Summation"}:
            words.append("What is counted is finite.")
        if self.read.is_random:
            words.append(
                "The sample is i.i.d., the premises hold for every sample, and all expectations exist."
            )
        if everything.has(nt.Mark("ERM")):
            words.append("ERM picks a member whose mean on the sample is least, and there is one.")
        if Kernel.assuming(self.stated.premises, self.stated.claim).may_be_undefined:
            words.append("The claim is meant wherever both sides are defined.")
        yield from [Given("Throughout", (" ".join(words),))] if words else ()
