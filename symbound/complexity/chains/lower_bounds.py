"""Lower bounds on a complexity that cannot be computed, to show how loose an upper bound may be."""

from dataclasses import dataclass
from itertools import combinations

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Prose, say
from symbound.language.numbers import substitute
from symbound.model.abstract_classes import ReluNetwork
from symbound.model.class_tree import FunctionClass
from symbound.model.domain import Domain, domain_of, square_of
from symbound.numerics.rounding import short_decimal
from symbound.numerics.tightest import typical
from symbound.suprema.fallback.few_members import few_members

# Leaving points out only shortens a distance, so these keep the formula short and the bound true.
_POINTS, _POINTS_IN_SYMBOLS = 100, 8


@dataclass(frozen=True)
class LowerBound:
    """A lower bound on the empirical complexity, with words for how it was proved."""

    value: sp.Expr
    source: str
    reason: Prose
    part: sp.Expr  # of the class, whose complexity is at least the value


def lower_bound_of(hypotheses: FunctionClass, domain: Domain) -> LowerBound | None:
    """Return a lower bound on the complexity from a few functions of the class, if one is found."""
    domain = domain_of(domain.setting.twin())
    if isinstance(hypotheses, ReluNetwork):
        return _by_one_unit(hypotheses, domain)
    setting, members = domain.setting, few_members(hypotheses, domain)
    shown = _POINTS_IN_SYMBOLS if setting.symbols else _POINTS
    inputs = list(sp.Tuple(*members).atoms(sp.Indexed))
    points = setting.points(inputs)[:shown]
    rows = [[substitute(member, point) for point in points] for member in members]
    squares = {
        sp.Add(*((a - b) ** 2 for a, b in zip(rows[j], rows[k]))): (members[j], members[k])
        for j, k in combinations(range(len(rows)), 2)
    }
    if (best := max(squares, key=typical, default=0)) == 0:
        return None
    # Two functions have complexity E|Σ σ_i (f - g)(x_i)|/(2n), and that mean is at least ||f - g||/sqrt(2).
    value = sp.sqrt(best / 8) / setting.size
    return LowerBound(
        short_decimal(value, -1) if value.is_number else value,
        "two of the functions and Khintchine's inequality",
        say(
            "Keep only the two functions that predict {} and {}. By Khintchine's inequality, their "
            "complexity is at least the Euclidean distance between their predictions{}, divided by {}.",
            *squares[best],
            say(" at the first {} points", shown) if setting.size > shown else (),
            nt.Product(nt.Root(8), sp.Symbol("n")),
        ),
        nt.Braces(*squares[best]),
    )


def _by_one_unit(network: ReluNetwork, domain: Domain) -> LowerBound:
    """Bound a ReLU network's complexity from below by that of a single unit.

    As t = relu(t) - relu(-t), one unit has at least half the complexity of a linear class, which Kahane's
    inequality bounds from below.
    """
    setting = domain.setting
    squares = -domain.total(-square_of(domain.point))  # a total is rounded up, so this is rounded down
    size = sp.Mul(*map(setting.constant, network._norms)) / (2 if len(network._norms) > 1 else 1)
    reason = say(
        "Keep only the networks with one unit in each layer. Since a number is the difference of the ReLUs "
        "of itself and its negative, they have at least half the complexity of a linear class, which "
        "Kahane's inequality bounds from below."
    )
    score = nt.Inner(u := AuxiliarySymbol("u"), INPUT[POINT])
    unit = (
        nt.product(2 * size, nt.Call(nt.Mark("relu"), score))
        if len(network._norms) > 1
        else nt.product(size, score)
    )
    part = nt.Braces(nt.Chain(unit, ":", nt.Chain(nt.Norm(u, 2), "≤", 1)))
    return LowerBound(
        size * sp.sqrt(squares / 2) / setting.size, "a single unit and Kahane's inequality", reason, part
    )
