"""Solve an inequality with a side that goes by cases, as a complexity does in its bound B.

Cases arrive as factors such as indicator(B <= 1).
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import sympy as sp

from symbound.bounds.inequality import SIGNS, Inequality, SignOracle
from symbound.bounds.notation_values import value_of
from symbound.bounds.real_threshold import Threshold, conclusion, range_within, solve_for_real, zeros_between
from symbound.derivation import notation as nt
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, say
from symbound.errors import InputError, UndecidedError, UnsupportedError, argument
from symbound.language.syntax import Node
from symbound.language.to_sympy import Reader
from symbound.lemmas.inequality_lemmas import THRESHOLD
from symbound.model.recognition.constraints import affine, comparisons_in
from symbound.model.sign_chart import sign_chart
from symbound.numerics.facts import Facts

Stretch = tuple[sp.Expr, sp.Expr]  # open, or a single point if its ends are equal


def case_names(node: Node) -> set[str]:
    """The names on which it depends which case applies."""
    return {name for part in node.walk() if part.operation == "indicator" for name in part.names()} - {"pi"}


def in_case(node: Node, values: Mapping[str, sp.Expr]) -> Node:
    """Return the formula with only the cases that apply at these values."""

    def literal(like: Node, text: str) -> Node:
        return Node("number", like.place, text=text)

    def decided(part: Node) -> Node:
        if part.operation == "indicator" and len(part.children) == 1:
            if (holds := Facts().holds(Reader(values).condition(part.children[0]))) is None:
                names = ", ".join(sorted(case_names(part) - {k for k, v in values.items() if v.is_number}))
                raise InputError(
                    f"Which case applies depends on {names or 'a tie'}. Give a number in ",
                    argument("values"),
                    ", or solve for that constant.",
                )
            return literal(part, str(int(holds)))
        if part.kind not in ("add", "multiply"):
            return part
        neutral = "0" if part.kind == "add" else "1"
        kept = [each for each in part.children if (each.kind, each.text) != ("number", neutral)]
        if not kept or any((each.kind, each.text) == ("number", "0") for each in kept):
            return literal(part, "0" if kept else neutral)
        is_alone = len(kept) == 1 and kept[0].kind != "invert"
        return (
            kept[0] if is_alone else part if kept[0].kind == "invert" else replace(part, children=tuple(kept))
        )

    return node.rewritten(decided) if node.has("indicator") else node


def solve_by_cases(
    node: Node,
    values: Mapping[str, sp.Expr],
    read: Callable[[Node], Inequality],
    signs: SignOracle,
    within: Sequence[Inequality],
) -> Threshold:
    """Find the one case in which the inequality starts or stops holding, and solve that case."""
    unknown = signs.unknown
    if node.text == "=":
        raise InputError("An equation by cases may hold on a whole stretch. Write it with <= or >=.")
    stretches = _stretches(_breaks(node, values, unknown), [k.put(signs.values) for k in within], unknown)
    low, high = stretches[0][0], stretches[-1][1]
    arms = {
        (a, b): read(in_case(node, {**values, unknown.name: a + 1 if b is sp.oo else (a + b) / 2}))
        for a, b in stretches
    }
    fates = [(k, fate) for k in stretches for fate in _fates(arms[k].put(signs.values), unknown, k)]
    changes = [(before, after) for before, after in pairwise(fates) if before[1] != after[1]]
    if not changes:
        fate = "holds" if fates[0][1] else "fails"
        raise InputError(f"There is no threshold: it {fate} for every {unknown} between {low} and {high}.")
    if len(changes) > 1:
        raise UnsupportedError(
            f"There is no single threshold: the inequality starts or stops holding {len(changes)} times. "
            "Narrow its range to the one that you mean, as in ",
            argument("constants", f'"{unknown} < 1"'),
            ".",
        )
    (((left, holds_below), (right, _)),) = changes
    below, above = ("holds", "fails") if holds_below else ("fails", "holds")
    if left == right:
        ends = [Inequality(unknown, mark, end) for mark, end in zip("><", left) if end not in (0, sp.oo)]
        found = solve_for_real(arms[left], signs, ends)
        reason = say("Only the case {} matters. ", nt.joined("and", [end.form for end in ends])) * bool(ends)
        for fate, side, is_any in ((below, "below", left[0] != low), (above, "above", left[1] != high)):
            reason += say("The inequality {} in all the cases {} it. ", fate, side) * is_any
        steps = [replace(found.steps[0], reason=reason + found.steps[0].reason), *found.steps[1:]]
        mark = found.mark
    else:
        is_included = (left[0] == left[1]) == holds_below
        mark = (("≥", "≤") if is_included else (">", "<"))[holds_below]
        proof, where = Proof(st.Star(unknown)), say("below the break {}", nt.Chain(unknown, "=", left[1]))
        reason = say("The inequality {} in all the cases {}, and {} in all above it.", below, where, above)
        proof.equals(left[1], THRESHOLD, reason)
        steps = proof.steps
    opening = say("As long as {}, ", nt.joined("and", [k.form for k in within])) if within else ()
    return Threshold(steps, mark, conclusion(unknown, mark, opening))


def _breaks(node: Node, values: Mapping[str, sp.Expr], unknown: sp.Symbol) -> list[sp.Expr]:
    """The values of the unknown at which another case may take over, in rising order."""
    reader, found = Reader({**values, unknown.name: unknown}), set()
    for test in (k for part in node.walk() if part.operation == "indicator" for k in part.children):
        for comparison in (each for each in comparisons_in(reader.condition(test)) if each.has(unknown)):
            line = affine(comparison.lhs - comparison.rhs, {unknown})
            if line is None or comparison.free_symbols != {unknown}:
                raise test.place.error(
                    f"A case must compare {unknown} with a number. Give the others values."
                )
            slopes, start = line
            found |= {-start / slope for slope in slopes.values()}
    return sorted(found, key=lambda each: each.evalf(50))


def _stretches(breaks: list[sp.Expr], limits: list[Inequality], unknown: sp.Symbol) -> list[Stretch]:
    """Cut the unknown's range at the breaks. An end that belongs to the range is a stretch of its own."""
    _require_numbers(limits, unknown)
    low, high = range_within(Inequality(unknown, ">"), unknown, limits)

    def belongs(end: sp.Expr) -> bool:
        return end not in (0, sp.oo) and all(limit.put({unknown: end}).is_true() for limit in limits)

    inner = (each for k in breaks if low < k < high for each in (k, k))
    return list(pairwise([low, *filter(belongs, [low]), *inner, *filter(belongs, [high]), high]))


