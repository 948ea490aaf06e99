"""The step that compares a sum's candidates: which they are, which wins, and why the winner changes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import sympy as sp
from flint import arb

from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Prose, Table, listed, say
from symbound.errors import UnsupportedError
from symbound.numerics.algebraic import canonical
from symbound.numerics.balls import ball
from symbound.numerics.chambers import Chamber
from symbound.numerics.quotients import factors_of, fraction
from symbound.numerics.rational_functions import Ring
from symbound.numerics.real_root import RealRoot
from symbound.numerics.real_zeros import has_no_zero
from symbound.suprema.closed_forms.candidates import FAR, Candidate, Leaders, height_of
from symbound.suprema.closed_forms.maximisation import Supremum
from symbound.suprema.closed_forms.parameter_space import KINKED
from symbound.suprema.closed_forms.pieces import (
    moving_constant,
    multiplied_out,
    piecewise,
    written_chamber,
)

_MOST_ROWS, _MOST_CHANGES = 16, 6
_PLACES = {  # with a pattern for the kinds of candidate that lie there
    "at an end of the range": "end",
    "at a corner": "corner",
    "on a kink": "kink|on a kink|stationary on a kink",
    "where its derivative is 0": "stationary$|crest",
    "where its derivative along a side is 0": "stationary on .*side",
    "where its gradient is normal to the sphere": "on the sphere$",
    "where the sphere meets a side": "on the sphere .*side",
    "where the sphere meets a kink": "on the sphere .*kink",
    "in a limit at infinity": "limit",
}


def how_candidates_arise(suprema: Sequence[Supremum], is_least: bool) -> Prose:
    """Say where a sum can be largest or least, naming only the kinds of place that occur."""
    kinds = {kind for supremum in suprema for each in supremum.candidates for kind in each.kind.split(", ")}
    places = [place for place, pattern in _PLACES.items() if any(re.match(pattern, kind) for kind in kinds)]
    *others, last = places or ["at a corner"]
    where = f"{', '.join(others)}{',' * (len(others) > 1)} or {last}" if others else last
    extreme, local = ("least", "minimum") if is_least else ("largest", "maximum")
    words = [remark for remark in suprema[0].remarks if all(remark in each.remarks for each in suprema)]
    words.append(say("The sum takes its {} value {}.", extreme, where))
    if any(kind.startswith(("stationary", "on the sphere")) for kind in kinds):
        words.append(say("Such places are the candidates, unless they cannot be a local {}.", local))
    else:
        words.append(say("Such places are the candidates."))
    return listed(words, " ")


def where_stationary(supremum: Supremum, parameters: Sequence[sp.Symbol]) -> Prose:
    """State the polynomial equation for the critical points of a smooth sum in one parameter."""
    total, (w, *others) = supremum.total, parameters
    if others or total.has(*KINKED) or all(each.kind != "stationary" for each in supremum.candidates):
        return ()
    with suppress(UnsupportedError):
        ring = Ring(slope := total.diff(w))
        factors = [
            factor for factor, _ in factors_of(fraction(ring(slope))[0]) if not has_no_zero(ring, factor)
        ]
        moving = [each for each in ring.generators if each.meaning.has(w)]
        if len(moving) == 1 and moving[0].relation is None and factors:
            u, angle = w if moving[0].meaning == w else AuxiliarySymbol("u"), moving[0].angle
            polynomials = [ring.expression(factor, {moving[0].meaning: u}) for factor in factors]
            meaning = moving[0].meaning
            if angle is not None and (cosines := _in_cosine(sp.Mul(*polynomials), u)) is not None:
                polynomials, meaning = [cosines], sp.cos(angle)
            equation = nt.Chain(nt.product(*polynomials), "=", 0)
            if u == w:
                return say("The derivative is 0 where {}.", equation)
            change = nt.Chain(u, "=", meaning)
            also = () if angle is None else _at_half_turn(slope, w, angle)
            return say("With {}, the derivative is 0 where {}{}.", change, equation, also)
    return ()


def _at_half_turn(slope: sp.Expr, w: sp.Symbol, angle: sp.Expr) -> Prose:
    """Name the angle π if the slope is 0 there, since its half has no tangent and solves no equation."""
    half_turn = (sp.pi - angle.xreplace({w: 0})) / angle.diff(w)
    if half_turn.has(w):
        raise UnsupportedError("The angle is not linear.")
    is_level = sp.expand(slope.xreplace({w: half_turn})) == 0
    return say(", and where {}", nt.Chain(sp.cos(angle), "=", -1)) if is_level else ()


def _in_cosine(polynomial: sp.Expr, u: sp.Symbol) -> sp.Expr | None:
    """Rewrite an even polynomial in the tangent of a half angle as one in the angle's cosine."""
    coefficients = sp.Poly(polynomial, u).all_coeffs()[::-1]
    if any(coefficients[1::2]):
        return None
    even = coefficients[::2]
    rewritten = sp.Add(*(a * (1 - u) ** k * (1 + u) ** (len(even) - 1 - k) for k, a in enumerate(even)))
    primitive = sp.Poly(rewritten, u).primitive()[1]
    return (-primitive if primitive.LC().could_extract_minus_sign() else primitive).as_expr()


