"""The steps and messages that are shared by solving for a whole number and solving for a real number."""

from collections.abc import Iterable, Mapping, Sequence

import sympy as sp

from symbound.bounds.inequality import Inequality
from symbound.bounds.isolation import Move
from symbound.bounds.notation_values import put_values, unevaluated, value_of
from symbound.derivation import notation as nt
from symbound.derivation.steps import Lemma, Proof, Prose, listed, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.lemmas.arithmetic_lemmas import EVALUATION


def extreme(which: str, among: sp.Expr, condition: sp.Expr) -> sp.Expr:
    """Write min{among : condition}, or the same with max, inf or sup."""
    solutions = nt.Chain(among, ":", condition)
    if which in ("inf", "sup"):
        return nt.Call(nt.Mark(which), nt.Braces(solutions))
    return nt.Smallest(solutions) if which == "min" else nt.Largest(solutions)


def worded(conditions: Iterable[Inequality]) -> list[Prose]:
    """Return the conditions as the derivation lists them."""
    return [
        say("{}, as it is in the natural ranges" if each.is_natural else "{}", each.form)
        for each in conditions
    ]


def refusal(complaint: str, remedy: str, moves: Sequence[Move]) -> InputError:
    """Return the error for an inequality that has no answer.

    If the moves assumed any signs, the message says that the complaint holds only under those.
    """
    if guessed := " and ".join(str(condition.form) for move in moves for condition in move.assumed):
        return InputError(
            f"If {guessed}, {complaint[0].lower()}{complaint[1:]} If that is not the case, say where the "
            "constants lie, as in ",
            argument("constants", '"0 < a < 1"'),
            ".",
        )
    return InputError(f"{complaint} {remedy}")


def add_moves(
    proof: Proof,
    which: str,
    among: sp.Expr,
    inequality: Inequality,
    lemma: Lemma,
    reason: Prose,
    assumed: Sequence[Inequality] = (),
    moves: Sequence[Move] = (),
) -> None:
    """Add a step that defines the answer as an extreme solution, and then one step for each move."""
    proof.equals(extreme(which, among, inequality.form), lemma, reason, assumed=worded(assumed))
    for move in moves:
        solutions = extreme(which, among, move.result.form)
        proof.equals(
            solutions,
            move.lemma,
            move.reason,
            checked=move.checked,
            assumed=worded(move.assumed),
            bindings=move.bindings,
        )


def put_in_values(proof: Proof, form: sp.Expr, values: Mapping[sp.Symbol, sp.Expr], *, ends: bool) -> None:
    """Add the step that puts the values into a formula, if the formula uses any of them.

    With `ends`, this is the last step, and it carries the answer.
    """
    used = [say("{}", nt.Chain(name, "=", value)) for name, value in values.items() if form.has(name)]
    valued = put_values(form, values)
    if used:
        reason = say("Put in {}.", listed(used, ", "))
        proof.equals(answer(valued) if ends else valued, EVALUATION, reason)


def answer(form: sp.Expr) -> sp.Expr:
    """Attach to a formula in notation its sympy value, computed without expanding huge powers."""
    return nt.Shown(form, value_of(form)) if isinstance(form, nt.Notation) else form


def decimal(constant: sp.Expr) -> sp.Expr:
    """Return a constant for display: a whole number as it is, and any other as a decimal."""
    value = unevaluated(constant)
    return value if value.is_Integer else nt.Decimal(value)


def no_closed_form(unknown: sp.Symbol, others: Iterable[sp.Symbol]) -> UnsupportedError:
    """Return the error that asks for values of the symbols `others`."""
    names = sorted(symbol.name for symbol in others)
    hint = " Euler's number is written exp(1)." if "e" in names else ""
    return UnsupportedError(
        f"No closed form for {unknown} was found, and a numeric answer needs numbers. "
        f"Give {', '.join(names)} a value.{hint}"
    )
