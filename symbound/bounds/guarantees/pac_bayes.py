"""The theorems for a predictor that is drawn at random from a posterior."""

from dataclasses import replace

from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.claims import DELTA, Claim, bounded_costs
from symbound.bounds.guarantees.theorem import theorem
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import say
from symbound.errors import InputError, argument
from symbound.lemmas.generalization_lemmas import PAC_BAYES_KL, PAC_BAYES_MCALLESTER
from symbound.model.setting import SIZE


@theorem(
    PAC_BAYES_KL,
    reads=("kl",),
    about="posterior",
    sides="both",
    shared_event="posterior",
)
def kl_form(case: Case, _: str) -> Claim:
    if case.kl is None:
        raise InputError(
            "A PAC-Bayes bound needs ", argument("kl"), ", the divergence of the posterior from the prior."
        )
    if case.request.predictor is not None:
        raise InputError(
            "PAC-Bayes bounds a random predictor. Give its mean cost as ", argument("empirical_cost"), "."
        )
    costs, width, letters = bounded_costs(case)
    divergence = nt.Call(nt.Mark("KL"), nt.Chain(case.letter("Q"), "‖", case.letter("P")))
    price = nt.Terms(divergence, st.Log(nt.Over(nt.Product(2, nt.Root(SIZE)), DELTA)))
    reason = say(
        "Under the prior, the mean of the exponential of {} times the kl divergence between empirical and "
        "expected cost is at most {}. Markov's inequality and a change of measure carry that to every "
        "posterior.",
        SIZE,
        nt.Product(2, nt.Root(SIZE)),
    )
    assumed = (
        say("so was the prior"),
        say("the empirical cost is the exact mean over the posterior, and not a sampled estimate of it"),
    )
    remark = say("This bounds the predictor that draws a hypothesis from the posterior, and not their vote.")
    return Claim(
        reason,
        {"complexity and confidence": nt.product(width, nt.Root(nt.Over(price, nt.Product(2, SIZE))))},
        costs,
        letters=letters | {divergence: case.kl},
        bindings={"K": divergence},
        assumed=assumed,
        remarks=(remark,),
        kl_level=nt.Over(price, SIZE),
    )


@theorem(
    PAC_BAYES_MCALLESTER,
    reads=("kl",),
    about="posterior",
    sides="both",
    shared_event="posterior",
)
def mcallester(case: Case, form: str) -> Claim:
    claim = kl_form.rule(case, form)
    reason = claim.reason + say(" Pinsker's inequality then bounds the gap.")
    return replace(claim, reason=reason, kl_level=None)