def value_of(supremum: Supremum, scale: sp.Expr = sp.S.One) -> sp.Expr:
    """Return the supremum, times a number, as a formula in the constants."""
    cases = [(part, _scaled(height_of(leaders), scale)) for part, leaders in supremum.cases if leaders]
    return piecewise(cases, supremum.chamber)


def _scaled(height: sp.Expr, scale: sp.Expr) -> sp.Expr:
    """Multiply a height. For a least value, a root of p(z) is written as the negative of a root of p(-z)."""
    if scale < 0:
        flipped = {
            root: -canonical(-root) for root in height.atoms(sp.CRootOf) if (height / root).is_Rational
        }
        if isinstance(height, RealRoot):
            rank, *coefficients = height.args
            signs = ((-1) ** k for k in reversed(range(len(coefficients))))
            flipped = {height: -RealRoot(-1 - rank, *(sign * a for sign, a in zip(signs, coefficients)))}
        height = height.xreplace(flipped)
    return multiplied_out(scale * height)


def candidate_table(supremum: Supremum, parameters: Sequence[sp.Symbol], scale: sp.Expr = sp.S.One) -> Table:
    """List the candidates that count for some values of the constants, or the winners if those are many."""
    whole = supremum.chamber
    listing = supremum.candidates if len(supremum.candidates) <= 3 * _MOST_ROWS else supremum.winners
    ranges = {each: whole.where(each.conditions) for each in (*listing, *supremum.winners)}
    rows = {
        (_place(each, parameters), each.height, each.conditions): each
        for each in listing
        if ranges[each] and (each.kind != "inside" or each in supremum.winners)
    }
    is_whole = len(rows) <= _MOST_ROWS and listing is supremum.candidates
    shown = sorted(
        rows.values() if is_whole else supremum.winners, key=lambda each: (len(each.kind), each.kind)
    )
    header = [say("candidate" if is_whole else "winner"), (nt.row(list(parameters)),), say("value")]
    cells = [[each.kind, _place(each, parameters), factored(_scaled(each.height, scale))] for each in shown]
    values = [_scaled(each.height, scale) for each in shown]
    if all(value.is_number for value in values) and not all(v.is_Rational or v.is_infinite for v in values):
        header.append(say("about"))  # so that the reader can compare them
        cells = [[*row, v if v.is_infinite else nt.Decimal(v)] for row, v in zip(cells, values)]
    allowed = [_written_range(ranges[each], whole) for each in shown]
    if any(each != "always" for each in allowed):
        header.append(say("applies"))
        cells = [[*row, cell] for row, cell in zip(cells, allowed)]
    return Table(tuple(header), tuple(map(tuple, cells)))


def _written_range(parts: Sequence[Chamber], whole: Chamber) -> sp.Expr | str:
    if not parts[0].conditions(whole):
        return "always"
    return nt.joined("or", [written_chamber(part, whole) for part in parts])


def _place(candidate: Candidate, parameters: Sequence[sp.Symbol]) -> sp.Expr:
    return nt.row([factored(candidate.limit.get(w, nt.Mark("none"))) for w in parameters])


def who_wins(supremum: Supremum, parameters: Sequence[sp.Symbol], best: str) -> Prose:
    """Say which candidate is `best` for which values of the constants, and why that changes at each break."""
    whole, cases = supremum.chamber, [case for case in supremum.cases if case[1]]

    def named(leaders: Leaders) -> Prose:
        places = [
            nt.Chain(nt.row(list(parameters)), "=" if each.attained else "→", _place(each, parameters))
            for each in leaders
        ]
        return listed([(place,) for place in places], " or ")

    if len(cases) == 1:
        far = any(_place(each, parameters).has(FAR) for each in cases[0][1])
        verb = "at" if cases[0][1][0].attained else "approached along" if far else "approached as"
        return say(
            "The {} is {} {}{}.", best, verb, named(cases[0][1]), say(", as {} grows", FAR) if far else ()
        )
    symbol = moving_constant([part for part, _ in cases], whole)
    if symbol is None or len(cases) > _MOST_CHANGES:
        return say(
            "Which is the {} depends on the constants, since values cross and candidates enter the set.", best
        )
    words = [say("For {} the {} is at {}.", written_chamber(cases[0][0], whole), best, named(cases[0][1]))]
    for (_, old), (part, new) in pairwise(cases):
        position = part.stretches[symbol][0]
        at = {each: arb(value) for each, value in (part.sample() | {symbol: position}).items()}
        if position == 0:
            words.append(say("Where {} changes sign, {} takes over.", symbol, named(new)))
            continue
        if _is_on_edge(new, at):
            why = say("{} becomes a candidate, and takes over", named(new))
        elif _is_on_edge(old, at):
            why = say("that point ceases to be a candidate, and {} takes over", named(new))
        else:
            why = say("its value crosses that at {}, which takes over", named(new))
        words.append(say("At {}, {}.", nt.Chain(symbol, "=", whole.axes[symbol].exact(position)), why))
    return listed(words, " ")


def _is_on_edge(leaders: Leaders, at: dict[sp.Symbol, arb]) -> bool:
    return any(not abs(ball(gap, 128, at)) > 1e-7 for each in leaders for gap in each.conditions)
