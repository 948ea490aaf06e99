"""Find a point of a set that is too thin for a search in floats, such as one where two discs touch."""

import sympy as sp

from symbound import limits
from symbound.errors import EmptySetError
from symbound.numerics.deadline import Deadline
from symbound.numerics.interrupts import using_z3
from symbound.numerics.interval_evaluation import matrix_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.landscape import Landscape
from symbound.numerics.open_ends import Room

EMPTY = "The parameter set is empty: no value meets all of its constraints."


@using_z3()
def exact_member(landscape: Landscape, deadline: Deadline) -> Bounds | None:
    """Enclose a point that meets the constraints, as one row. None if the solver cannot name one."""
    from symbound.numerics.z3_solver import Query  # Z3 is slow to import

    query, constraints = Query(), sp.Tuple(*landscape.constraints)
    conditions = sp.Tuple(*constraints, *(sp.Gt(room, 0, evaluate=False) for room in constraints.atoms(Room)))
    query.add(*map(query.condition, conditions.replace(Room, lambda u: 1 - u**2)))

    def can_lie_in(box: Bounds) -> bool | None:
        for u, low, high in zip(landscape.variables, box.low, box.high):
            query.add(query.condition(u >= sp.Rational(low)), query.condition(u <= sp.Rational(high)))
        return query.check(deadline.within(limits.TRIAL_SECONDS))

    if can_lie_in(landscape.outer) is False:
        raise EmptySetError(EMPTY)
    if not (query.is_exact and can_lie_in(landscape.inner)):
        return None
    return matrix_bounds([[query.value(u) for u in landscape.variables]])
