"""Record the rewrites that reduce a supremum, and replay them as proof steps, one lemma at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Equation, Instance, Lemma, Proof, Prose, Table, listed, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION

CLASS = nt.Script("F")
FUNCTION = sp.Symbol("f")
_MOST_REASONS = 4


@dataclass(frozen=True)
class Rewrite:
    """The replacement of one expression by an equal one, with the lemma and the reason for it."""

    before: sp.Expr
    after: sp.Expr
    lemma: Lemma
    reason: Prose
    equations: Sequence[Equation] = ()
    checked: Sequence[Prose] = ()
    assumed: Sequence[Prose] = ()
    table: Table | None = None
    bindings: Sequence[Instance] = ()
    details: tuple[Prose, ...] = ()  # a few are listed after the reason, which similar rewrites share


def over_class(name: sp.Expr, body: sp.Expr) -> sp.Expr:
    return nt.Sup(body, nt.Listing(FUNCTION), nt.Chain(FUNCTION, "∈", name))


def replay(
    proof: Proof,
    inner: sp.Expr,
    wrap: Callable[[sp.Expr], sp.Expr],
    rewrites: Sequence[Rewrite],
    lead: Prose = (),
) -> None:
    """Apply the rewrites to `inner`, outermost first. Each step ends in wrap(inner)."""
    pending = {rewrite.before: rewrite for rewrite in rewrites}
    while ready := [pending[part] for part in dict.fromkeys(_parts(inner)) if part in pending]:
        # Rewrite first the parts with the most steps left, so that uses of one lemma share a step.
        lemma = max(ready, key=lambda rewrite: _steps_left(rewrite, pending)).lemma
        batch = [rewrite for rewrite in ready if rewrite.lemma == lemma]
        batch = batch[:1] if any(rewrite.table for rewrite in batch) else batch
        changes = {rewrite.before: rewrite.after for rewrite in batch}
        inner = _replaced(inner, changes)
        said = [*(r.reason for r in batch), *(detail for r in batch for detail in r.details)]
        reasons = list(dict.fromkeys(filter(None, said)))
        if len(reasons) > _MOST_REASONS:
            reasons = [*reasons[: _MOST_REASONS - 2], say("The others go the same way.")]
        proof.equals(
            wrap(inner),
            lemma,
            sentences(lead, *reasons),
            checked=list(dict.fromkeys(premise for rewrite in batch for premise in rewrite.checked)),
            assumed=list(dict.fromkeys(premise for rewrite in batch for premise in rewrite.assumed)),
            equations=list(dict.fromkeys(equation for rewrite in batch for equation in rewrite.equations)),
            table=batch[0].table,
            bindings=list(dict.fromkeys(use for rewrite in batch for use in rewrite.bindings)),
        )
        lead = ()
        pending = {before: rewrite for before, rewrite in pending.items() if before not in changes}


def finish(proof: Proof, answer: sp.Expr, reason: Prose, equations: Sequence[Equation] = ()) -> None:
    """End the proof with the answer. If the last step already reads the same, it takes the answer's value."""
    form = answer.args[0] if isinstance(answer, nt.Shown) else answer
    if proof.steps[-1].right == proof.current and proof.current in (form, answer):
        proof.restate(answer)
    else:
        proof.equals(answer, EVALUATION, reason, equations=equations)


def sentences(*parts: Prose) -> Prose:
    """Join sentences with spaces, leaving out empty ones."""
    return listed([part for part in parts if part], " ")


def _parts(expression: sp.Basic) -> Iterator[sp.Basic]:
    yield expression
    if isinstance(expression, nt.Terms | nt.Largest | nt.Product):
        for part in expression.args:
            yield from _parts(part)


def _steps_left(rewrite: Rewrite, pending: dict[sp.Expr, Rewrite]) -> int:
    return 1 + max(
        (_steps_left(pending[part], pending) for part in _parts(rewrite.after) if part in pending), default=0
    )


def _replaced(expression: sp.Basic, changes: dict[sp.Expr, sp.Expr]) -> sp.Expr:
    if expression in changes:
        return changes[expression]
    if not isinstance(expression, nt.Terms | nt.Largest | nt.Product):
        return expression
    parts = [_replaced(part, changes) for part in expression.args]
    return nt.terms(*parts) if isinstance(expression, nt.Terms) else expression.func(*parts)
