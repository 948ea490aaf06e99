"""Check that a derivation's assumptions can hold. If they cannot, its answer applies to no instance."""

from collections.abc import Sequence
from contextlib import suppress

import sympy as sp

from symbound.checking.verifying.classes.z3_labelings import is_impossible
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown, Wrong
from symbound.checking.verifying.evaluation.scope import ProblemInstance
from symbound.checking.verifying.problems.drawn_samples import candidates
from symbound.checking.verifying.steps.instances import Instances, cost_width
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.derivation import notation as nt

_MANY = 20  # this many points stand for any larger number


def check(instances: Instances, worlds: Sequence[ProblemInstance]) -> Verdict:
    """Pass if an instance meets the assumptions. Fail only if Z3 proves that none can."""
    problem, assumed = instances.problem, instances.assumed
    if not (free := worlds or instances.worlds(is_assuming=False)):
        raise Unknown("no instance was found that meets the declarations")
    world, names = free[0], [*instances.symbols, *instances.counts]
    names += ["n"] * (problem.ask == "sample-size")  # it is sought, so the instance does not fix it
    known = [*instances.declared, *problem.support]
    if assumed.apart is not None and not (problem.sample and problem.sample._grid):
        needed = (
            min(int(problem.size), _MANY) if problem.size is not None and problem.size.is_Integer else _MANY
        )
        if (room := len(candidates(world, 8 * _MANY, assumed)[0])) < needed:
            words = f"the points are assumed to differ in {assumed.apart}"
            if is_impossible(world.scope(), names, known, assumed.apart, room + 1):
                raise Wrong(f"{words}, but on the declared support at most {room} of them can")
            raise Unknown(f"{words}, but only {room} such points were found")
    if worlds:
        return Verdict(
            "tested", "they hold in an instance that meets the declarations and the natural ranges"
        )
    with suppress(Unknown):
        if "gap" in problem.quantities and len(widths := set(map(cost_width, free))) == 1:
            width = sp.Rational(widths.pop()).limit_denominator(10**6)
            known.append(nt.Chain(problem.quantities["gap"], "<", width))
    conditions = [*assumed.conditions, *assumed.labels]
    stated = " and ".join(map(str, conditions))
    if is_impossible(world.scope(), names, [*known, *conditions]):
        raise Wrong(f"it is assumed that {stated}, which the declarations and the natural ranges rule out")
    raise Unknown(f"no instance was found in which {stated}")
