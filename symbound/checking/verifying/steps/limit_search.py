"""Find the confidence limits that have no formula, and prove that a limit was rounded outward."""

from collections.abc import Callable

import sympy as sp
from flint import arb, fmpq

from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.node_inspection import N, kind, nodes
from symbound.checking.verifying.evaluation.scope import Scope
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Step

_MOST_TERMS = 5_000


def _bisected(is_inside: Callable[[float], bool], inside: float, outside: float) -> float:
    for _ in range(200):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
    return inside


def kl_limit(mean: float, level: float, end: float) -> float:
    """Return the p with kl(mean ‖ p) ≤ level that is furthest towards `end`, which is 0 or 1."""

    def is_inside(p: float) -> bool:
        pairs = ((arb(mean), arb(p)), (1 - arb(mean), 1 - arb(p)))
        return bool(sum(a * (a / b).log() for a, b in pairs if a > 0) <= level)

    return _bisected(is_inside, mean, end)


def binomial_limit(errors: float, size: float, delta: float, end: float) -> float:
    """Return the Clopper-Pearson limit towards `end`, as a quantile of a beta distribution."""
    from scipy.stats import beta

    if errors == end * size:
        return end
    return float(
        beta.isf(delta, errors + 1, size - errors) if end else beta.ppf(delta, errors, size - errors + 1)
    )


def binomial_level(scope: Scope, limit: sp.Basic, is_upper: bool) -> fmpq | None:
    """Return the level, if the limit is written as the furthest p whose binomial tail at k reaches one."""
    letters = {each.name: each for each in nodes(limit, "Symbol", "AuxiliarySymbol")}
    if not {"p", "k"} <= letters.keys() or kind(limit) != ("Largest" if is_upper else "Smallest"):
        return None
    p, level = letters["p"], limit.args[0].args[-1].args[-1]
    tail = st.Probability(
        nt.Chain(nt.Call(nt.Mark("Binomial"), N, p), "≤" if is_upper else "≥", letters["k"])
    )
    if limit.args != (nt.Chain(p, ":", nt.Chain(tail, "≥", level)),) or level.has(p):
        return None
    return value.item() if ar.is_exact(value := scope.value(level)) else None


def on_rounding(scope: Scope, step: Step) -> Verdict | None:
    """Prove that the tail is below its level at the number shown. Further out, it is smaller still."""
    is_upper, size = step.relation == "≤", scope.world.size or 0
    if step.relation not in "≤≥" or scope.world.is_example or "k" not in scope.world.values:
        return None
    if (level := binomial_level(scope, step.left, is_upper)) is None or not ar.is_exact(
        shown := scope.value(step.right)
    ):
        return None
    p, errors = arb(shown.item()), ar.whole(scope.world.values["k"])
    counts = range(errors + 1) if is_upper else range(errors)
    if not 0 < p < 1 or errors > _MOST_TERMS:
        return None
    head = sum((arb.bin_uiui(size, k) * p**k * (1 - p) ** (size - k) for k in counts), arb(0))
    is_below = (head if is_upper else 1 - head) < level
    return Verdict("proved", "in ball arithmetic, the tail there is below its level") if is_below else None
