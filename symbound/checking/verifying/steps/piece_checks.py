"""Check an answer by cases in each of its pieces, and on both sides of each break.

Near a break the pieces differ little, so the search must agree with the answer to many digits.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import sympy as sp

from symbound.checking.printed import counted
from symbound.checking.verifying.classes import parameter_blocks as bl
from symbound.checking.verifying.classes.combined import formulas_of
from symbound.checking.verifying.classes.function_families import Formula
from symbound.checking.verifying.evaluation.array_arithmetic import Unknown
from symbound.checking.verifying.evaluation.node_inspection import mark_name, nodes
from symbound.checking.verifying.evaluation.scope import ProblemInstance, Scope, Trace
from symbound.checking.verifying.evaluation.symbolic_checks import degree
from symbound.checking.verifying.problems.declared_families import declared_family
from symbound.checking.verifying.steps.break_points import BreakPoints, Probe
from symbound.checking.verifying.steps.verdicts import TOO_ROUGH, UNFORESEEN, Verdict, attempt, instance_text
from symbound.derivation.typed_notation import written

BY_CASES = ("rademacher", "sup", "erm")  # the questions whose answers are checked in this way
_THOROUGH_TRIES = 2
_JUMPING = ("sign", "indicator", "floor", "ceil")


def in_every_piece(
    points: BreakPoints, check: Callable[[Scope], Verdict], further: Iterable[Probe] = ()
) -> Verdict:
    """Run a check at each probe. A failure decides, and then any probe that was not passed."""
    count, doubt = 0, None
    for probe in chain(points.probes(), further):
        verdict = _sharply(probe.world, check)
        # A search cannot refute a maximum that is too high, but continuity can.
        if verdict.reason.startswith(TOO_ROUGH) and probe.jump and _is_continuous(probe.world.scope()):
            reason = f"the answer jumps at {probe.jump}, where the class does not"
            verdict = Verdict(
                "failed", reason + verdict.reason.removeprefix(TOO_ROUGH).replace("it", "a search", 1)
            )
        verdict = replace(verdict, reason=verdict.reason + instance_text(probe.world))
        if verdict.status == "failed":
            return verdict
        count, doubt = count + 1, doubt or (None if verdict.has_passed else verdict)
    missed = f"; no instance was found for {counted(points.missed, 'piece')}" * bool(points.missed)
    breaks = "some of the breaks" if points.is_cut_short else "the breaks"
    where = f"within the pieces and beside {breaks}" if points.names else "to many digits"
    return doubt or Verdict("tested", f"recomputed in {counted(count, 'instance')}, {where}{missed}")


def _sharply(world: ProblemInstance, check: Callable[[Scope], Verdict]) -> Verdict:
    """Check with little room for the search. Where it falls short, search again and for longer."""
    for effort in range(1 + _THOROUGH_TRIES):
        again = replace(world, seed=world.seed + effort, memory={}, is_thorough=True) if effort else world
        verdict = attempt(partial(check, replace(again.scope(), trace=Trace(is_sharp=True))))
        if not verdict.reason.startswith(TOO_ROUGH):
            break
    return verdict


def is_curved(scope: Scope) -> bool:
    """Whether the formulas are continuous, and not all linear in their parameters."""
    with suppress(Unknown, *UNFORESEEN):
        return any(
            degree({}, each.formula, each.region(scope).moves) > 1 for each in _continuous_formulas(scope)
        )
    return False


def _is_continuous(scope: Scope) -> bool:
    """Whether continuous formulas range over bounded convex sets, so that an extremum has no jumps."""
    blocks = [block for each in _continuous_formulas(scope) for _, block in each.region(scope).blocks]
    return bool(blocks) and all(map(_is_compact, blocks))


def _continuous_formulas(scope: Scope) -> Sequence[Formula]:
    """Return the class's formulas, or none if one of them or the cost may jump."""
    cost, formulas = scope.world.problem.cost, formulas_of(scope, declared_family(scope.world))
    if not formulas or (cost and cost._entries):
        return []
    parts = sp.Tuple(*(sp.Tuple(each.formula, *each.conditions) for each in formulas))
    parts += (written(cost._node),) if cost else ()
    if nodes(parts, "Cases", "Piecewise", "Floor", "Ceiling", "floor", "ceiling", "sign"):
        return []
    if any(mark_name(each) in _JUMPING for each in nodes(parts, "Mark")):
        return []
    return formulas


def _is_compact(block: bl.Block) -> bool:
    if isinstance(block, bl.Interval | bl.Polyhedron):
        return bool(np.isfinite([block.low, block.high]).all())
    return isinstance(block, bl.BallImage | bl.BallSubset) or (isinstance(block, bl.Listed) and block.is_hull)
