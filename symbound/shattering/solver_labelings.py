"""Find labelings and shattered sets with Z3, which decides polynomial conditions over the reals.

Z3 is slow to import, so each function imports it when it is called.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UndecidedError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.model.classifier import Branch, Classifier, Point
from symbound.numerics.deadline import Deadline
from symbound.numerics.facts import Facts
from symbound.numerics.interrupts import using_z3
from symbound.shattering.labeling_masks import Inputs, Labelings, LabelledPoints, Witnesses, bits, mask_of


@using_z3()
def by_solver(
    branch: Branch, points: Inputs, facts: Facts, deadline: Deadline, candidates: Witnesses | None = None
) -> Witnesses | None:
    """List the labelings by asking Z3 for a new one until none is left; None if Z3 does not apply.

    `candidates`, if given, must include all labelings. Each is then tried in turn, first with the parameter
    values that it suggests.
    """
    import z3

    from symbound.numerics.z3_solver import Query

    query = Query()
    conditions = [substitute(branch.condition, point) for point in points]
    labels = list(map(query.condition, conditions))
    allowed = list(map(query.condition, branch.constraints))
    query.add(*allowed)
    if not query.is_algebraic:
        return None
    if constants := [str(term) for term in query.variables.keys() - set(branch.parameters) if term.is_Symbol]:
        raise UndecidedError(f"The labelings may depend on {min(constants)}. Give it a value.")
    if len(set(conditions)) > limits.SOLVER_POINTS:
        raise TooLargeError(
            f"This class needs the solver, which is limited to {limits.SOLVER_POINTS} distinct points.",
            remedy="Use fewer, or write the class so that each comparison holds one parameter, or as one "
            "comparison that is linear in them.",
        )
    found: Witnesses = {}

    def checked_point(flags: list[bool]) -> Point | None:
        """Return Z3's values if they give these labels. It knows constants such as sin(1) only roughly."""
        point = {symbol: query.value(symbol) for symbol in branch.parameters}
        is_right = query.is_exact or (
            flags == [facts.holds(substitute(condition, point)) for condition in conditions]
            and facts.holds(substitute(sp.And(*branch.constraints), point))
        )
        return point if is_right else None

    def record() -> list[bool]:
        flags = [query.is_true(label) for label in labels]
        if (point := checked_point(flags)) is None:  # so ask for values that suit both ends of the intervals
            wanted = z3.And(*literals(flags), *allowed)
            if is_possible(wanted, *(query.renamed(wanted, ends) for ends in (query.lows, query.highs))):
                point = checked_point(flags)
        if point is None:
            raise UnsupportedError(
                "A labeling hinges on an exact tie between irrational numbers. Round the data."
            )
        found[mask_of(flags)] = point.copy
        return flags

    def is_possible(*also: z3.BoolRef) -> bool:
        answer = query.check(deadline, *also)
        if answer is None:
            raise TooLargeError(
                f"The solver found {len(found):,} labelings, and ran out of time before it could rule out "
                "others.",
                remedy="Use fewer points, or a larger timeout.",
            )
        return answer

    def literals(flags: Iterable[int]) -> list[z3.BoolRef]:
        return [label if flag else z3.Not(label) for label, flag in zip(labels, flags)]

    if candidates:
        for mask, guess in candidates.items():
            wanted = literals(bits(mask, len(points)))
            hint = [
                query.term(symbol) == query.term(value)
                for symbol, value in guess().items()
                if symbol in branch.parameters
            ]
            if is_possible(*wanted, *hint) or is_possible(*wanted):
                record()
        return found
    while is_possible():
        query.add(z3.Or(*literals(not flag for flag in record())))
    return found


@using_z3()
def can_hold(conditions: Sequence[sp.Basic], deadline: Deadline) -> bool | None:
    """Whether the conditions can hold together, or None if the solver cannot tell."""
    from symbound.numerics.z3_solver import Query

    query = Query()
    query.add(*map(query.condition, conditions))
    answer = query.check(deadline)
    return answer if answer is False or query.is_exact else None


@using_z3()
def points_with_labelings(
    classifier: Classifier,
    inputs: Sequence[sp.Expr],
    domain: sp.Basic,
    size: int,
    wanted: int,
    deadline: Deadline,
) -> LabelledPoints | bool | None:
    """Find `size` points with at least `wanted` labelings. False if there are none; None if unknown.

    One query asks for the points together with a parameter vector for each labeling.
    """
    import z3

    from symbound.numerics.z3_solver import Query

    query = Query()
    parameters, constraints = classifier.real_constraints(classifier.constraints)
    points = [{x: sp.Dummy(real=True) for x in inputs} for _ in range(size)]
    copies = [{w: sp.Dummy(real=True) for w in parameters} for _ in range(2**size)]
    positive, allowed = query.condition(classifier.condition), query.condition(sp.And(*constraints))
    defined = query.condition(domain)
    # Copies share the fresh variable of a root, so only constant roots can be allowed.
    if not query.is_exact or not all(
        term.is_number or term in (*parameters, *inputs) for term in query.variables
    ):
        return None
    query.add(*(query.renamed(defined, point) for point in points))
    query.add(*(query.term(a[inputs[0]]) <= query.term(b[inputs[0]]) for a, b in pairwise(points)))
    realised = []
    for mask, copy in enumerate(copies):
        outcomes = (query.renamed(positive, copy | point) for point in points)
        labels = (outcome if bit else z3.Not(outcome) for outcome, bit in zip(outcomes, bits(mask, size)))
        realised.append(z3.And(query.renamed(allowed, copy), *labels))
    count = z3.Sum([z3.If(each, query.term(sp.S.One), query.term(sp.S.Zero)) for each in realised])
    query.add(z3.And(*realised) if wanted == 2**size else count >= wanted)
    answer = query.check(deadline)
    if not answer:
        return answer
    values: list[Point] = [{w: query.value(copy[w]) for w in classifier.parameters} for copy in copies]
    witnesses: Witnesses = {
        mask: values[mask].copy for mask in range(2**size) if query.is_true(realised[mask])
    }
    found = [{x: query.value(symbol) for x, symbol in point.items()} for point in points]
    return LabelledPoints(found, Labelings(size, witnesses, ()))
