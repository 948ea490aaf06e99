"""Hold a quantity between the tightest of its bounds, with ends that stay short enough to read."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.long_numbers import printed_length
from symbound.derivation.steps import Proof, Prose, listed, say
from symbound.language.numbers import from_python
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.numerics.balls import nearest_float
from symbound.suprema.fallback.quantity import ABOVE, BELOW, Bound, Finding, Quantity

Probe = Mapping[sp.Symbol, sp.Expr]

_SHORT = 80  # characters of a bound that is used although a shorter one is known
_WORTH = 0.2  # the share of the enclosure's width that a further bound must save somewhere
_SIZES = tuple(sp.Integer(10) ** k for k in range(-2, 3))


def between_bounds(quantity: Quantity, bounds: Sequence[Bound]) -> Finding | None:
    """Enclose the quantity by its bounds alone. None if they say too little.

    A class may be unbounded without any method that shows it, so its upper end may be infinite.
    """
    for each in bounds:
        if each.side == BELOW and each.value is sp.oo:
            proof = with_steps(quantity, [each])
            proof.equals(sp.oo, EVALUATION, say("So the {} is infinite.", quantity.noun))
            return Finding(proof)
    symbols = sorted({symbol for each in bounds for symbol in each.value.free_symbols}, key=str)
    lows, highs = worth_stating(bounds, list(_usual_values(symbols)))
    if not lows:
        return None
    proof = with_steps(quantity, [*lows, *highs])
    proof.equals(nt.within(*ends_of(lows, highs)), EVALUATION, say("Put the bounds together."))
    if not isinstance(proof.current, nt.Within):
        return Finding(proof)
    return finding(quantity, proof, any(each.is_sampled for each in (*lows, *highs)))


def with_steps(quantity: Quantity, used: Iterable[Bound]) -> Proof:
    """Open a proof, and show these bounds in it."""
    proof = quantity.opening()
    proof.steps += [step for steps in dict.fromkeys(each.steps for each in used) for step in steps]
    return proof


def ends_of(lows: Sequence[Bound], highs: Sequence[Bound]) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """Return (middle, lower, upper). A side without bounds is infinite."""
    lower = sp.Max(*(each.value for each in lows), evaluate=False) if lows else -sp.oo
    upper = sp.Min(*(each.value for each in highs), evaluate=False) if highs else sp.oo
    return (lower + upper) / 2 if lows and highs else lower if lows else upper, lower, upper


def finding(quantity: Quantity, proof: Proof, is_sampled: bool) -> Finding:
    """Add the remarks: how sure the enclosure is, why it is wide, and how to get a narrow one."""
    confidence = 1 - from_python(quantity.effort.delta) if is_sampled else sp.S.One
    remarks = [_advice(quantity)]
    if is_sampled:
        chance = say("This holds with probability at least {} over the drawn signs.", nt.Decimal(confidence))
        remarks.insert(0, chance)
    if quantity.effort.deadline.has_passed:
        remarks.append(say("Time ran out, so a larger timeout may narrow this."))
    return Finding(proof, tuple(remarks), confidence, is_wide=True)


def _advice(quantity: Quantity) -> Prose:
    names = sorted({*quantity.open_constants, *quantity.outside_names})
    if not names:
        return say(
            "No method computes the {} of this class, so these bounds may be far apart.", quantity.noun
        )
    symbols = [(sp.Symbol(name),) for name in names]
    which = symbols[0] if len(names) == 1 else listed([listed(symbols[:-1], ", "), symbols[-1]], " and ")
    return say(
        "No closed form in {} was found, so the two ends may be far apart. For a narrow enclosure, write {} "
        "in place of {}, and ask again.",
        which,
        "a number" if len(names) == 1 else "numbers",
        which,
    )


def worth_stating(bounds: Sequence[Bound], probes: Sequence[Probe]) -> tuple[list[Bound], list[Bound]]:
    """Choose a few lower and upper bounds, by their values at the probes. Any choice is correct."""
    sides = {side: _readable([each for each in bounds if each.side == side]) for side in (BELOW, ABOVE)}
    heights = {
        each: np.array([_height(each, at) for at in probes]) for side in sides.values() for each in side
    }

    def tightest(some: Sequence[Bound]) -> Any:
        return np.min([np.full(len(probes), math.inf), *(heights[each] for each in some)], axis=0)

    with np.errstate(invalid="ignore"):
        width = np.nan_to_num(tightest(sides[BELOW]) + tightest(sides[ABOVE]), posinf=0.0)
        for kept in sides.values():
            best = tightest(kept)
            for each in kept[::-1]:  # the longest goes first
                others = [other for other in kept if other is not each]
                if others and not (tightest(others) - best > _WORTH * np.abs(width)).any():
                    kept.remove(each)
    return sides[BELOW], sides[ABOVE]


def _readable(bounds: Sequence[Bound]) -> list[Bound]:
    """The finite bounds, shortest first. Long ones are left out, unless there is no other."""
    finite = [each for each in bounds if not each.value.has(sp.oo, -sp.oo, sp.nan, sp.zoo)]
    lengths = {each: 0 if each.value.is_Rational else printed_length(each.value) for each in finite}
    ordered = sorted(lengths, key=lambda each: (lengths[each], each.side * _rank(each)))
    return [each for each in ordered if lengths[each] <= _SHORT] or ordered[:1]


def _rank(bound: Bound) -> sp.Expr:
    return bound.value if bound.value.is_Rational else sp.S.Zero


def _height(bound: Bound, at: Probe) -> float:
    """The bound's value, with the sign that makes a smaller one tighter."""
    value = nearest_float(bound.value.xreplace(at))
    return math.inf if value is None else bound.side * value


def _usual_values(symbols: Sequence[sp.Symbol]) -> Iterator[Probe]:
    """Values of several sizes, with the symbols all different."""
    for size in _SIZES if symbols else _SIZES[:1]:
        yield {s: (-size if s.is_nonpositive else size) * (k + 2) / 2 for k, s in enumerate(symbols)}
