"""The vertices that the kinks of a piecewise linear formula cut out of a polytope.

They serve all sign vectors at once, so the class is a finite one on any number of points.
"""

import math
from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.model.sets.parameter_set import Shape
from symbound.model.setting import Setting
from symbound.numerics.chambers import Chamber
from symbound.numerics.effort import Effort
from symbound.numerics.nesting import depth
from symbound.suprema.closed_forms.arrangement import Arrangement, kinks_in
from symbound.suprema.closed_forms.candidates import Budget, Point
from symbound.suprema.closed_forms.feasible_set import FeasibleSet
from symbound.suprema.closed_forms.maximisation import chamber_of
from symbound.suprema.closed_forms.parameter_space import ParameterSpace, piecewise_degree


def is_within_reach(formula: sp.Expr, sets: Sequence[Shape], points: int) -> bool:
    """Whether a formula on this many points has few enough parameters, layers and kinks for candidates."""
    parameters = [symbol for each in sets for symbol in each.symbols]
    if len(parameters) > limits.CANDIDATE_PARAMETERS:
        return False
    if piecewise_degree(formula, parameters) > 2 and depth(formula, sp.Function) > limits.SMOOTH_LAYERS:
        return False
    planes = points * sum(max(1, len(kink.args) - 1) for kink in kinks_in(formula, parameters))
    return math.comb(planes + len(parameters), min(len(parameters), planes)) * points <= limits.KINK_CELLS


def kink_vertices(
    formula: sp.Expr, sets: Sequence[Shape], setting: Setting, effort: Effort
) -> list[Point] | None:
    """List the vertices, or return None unless they are the same ones for all values of the constants."""
    parameters = [symbol for each in sets for symbol in each.symbols]
    if piecewise_degree(formula, parameters) > 1:
        return None
    feasible, whole = FeasibleSet.of(sets, setting.facts), chamber_of(setting)
    if feasible.quadric or feasible.is_open:
        return None
    kinks = kinks_in(sp.Tuple(*setting.values(formula)), parameters)

    def vertices(chamber: Chamber) -> list[Point] | None:
        if chamber is not whole:
            return None
        space = ParameterSpace(parameters, list(chamber.stretches), chamber)
        arrangement = Arrangement(
            space, feasible, kinks, chamber, Budget(limits.CANDIDATE_STEPS, effort.deadline)
        )
        if not feasible.is_bounded and any(arrangement.recession(cell).rays for cell in arrangement.cells):
            return None
        corners = (face for _, faces in arrangement.faces for face in faces if not face.flat.basis)
        admitted = ((face, face.vertex_admission) for face in corners)
        return [
            face.point(face.flat.origin) for face, found in admitted if found and chamber.holds_all(found[0])
        ]

    (part, found), *_ = whole.split(vertices)
    if part is not whole or not found:
        return None
    at = whole.sample()
    return sorted(found, key=lambda point: [float(value.xreplace(at)) for value in point.values()])
