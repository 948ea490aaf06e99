"""Solve an inequality for a positive real number: the threshold at which it starts or stops holding."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.bounds.inequality import REVERSED, Inequality, SignOracle
from symbound.bounds.isolation import Move, isolate
from symbound.bounds.notation_algebra import minus
from symbound.bounds.notation_values import put_values, sign_of, small_value, unevaluated, value_of
from symbound.bounds.solution_steps import add_moves, answer, no_closed_form, put_in_values, refusal, worded
from symbound.derivation import notation as nt
from symbound.derivation.decimals import decimal_text
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.textbook_form import enclosure
from symbound.derivation.steps import Proof, Prose, Step, listed, say
from symbound.errors import InputError, UnsupportedError, argument
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.inequality_lemmas import ONE_CROSSING, READ_OFF, THRESHOLD
from symbound.numerics.crossings import crossings, eventual_sign
from symbound.numerics.facts import Facts

_WHICH = {"≥": "min", ">": "inf", "≤": "max", "<": "sup", "=": "min"}
_SOUGHT = {
    "≥": "We look for the least {} for which the inequality holds.",
    ">": "We look for the value of {} above which the inequality holds.",
    "≤": "We look for the largest {} for which the inequality holds.",
    "<": "We look for the value of {} below which the inequality holds.",
    "=": "We look for the least positive solution {}, which will turn out to be the only one.",
}


@dataclass(frozen=True)
class Threshold:
    """The steps that find a threshold, and a remark on where the inequality holds."""

    steps: list[Step]
    mark: str  # the inequality holds where the unknown stands in this relation to the threshold
    remark: Prose


def solve_for_real(inequality: Inequality, signs: SignOracle, within: Sequence[Inequality] = ()) -> Threshold:
    """Find the threshold: by algebra if possible, and else as an enclosure.

    `within` holds inequalities that narrow the range of the unknown.
    """
    unknown, values = signs.unknown, signs.values
    within = [limit for limit in within if not signs.proves(_against_zero(limit))]
    limits = list(map(_against_zero, within))
    for limit in limits:
        signs.grant(limit)
    signs.admit(inequality)
    moves = isolate(inequality, signs)
    if moves is not None and (found := _closed_form(inequality, moves, within, signs)):
        return found
    valued = inequality.put(values)
    limits = [limit.put(values) for limit in limits]
    if others := sp.Tuple(*(part.margin for part in (valued, *limits))).free_symbols - {unknown}:
        raise no_closed_form(unknown, others)
    return _enclosed(valued, unknown, limits)


def _against_zero(condition: Inequality) -> Inequality:
    condition = condition.swapped() if condition.mark in "≤<" else condition
    return Inequality(minus(condition.left, condition.right), condition.mark)


def _closed_form(
    inequality: Inequality, moves: list[Move], within: Sequence[Inequality], signs: SignOracle
) -> Threshold | None:
    unknown, solved = signs.unknown, moves[-1].result if moves else inequality
    # The threshold must itself be positive, and lie inside the set where both sides are defined.
    needs = [Inequality(solved.right, ">")]
    needs += [
        Inequality(
            put_values(limit.left, {unknown: solved.right}), {"≥": ">", "≤": "<"}.get(limit.mark, limit.mark)
        )
        for limit in (*signs.restrictions, *map(_against_zero, within))
    ]
    if not signs.allows(needs[0]):
        verdict, outcome = "true" if solved.mark in "≥>" else "false", solved.put(signs.values).form
        complaint = f"this comes to {outcome}, which is {verdict} for every positive {unknown}."
        raise refusal(f"There is no threshold: {complaint}", "Check the constants.", moves)
    unproved = [signs.essence(need) for need in needs if not signs.proves(need)]
    if not all(signs.allows(need) and need.put(signs.values).left.free_symbols for need in unproved):
        return None
    proof, which = Proof(st.Star(unknown)), _WHICH[solved.mark]
    reason = say(_SOUGHT[solved.mark], unknown)
    if moves:
        reason += say(" Each step keeps the same solutions.")
    among = nt.joined("and", [nt.Chain(unknown, ">", 0), *(limit.form for limit in within)])
    add_moves(proof, which, among, inequality, THRESHOLD, reason, signs.assumed, moves)
    is_last = not solved.right.has(*signs.values)
    proof.equals(
        answer(solved.right) if is_last else solved.right,
        READ_OFF,
        say("Now {} stands alone.", unknown),
        assumed=worded(map(signs.assume, unproved)),
    )
    put_in_values(proof, solved.right, signs.values, ends=True)
    valued = put_values(solved.right, signs.values)
    value = small_value(valued)
    if value is not None and value.is_number and 2 * printed_length(value) < printed_length(valued):
        proof.equals(value, EVALUATION, say("Work that out."))
    conditions = worded([*within, *signs.restrictions])
    opening = say("As long as {}, ", listed(conditions, " and ")) if conditions else ()
    return Threshold(proof.steps, solved.mark, conclusion(unknown, solved.mark, opening))


def conclusion(unknown: sp.Symbol, mark: str, opening: Prose) -> Prose:
    start = say("{}the", opening) if opening else say("The")
    if mark == "=":
        return say("{} equation has no other positive solution.", start)
    return say("{} inequality holds exactly when {}.", start, nt.Chain(unknown, mark, st.Star(unknown)))


def _enclosed(inequality: Inequality, unknown: sp.Symbol, limits: list[Inequality]) -> Threshold:
    """Prove by interval arithmetic that the two sides cross exactly once, and enclose the crossing."""
    low, high = range_within(inequality, unknown, limits)
    zeros, first_sign = zeros_between(inequality, unknown, low, high)
    if not zeros:
        fate = "it holds" if first_sign == 1 else "it fails"
        fate = "the two sides differ" if inequality.mark == "=" else fate
        raise InputError(f"There is no threshold: {fate} for every {unknown} between {low} and {high}.")
    if len(zeros) > 1:
        places = ", ".join(str(decimal_text(zero[0], 5)) for zero in zeros[:4])
        raise UnsupportedError(
            f"There is no single threshold: the sides cross {len(zeros)} times, near {unknown} = {places}. "
            "Narrow its range to the one that you mean, as in ",
            argument("constants", f'"{unknown} < 1"'),
            ".",
        )
    mark = inequality.mark
    if mark != "=":
        mark = "<" if mark in "<>" else "≤"
        mark = mark if first_sign == 1 else REVERSED[mark]
    among = nt.Chain(unknown, ">", low) if high is sp.oo else nt.Chain(low, "<", unknown, "<", high)
    proof, (below, above) = Proof(st.Star(unknown)), zeros[0]
    add_moves(proof, _WHICH[mark], among, inequality, THRESHOLD, say(_SOUGHT[mark], unknown))
    reason = say(
        "The steps of algebra do not isolate {}. Interval arithmetic shows that the two sides are never "
        "equal, except on stretches where their difference is strictly monotone. The difference changes "
        "sign on just one of these, so the sides cross exactly once. Bisection narrows down where.",
        unknown,
    )
    proof.equals(enclosure((below + above) / 2, below, above), ONE_CROSSING, reason)
    opening = () if low == 0 and high is sp.oo else say("For {}, ", among)
    return Threshold(proof.steps, mark, conclusion(unknown, mark, opening))


def zeros_between(
    inequality: Inequality, unknown: sp.Symbol, low: sp.Expr, high: sp.Expr
) -> tuple[list[tuple[sp.Expr, ...]], int]:
    """Enclose each crossing of the two sides on an open stretch. Return also the margin's first sign."""
    first, first_sign = _near_end(inequality, unknown, low, 1)
    last, _ = _near_end(inequality, unknown, high, -1)
    # Where the stretches at the two ends overlap, the sign is the same throughout.
    zeros = [] if sign_of(last - first) == -1 else crossings(inequality.margin, unknown, first, last)
    return zeros, first_sign


