"""Choose the cheapest affordable method for a mean, by operation counts and never by the clock."""

from dataclasses import dataclass

import sympy as sp

from symbound.derivation.steps import Lemma, Prose


@dataclass(frozen=True)
class Mean:
    """A mean over the signs, and how it was found. The value may be an enclosure (`Within`)."""

    value: sp.Expr
    lemma: Lemma
    reason: Prose
    working: sp.Expr | None = None
    asymptotic: sp.Expr | None = None