def _require_numbers(inequalities: list[Inequality], unknown: sp.Symbol) -> None:
    if others := {symbol for each in inequalities for symbol in each.form.free_symbols} - {unknown}:
        names = ", ".join(sorted(map(str, others)))
        raise InputError(
            f"The case that matters depends on {names}. Give numbers in ", argument("values"), "."
        )


def _fates(inequality: Inequality, unknown: sp.Symbol, stretch: Stretch) -> Iterator[bool]:
    """Yield, from left to right, whether the inequality holds on the parts of a stretch."""
    low, high = stretch
    _require_numbers([inequality], unknown)
    if low == high or not inequality.form.has(unknown):
        if not (there := inequality.put({unknown: low})).is_defined():
            raise UndecidedError(f"The inequality is undefined at {unknown} = {low}. Narrow its range.")
        yield there.is_true()
        return
    wanted = SIGNS[inequality.mark.replace("≤", "≥").replace("<", ">")]
    for k, sign in enumerate(_signs(inequality, unknown, low, high)):
        yield from [0 in wanted] * bool(k)
        yield sign in wanted


def _signs(inequality: Inequality, unknown: sp.Symbol, low: sp.Expr, high: sp.Expr) -> list[int]:
    """The signs of the margin between its zeros."""
    margin, signs = value_of(inequality.margin), SignOracle(unknown, Facts((low < unknown, unknown < high)))
    with suppress(UnsupportedError):
        # Exactly, since a zero often falls on a break. But sqrt(B - 1)^2 only simplifies to a polynomial.
        if margin.is_polynomial(unknown) and all(map(signs.proves, inequality.domain({}))):
            return [run.sign for run in sign_chart(sp.expand(margin), unknown, low, high, Facts(), True)]
    zeros, first = zeros_between(inequality, unknown, low, high)
    return [first * (-1) ** k for k in range(len(zeros) + 1)]
