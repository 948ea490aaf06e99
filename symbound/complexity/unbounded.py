"""Classes whose parameters are unbounded in some direction, so that the complexity may be infinite."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT
from symbound.derivation.steps import Proof, say
from symbound.lemmas.sign_lemmas import UNBOUNDED_DIRECTION
from symbound.numerics.facts import Facts
from symbound.numerics.piecewise import choice
from symbound.suprema.objective import Objective, written_direction


def prove_infinite(objective: Objective, proof: Proof) -> dict[str, object] | None:
    """Prove the complexity infinite if some unbounded direction surely changes a prediction.

    Add the step and return the witness, or else return None.
    """
    facts = objective.facts
    for escape in objective.escapes:
        changes = objective.sums.weights(escape.gain)
        index = next((i for i, change in enumerate(changes) if facts.nonzero(change)), None)
        if index is None:
            continue
        signs = tuple(_sign_of(change, facts) for change in changes)
        vector = nt.Row(*(nt.Signed(sign) if sign.is_Integer else sign for sign in signs))
        reason = say(
            "The prediction at {} changes as {}. For {} no term of the sum falls as that happens, so the "
            "supremum is infinite. These signs have positive probability, and no supremum is {}.",
            INPUT[index + 1],
            written_direction(escape),
            nt.Chain(nt.Mark("sigma"), "=", vector),
            -sp.oo,
        )
        proof.equals(sp.oo, UNBOUNDED_DIRECTION, reason)
        return {"direction": objective.witness(escape.direction), "signs": signs}
    return None


def _sign_of(change: sp.Expr, facts: Facts) -> sp.Expr:
    if facts.nonnegative(change):
        return sp.S.One
    return sp.S.NegativeOne if facts.nonnegative(-change) else choice(change >= 0, 1, -1)


def finite_when(objective: Objective) -> sp.Basic:
    """Return the condition on the symbols under which no unbounded direction changes a prediction."""
    changes = {change for escape in objective.escapes for change in objective.sums.weights(escape.gain)}
    unsigned = {
        sp.factor_terms(change).as_coeff_Mul()[1] for change in changes if not objective.facts.zero(change)
    }
    return sp.And(*(sp.Eq(change, 0, evaluate=False) for change in unsigned))