def range_within(
    inequality: Inequality, unknown: sp.Symbol, limits: list[Inequality]
) -> tuple[sp.Expr, sp.Expr]:
    """Return the ends of the unknown's range, as set by the limits and by the domain of the two sides.

    That the sides are defined between those ends is proved later.
    """
    signs, low, high = SignOracle(unknown, Facts()), sp.S.Zero, sp.oo
    signs.admit(inequality)
    for condition in (*limits, *signs.restrictions):
        moves = isolate(condition, SignOracle(unknown, Facts()))
        if moves is None:
            continue
        solved = moves[-1].result if moves else condition
        end = value_of(solved.right)
        if solved.mark in "≥>" and sign_of(end - low) == 1:
            low = end
        elif solved.mark in "≤<" and (high is sp.oo or sign_of(high - end) == 1):
            high = end
    if high is not sp.oo and sign_of(high - low) != 1:
        raise UnsupportedError(f"The inequality is defined for too few values of {unknown}. Check its range.")
    return low, high


def _near_end(inequality: Inequality, unknown: sp.Symbol, end: sp.Expr, inward: int) -> tuple[sp.Expr, int]:
    """Return a point such that the margin keeps one sign between it and `end`, and that sign."""
    t = sp.Dummy(positive=True)
    approach = t if end is sp.oo else end + inward / t
    margin = unevaluated(put_values(inequality.margin, {unknown: approach}))
    # Evaluating cancels 1 - (1 - 1/t), which intervals cannot.
    for form in (margin, small_value(margin)):
        tail = None if form is None else eventual_sign(form, t)
        if tail is not None and tail.is_strict:
            return approach.subs(t, tail.start), tail.sign
    raise UnsupportedError(
        f"It could not be shown on which side the inequality lies as {unknown} tends to {end}, so no single "
        "threshold is proved. If a side oscillates or its terms cancel, bound it by a simpler formula."
    )
