"""Prove counts of labelings with Z3: a VC dimension, and the growth function of a class on a line."""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from symbound.checking.verifying.classes import function_families as fa
from symbound.checking.verifying.classes.z3_labelings import can_exceed, most_changes
from symbound.checking.verifying.evaluation import array_arithmetic as ar
from symbound.checking.verifying.evaluation.node_inspection import CLASS, kind, names_in, nodes
from symbound.checking.verifying.evaluation.scope import Scope, once
from symbound.checking.verifying.problems.class_notation import family_of
from symbound.checking.verifying.problems.declared_families import formula_of
from symbound.checking.verifying.steps.problem_terms import GIVES_UP
from symbound.checking.verifying.steps.verdicts import Verdict
from symbound.checking.verifying.steps.witnesses import shattered_points
from symbound.derivation import notation as nt
from symbound.derivation.steps import Step
from symbound.kernel import terms as t
from symbound.kernel.term_reader import Reader

_MOST_POINTS = 5  # of which Z3 is asked whether any are shattered


def on_dimension(scope: Scope, step: Step) -> Verdict | None:
    """Prove a bound on a VC dimension. The evaluator has checked that the left side is its definition."""
    is_dimension = kind(step.left) == "Product" and step.left.args[:-1] == (nt.Mark("sup"),)
    if not (is_dimension and step.right.is_Integer) or scope.world.is_example:
        return None
    with suppress(*GIVES_UP):
        family, size = family_of(scope, nodes(step.left, "Growth")[0].args[0]), int(step.right)
        if isinstance(family, fa.Formula) and step.relation == "≥" and size > 0:
            points = shattered_points(scope)
            rows = family.listed_rows(scope, points) if family.outputs(scope) else None
            if (
                rows is not None
                and ar.is_exact(rows)
                and len({*map(tuple, rows)}) == 2 ** rows.shape[1] >= 2**size
            ):
                return Verdict("proved", "Z3 finds each labeling of the points, in rational numbers")
        if isinstance(family, fa.Formula) and step.relation == "≤" and size < _MOST_POINTS:
            is_shattered = can_exceed(scope, family, size + 1, 2 ** (size + 1) - 1)
            if is_shattered is False:
                return Verdict("proved", f"Z3 shows that no {size + 1} points are shattered")
    return None


def on_a_line(scope: Scope, step: Step, reader: Reader, declared: Reader) -> Iterator[t.Term]:
    """State the growth function by the step's lemma, once Z3 has shown how often a member changes label.

    `declared` reads the problem's own class, even if a step has given its name to another.
    """
    problem = scope.world.problem
    if (
        step.lemma.name != "growth-line"
        or problem.dimension != 1
        or problem.support
        or "classes" in problem.data
    ):
        return
    with suppress(*GIVES_UP):
        family = formula_of(scope)
        if names_in(sp.Tuple(family.formula, *family.conditions)) - {*family.sizes, *family.inputs}:
            return
        changes = once(scope.world.shared, ("changes", problem.key), lambda: most_changes(scope, family))
        for count in sp.ordered(reader(step.left).atoms(t.Growth)):
            _, members, size = count.args
            if (
                members in map(declared.members, (CLASS, nt.Script("H")))
                and size.is_integer
                and size.is_positive
            ):
                ways = (t.Binomial.of(size - 1, sp.Integer(k)) for most in changes for k in range(most + 1))
                yield t.holds(count, "=", sp.Add(*ways))
