"""Lower bounds on a complexity that cannot be computed, to show how loose an upper bound may be."""

from dataclasses import dataclass
from itertools import combinations

import sympy as sp

from symbound.derivation.indices import OTHER_POINT, POINT
from symbound.language.numbers import substitute
from symbound.model.abstract_classes import ReluNetwork
from symbound.model.class_tree import FunctionClass, Pointwise, ZeroOneLoss
from symbound.model.domain import Domain, domain_of, square_of
from symbound.model.function_classes import HypothesisClass, KernelClass
from symbound.model.members import member_of
from symbound.model.subformulas import Subformulas
from symbound.numerics.rounding import short_decimal
from symbound.numerics.tightest import typical
from symbound.suprema.kernel_supremum import check_kernel, kernel_radius

# Leaving points out only shortens a distance, so these keep the formula short and the bound true.
_POINTS, _POINTS_IN_SYMBOLS = 100, 8
_MEMBERS = 6


@dataclass(frozen=True)
class LowerBound:
    """A lower bound on the empirical complexity, with words for how it was proved."""

    value: sp.Expr
    source: str


def lower_bound_of(hypotheses: FunctionClass, domain: Domain) -> LowerBound | None:
    """Return a lower bound on the complexity from a few functions of the class, if one is found."""
    domain = domain_of(domain.setting.twin())
    if isinstance(hypotheses, ReluNetwork):
        return _by_one_unit(hypotheses, domain)
    setting, members = domain.setting, _members(hypotheses, domain)
    shown = _POINTS_IN_SYMBOLS if setting.symbols else _POINTS
    inputs = list(sp.Tuple(*members).atoms(sp.Indexed))
    points = setting.points(inputs)[:shown]
    rows = [[substitute(member, point) for point in points] for member in members]
    squares = [sp.Add(*((a - b) ** 2 for a, b in zip(f, g))) for f, g in combinations(rows, 2)]
    if (best := max(squares, key=typical, default=0)) == 0:
        return None
    # Two functions have complexity E|Σ σ_i (f - g)(x_i)|/(2n), and that mean is at least ||f - g||/sqrt(2).
    value = sp.sqrt(best / 8) / setting.size
    return LowerBound(
        short_decimal(value, -1) if value.is_number else value,
        "two of the functions and Khintchine's inequality",
    )


def _by_one_unit(network: ReluNetwork, domain: Domain) -> LowerBound:
    """Bound a ReLU network's complexity from below by that of a single unit.

    As t = relu(t) - relu(-t), one unit has at least half the complexity of a linear class, which Kahane's
    inequality bounds from below.
    """
    setting = domain.setting
    squares = -domain.total(-square_of(domain.point))  # a total is rounded up, so this is rounded down
    size = sp.Mul(*map(setting.constant, network._norms)) / (2 if len(network._norms) > 1 else 1)
    return LowerBound(size * sp.sqrt(squares / 2) / setting.size, "a single unit and Kahane's inequality")


def _members(hypotheses: FunctionClass, domain: Domain) -> list[sp.Expr]:
    """A few functions of the class, as formulas in the point."""
    setting = domain.setting
    if isinstance(hypotheses, HypothesisClass) and not hypotheses._declaration.outputs:
        return _at_ends(Subformulas.of(hypotheses._declaration, domain))
    if isinstance(hypotheses, KernelClass):
        entry, _ = check_kernel(hypotheses, setting)
        others = (v for v in entry.atoms(sp.Indexed) if v.has(OTHER_POINT))
        section = substitute(entry, {v: setting.values(v.xreplace({OTHER_POINT: POINT}))[0] for v in others})
        square = setting.values(section)[0]
        unit = section / sp.sqrt(square) if setting.facts.positive(square) else sp.S.Zero
        return [side * kernel_radius(hypotheses, setting) * unit for side in (1, -1)]
    if isinstance(hypotheses, ReluNetwork):
        size, first = sp.Mul(*map(setting.constant, hypotheses._norms)), domain.point.items[0]
        units = [first] if len(hypotheses._norms) == 1 else [sp.Max(0, first), sp.Max(0, -first)]
        return [side * size * unit for unit in units for side in (1, -1)]
    if isinstance(hypotheses, ZeroOneLoss):
        return []
    inner = [_members(part, domain) for part in hypotheses._parts]
    if isinstance(hypotheses, Pointwise):
        return [member_of(hypotheses, functions, setting)[0] for functions in zip(*inner)]
    return [member for members in inner for member in members][:_MEMBERS]


def _at_ends(generic: Subformulas) -> list[sp.Expr]:
    """Return a few functions of the class whose parameters are at the ends of their ranges.

    Either all parameters are at the same end, or at most one is at an end and the others are in the middle.
    """
    spans = generic.extent.spans
    if generic.declaration.is_condition or not all(span.is_bounded for span in spans.values()):
        return []
    middle = {symbol: span.middle for symbol, span in spans.items()}
    ends = [{symbol: getattr(span, end) for symbol, span in spans.items()} for end in ("high", "low")]
    points = [*ends, *(middle | {s: end[s]} for s in list(spans)[:_MEMBERS] for end in ends), middle]
    members = (substitute(generic.instance.formula, point) for point in points if generic.allows(point))
    return list(dict.fromkeys(members))[:_MEMBERS]
