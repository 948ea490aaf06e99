"""The step that compares the candidates of one sum: which they are, which wins, and why the winner changes."""

from collections.abc import Sequence
from itertools import pairwise

import sympy as sp
from flint import arb

from symbound.derivation import notation as nt
from symbound.derivation.notation.textbook_form import factored
from symbound.derivation.steps import Lemma, Prose, Table, listed, say
from symbound.numerics.balls import ball
from symbound.numerics.chambers import Chamber
from symbound.suprema.closed_forms.candidates import Candidate, Leaders, height_of
from symbound.suprema.closed_forms.maximisation import Supremum
from symbound.suprema.closed_forms.pieces import (
    moving_constant,
    multiplied_out,
    piecewise,
    written_chamber,
)

CANDIDATES = Lemma(
    "critical-points",
    "Compare the candidates",
    "Kinks and bounds cut the parameter set into faces, on each of which the function is smooth. Its supremum "
    "is its value at a vertex, at a point of a face where its derivatives along the face are 0, or a limit "
    "at infinity or at an open end.",
    ("the function is continuous",),
)
_MOST_ROWS, _MOST_CHANGES = 14, 6


def how_candidates_arise(suprema: Sequence[Supremum], remarks: Sequence[Prose], extreme: str) -> Prose:
    """Say where a sum can be largest or least, naming only the kinds of place that occur."""
    kinds = " ".join(each.kind for supremum in suprema for each in supremum.candidates)
    places = {
        "at an end of the range": "end" in kinds.replace(",", "").split(),
        "at a corner": "corner" in kinds,
        "on a kink": "kink" in kinds,
        "where its derivative is 0": "stationary" in kinds or "crest" in kinds,
        "on the sphere, where its gradient points straight outward": "sphere" in kinds,
        "in a limit at infinity": "limit" in kinds,
    }
    *others, last = [place for place, occurs in places.items() if occurs] or ["at a corner"]
    where = f"{', '.join(others)} or {last}" if others else last
    return listed([*remarks, say("The sum can be {} only {}. These are the candidates.", extreme, where)], " ")


def value_of(supremum: Supremum, scale: sp.Expr = sp.S.One) -> sp.Expr:
    """Return the supremum, times a number, as a formula in the constants."""
    cases = [(part, multiplied_out(scale * height_of(leaders))) for part, leaders in supremum.cases if leaders]
    return piecewise(cases, supremum.chamber)


def candidate_table(supremum: Supremum, parameters: Sequence[sp.Symbol], scale: sp.Expr = sp.S.One) -> Table:
    """List the candidates that count for some values of the constants, or the winners if those are many."""
    whole = supremum.chamber
    listing = supremum.candidates if len(supremum.candidates) <= 3 * _MOST_ROWS else supremum.winners
    ranges = {
        each: [part for part, holds in whole.split(lambda c, each=each: c.holds_all(each.conditions)) if holds]
        for each in listing
    }
    rows = {_place(each, parameters): each for each in (*listing, *supremum.winners) if ranges.get(each)}
    shown = list(rows.values()) if len(rows) <= _MOST_ROWS else supremum.winners
    shown = list(dict.fromkeys([*shown, *(w for w in supremum.winners if w.height not in [s.height for s in shown])]))
    header = [say("candidate" if len(rows) <= _MOST_ROWS else "winner"), (nt.row(list(parameters)),), say("value")]
    cells = [[each.kind, _place(each, parameters), factored(multiplied_out(scale * each.height))] for each in shown]
    allowed = [_written_range(ranges.get(each) or [whole], whole) for each in shown]
    if any(each != "always" for each in allowed):
        header.append(say("allowed"))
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
        places = [nt.Chain(nt.row(list(parameters)), "=" if each.attained else "→", _place(each, parameters)) for each in leaders]
        return listed([(place,) for place in places], " or ")

    if len(cases) == 1:
        return say("The {} is at {}.", best, named(cases[0][1]))
    symbol = moving_constant([part for part, _ in cases], whole)
    if symbol is None or len(cases) > _MOST_CHANGES:
        return say("Which is the {} depends on the constants, since values cross and candidates enter the set.", best)
    words = [say("For {} the {} is at {}.", written_chamber(cases[0][0], whole), best, named(cases[0][1]))]
    for (_, old), (part, new) in pairwise(cases):
        position = part.stretches[symbol][0]
        at = {each: arb(value) for each, value in (part.sample() | {symbol: position}).items()}
        if _is_on_edge(new, at):
            why = say("{} becomes allowed, and takes over", named(new))
        elif _is_on_edge(old, at):
            why = say("that point ceases to be a candidate, and {} takes over", named(new))
        else:
            why = say("its value crosses that at {}, which takes over", named(new))
        words.append(say("At {}, {}.", nt.Chain(symbol, "=", whole.axes[symbol].exact(position)), why))
    return listed(words, " ")


def _is_on_edge(leaders: Leaders, at: dict[sp.Symbol, arb]) -> bool:
    return any(not abs(ball(gap, 128, at)) > 1e-7 for each in leaders for gap in each.conditions)
