"""Recognise classifiers that compare one feature with parameters, such as thresholds and intervals.

Their labelings are known on any number of points.
"""

from dataclasses import dataclass

import sympy as sp

from symbound.errors import EmptySetError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import compare
from symbound.model.classifier import Branch
from symbound.model.exact_ranges import image
from symbound.model.recognition.constraints import Relation, affine, comparisons_in
from symbound.model.recognition.single_parameter import span_within
from symbound.model.sets.interval import Interval
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts
from symbound.shattering.comparisons import is_linear_bound, is_order
from symbound.shattering.solver_labelings import can_hold

_PLACE = sp.Dummy("place", real=True)


@dataclass(frozen=True)
class LineFamily:
    """The class compares one feature with parameters, so only the order of the points matters.

    Read along the feature, it gives exactly the labelings that begin with the negative label and change at
    most changes[0] times, or begin with the positive one and change at most changes[1] times. That holds for
    points with distinct features inside `room`; other points have no more labelings.
    """

    feature: sp.Expr
    changes: tuple[int, int]
    room: Interval

    @property
    def vc_dimension(self) -> int:
        return min(self.changes) + 1

    @property
    def is_unrestricted(self) -> bool:
        return len(self.room.rays) == 2


@dataclass(frozen=True)
class _Shape:
    """A branch as comparisons of `_PLACE` with each parameter."""

    features: set[sp.Expr]  # what `_PLACE` stands for
    branch: Branch
    spans: list[Interval]  # where each cut may lie


def line_family(branches: list[Branch], facts: Facts, deadline: Deadline) -> LineFamily | None:
    """Recognise the union of these branches as a `LineFamily`, or return None."""
    try:
        shapes = [shape for branch in branches if (shape := _shape(branch, facts))]
        features = {feature for shape in shapes for feature in shape.features}
        if len(shapes) < len(branches) or len(features) > 1 or not branches:
            return None
        room = _common_interior([span for shape in shapes for span in shape.spans], facts)
        if room is None:
            return None
        from_negative, from_positive = (
            max(_most_changes(shape.branch, start, deadline) for shape in shapes) for start in (0, 1)
        )
    except (EmptySetError, UnsupportedError):
        return None
    if max(from_negative, from_positive) < 0:
        return None
    return LineFamily(features.pop() if features else sp.S.Zero, (from_negative, from_positive), room)


def _common_interior(spans: list[Interval], facts: Facts) -> Interval | None:
    lows = [span.low for span in spans if not span.low.is_infinite]
    highs = [span.high for span in spans if not span.high.is_infinite]
    low = facts.maximum(lows) if lows else -sp.oo
    high = -facts.maximum([-end for end in highs]) if highs else sp.oo
    return None if lows and highs and not facts.positive(high - low) else Interval((sp.Dummy(),), low, high)


def _shape(branch: Branch, facts: Facts) -> _Shape | None:
    """Rewrite a branch as comparisons of a feature with each parameter, or return None."""
    parameters = set(branch.parameters)
    if not branch.condition.has(sp.Indexed):
        # The solver would choose the constants too, as if they were parameters.
        has_constants = sp.Tuple(branch.condition, *branch.constraints).free_symbols - parameters
        return None if has_constants else _Shape(set(), branch, [])
    features, plain = set(), {}
    cuts: dict[sp.Symbol, sp.Expr] = {}
    for comparison in comparisons_in(branch.condition):
        relation = Relation.of(comparison)
        form = affine(relation.excess, parameters)
        if form is None or len(form[0]) != 1:
            return None
        ((t, slope),) = form[0].items()
        level, moving = form[1].as_independent(sp.Indexed, as_Add=True)
        scale, feature = moving.primitive()
        scale, feature = (-scale, -feature) if feature.could_extract_minus_sign() else (scale, feature)
        if not slope.is_Rational or moving == 0:
            return None
        cut = -(slope * t + level) / scale
        if cuts.setdefault(t, cut) != cut:
            return None
        features.add(feature)
        plain[comparison] = compare(scale * (_PLACE - t), relation.operator, sp.S.Zero)
    orders = [c for c in branch.constraints if len(c.free_symbols & parameters) > 1]
    bounds = [c for c in branch.constraints if c not in orders]
    if not all(is_order(c, parameters) and all(cuts.get(t) == t for t in c.free_symbols) for c in orders):
        return None
    if not all(is_linear_bound(c, parameters) for c in bounds):
        return None
    box = {t: span_within(t, [c for c in bounds if c.has(t)], facts) for t in branch.parameters}
    spans = [image(cut, box, facts).range for cut in cuts.values()]
    return _Shape(features, Branch(branch.condition.xreplace(plain), tuple(cuts), tuple(orders), {}), spans)


def _most_changes(branch: Branch, start: int, deadline: Deadline) -> int:
    """The most changes of label along the line from `start`; -1 if no point can have that label."""
    # Each comparison changes its outcome once along the line, or twice if it is an equation.
    most = sum(1 + (c.rel_op in ("==", "!=")) for c in comparisons_in(branch.condition))
    left_of_all = {_PLACE: sp.S.Zero, **dict.fromkeys(branch.parameters, sp.S.One)}
    if branch.condition.has(_PLACE) and bool(substitute(branch.condition, left_of_all)) != bool(start):
        most -= 1  # one change lies before the first point
    at_places = []
    for k in range(most + 1):
        if deadline.has_passed:
            raise UnsupportedError("Time ran out while counting the changes of label.")
        at_places.append(substitute(branch.condition, {_PLACE: sp.Integer(k)}))
    for changes in range(most, -1, -1):
        labels = at_places[: changes + 1]
        alternating = [label if (k + start) % 2 else sp.Not(label) for k, label in enumerate(labels)]
        # With no parameter on a point, each point could be a whole run of points.
        apart = [sp.Ne(t, k, evaluate=False) for t in branch.parameters for k in range(changes + 1)]
        if can_hold([*alternating, *branch.constraints, *apart], deadline):
            return changes
        if can_hold([*alternating, *branch.constraints], deadline) is not False:
            raise UnsupportedError("The class singles out points, so changes of label do not describe it.")
    return -1
