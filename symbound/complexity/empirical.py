"""The public question: the empirical Rademacher complexity of a class on a sample."""

from typing import Any

import sympy as sp

from symbound import limits
from symbound.complexity.averaging import average
from symbound.complexity.table import tabulate
from symbound.complexity.unbounded import UNBOUNDED_DIRECTION, finite_when, prove_infinite
from symbound.derivation import notation as nt
from symbound.derivation.arranging import factored
from symbound.derivation.indices import POINT, SIGMA
from symbound.derivation.result import Result, exact_result
from symbound.derivation.steps import Lemma, Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.model.classes import FunctionClass, as_class
from symbound.model.sample import as_sample
from symbound.suprema.algebra import CLASS
from symbound.suprema.conventions import convention_named
from symbound.suprema.objective import M_OF_SIGNS, Objective
from symbound.suprema.rewriting import EVALUATION
from symbound.suprema.scores import Mirrored

DEFINITION = Lemma(
    "empirical-rademacher",
    "Definition",
    "The empirical Rademacher complexity is the expectation, over independent fair signs σ_i, of the "
    "supremum over the class of (1/n) Σ σ_i f(x_i).",
    ("n >= 1", "the class is not empty"),
)
_METHODS = ("auto", "exact")


def empirical_rademacher(
    hypotheses: FunctionClass, sample: Any = None, *, convention: str = "standard", method: str = "auto"
) -> Result:
    """E_σ sup over f of (1/n) Σ σ_i f(x_i), exactly.

    `convention` is "standard", "absolute" or "bartlett-mendelson". An unbounded class gives oo, and the
    witness is then the direction that escapes, with signs for which it does.
    """
    if method not in _METHODS:
        raise InputError(f"Unknown method {method!r}. Choose {' or '.join(map(repr, _METHODS))}.")
    sample = None if sample is None else as_sample(sample)
    objective = Objective(as_class(hypotheses), sample, convention_named(convention))
    if objective.setting.count is None:
        raise UnsupportedError(
            "This complexity has no closed form for a symbolic number of points. Ask for the supremum, or "
            "use a few symbolic points, such as Sample.symbolic(3)."
        )
    proof = Proof(nt.Complexity(CLASS))
    reason = say(
        "The signs {} are independent, and each is {} or {} with equal probability. The sample stays fixed.",
        SIGMA[POINT],
        nt.Signed(-1),
        nt.Signed(1),
    )
    proof.equals(
        nt.Mean(objective.written()),
        DEFINITION,
        reason,
        checked=[say("the class is not empty")] * (not objective.setting.knowledge.assumed),
    )
    objective.derive(proof, nt.Mean)
    witness = prove_infinite(objective, proof)
    attained = False if witness else _evaluate(objective, proof)
    remarks: list[Prose] = []
    if not witness and (attained is False or (attained is None and not objective.signed.is_closed())):
        remarks.append(
            say(
                "The class is not closed, so a supremum need not be attained. That does not change its value."
            )
        )
    return exact_result(
        objective.derivation("Empirical Rademacher complexity", proof, remarks=remarks),
        {
            "ask": "rademacher",
            "class": hypotheses,
            "sample": sample,
            "convention": convention,
            "method": method,
        },
        objective.setting.own_symbols,
        witness=witness,
        attained=attained,
        convention=convention,
    )


def _evaluate(objective: Objective, proof: Proof) -> bool | None:
    """Finish the proof. Returns whether every supremum is attained."""
    condition = finite_when(objective)

    def wrap(finite: sp.Expr) -> sp.Expr:
        return finite if condition is sp.true else nt.Cases(finite, condition, sp.oo)

    if objective.escapes:
        both = nt.Largest(M_OF_SIGNS, Mirrored(objective.signed).written())
        closed_form = nt.Mean(both if objective.takes_both_signs else objective.signed.written())
        reason = say(
            "An unbounded direction changes no prediction if {}. Otherwise some signs follow it to infinity.",
            condition,
        )
        proof.equals(wrap(nt.product(objective.factor, closed_form)), UNBOUNDED_DIRECTION, reason)
    if (objective.setting.count or 0) <= limits.TABLE_POINTS:
        value, attained = tabulate(objective, proof, wrap)
    else:
        value, attained = average(objective, proof, wrap), objective.signed.is_closed() or None
    proof.equals(wrap(factored(value)), EVALUATION, say("Add up and simplify."))
    return None if objective.escapes else attained
