"""List all labelings of given points, using for each branch of a classifier the first method that fits."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import sympy as sp

from symbound import limits
from symbound.derivation.steps import Lemma, Prose
from symbound.errors import EmptySetError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.lemmas.counting_lemmas import SOLVER
from symbound.model.classifier import Branch, Classifier, Point
from symbound.numerics.effort import Guarantee
from symbound.shattering.halfspaces import by_arrangement, relaxation
from symbound.shattering.labeling_masks import (
    BranchLabelings,
    Inputs,
    Labelings,
    Witnesses,
    check_count,
)
from symbound.shattering.normal_form import listing_branches
from symbound.shattering.solver_labelings import by_solver, can_hold
from symbound.solving.context import Context
from symbound.solving.planner import method, solve


def find_labelings(
    classifier: Classifier, points: Inputs, context: Context, seconds: float = math.inf
) -> Labelings:
    """List the labelings of the points, within these seconds and the context's own deadline."""
    effort = replace(context.effort, deadline=context.effort.deadline.within(seconds))
    context = replace(context, effort=effort)
    check_classifier_defined(classifier, points, context)
    witnesses: Witnesses = {}
    possible: set[int] = set()
    methods: dict[Lemma, Prose] = {}
    for branch in listing_branches(classifier, context.facts):
        found = solve(BranchLabelings(context, branch, points))
        methods.update(found.methods)
        possible |= found.doubtful
        for mask, witness in found.witnesses.items():
            witnesses.setdefault(mask, partial(_completed, witness, branch, classifier.parameters))
        check_count(len(witnesses))
    if not witnesses:
        if possible:
            raise UnsupportedError(
                "No parameter value was found that surely meets the constraints. Loosen them."
            )
        raise EmptySetError(
            "The parameter set is empty: no value meets all of its constraints. Are bounds reversed?"
        )
    return Labelings(len(points), witnesses, tuple(methods.items()), frozenset(possible - witnesses.keys()))


def _completed(witness: Callable[[], Point], branch: Branch, parameters: tuple[sp.Symbol, ...]) -> Point:
    values = branch.declared(witness())
    return {symbol: values[symbol] for symbol in parameters}


@method(BranchLabelings, Guarantee.EXACT, rank=30)
def by_polynomials(goal: BranchLabelings) -> Labelings | None:
    """Ask Z3. If a linear class contains the branch, only the labelings of that class are tried."""
    branch, points, facts, deadline = goal.branch, goal.points, goal.facts, goal.effort.deadline
    larger = relaxation(branch) if len(points) <= limits.SOLVER_POINTS else None
    candidates = larger and by_arrangement(larger, points, facts, deadline)
    witnesses = by_solver(branch, points, facts, deadline, candidates or None)
    reason = (
        "The solver Z3 found parameters for each labeling, and all other labelings were proved impossible."
    )
    return None if witnesses is None else goal.found(witnesses, SOLVER, reason)


def check_classifier_defined(
    classifier: Classifier, points: Inputs, context: Context, domain: sp.Basic = sp.true
) -> None:
    """Refuse a classifier that may be undefined at a point. Inputs without a value range over `domain`."""
    facts, deadline = context.facts, context.effort.deadline
    for requirement in classifier.requirements:
        undefined = sp.Or(*(sp.Not(substitute(requirement.condition, point)) for point in points))
        constraints = classifier.real_constraints(classifier.constraints)[1]
        answer = can_hold([undefined, domain, *constraints, *facts.relations], deadline)
        if answer is not False:
            verdict = "is undefined" if answer else "may be undefined"
            raise requirement.place.error(
                f"'{requirement.place.text}' {verdict} for some parameter values. Narrow their ranges."
            )
