"""The labelings, growth function and VC dimension of the class of all functions into a finite set."""

from itertools import product

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.errors import InputError
from symbound.lemmas.counting_lemmas import ALL_FUNCTIONS
from symbound.numerics.effort import Guarantee
from symbound.shattering.class_goals import Finding, GrowthFunction, LabelingCount, VCDimension
from symbound.shattering.classifier_problem import NOT_A_CLASSIFIER
from symbound.shattering.growth_formulas import all_labelings
from symbound.shattering.labeling_tables import without_parameters
from symbound.solving.planner import method


@method(LabelingCount, Guarantee.EXACT, rank=10)
def list_every_labeling(goal: LabelingCount) -> Finding | None:
    if (values := goal.values) is None:
        return None
    groups = goal.setting.equal_points()
    goal.check_listing(len(values) ** min(len(groups), 64))
    reason = say(
        "Each of the {} distinct points gets any of {} values, and equal points get the same.",
        len(groups),
        len(values),
    )
    goal.proof.equals(
        nt.Shown(nt.Power(len(values), len(groups)), sp.Integer(len(values) ** len(groups))),
        ALL_FUNCTIONS,
        reason,
    )
    group_of = {index: number for number, group in enumerate(groups) for index in group}
    rows = [
        tuple(choice[group_of[i]] for i in range(len(group_of)))
        for choice in product(values, repeat=len(groups))
    ]
    return Finding(without_parameters(rows))


@method(GrowthFunction, Guarantee.EXACT, rank=10)
def count_every_labeling(goal: GrowthFunction) -> Finding | None:
    if goal.values is None:
        return None
    reason = say("Distinct points get any values, independently of each other.")
    goal.proof.equals(all_labelings(len(goal.values), goal.size), ALL_FUNCTIONS, reason)
    return Finding()


@method(VCDimension, Guarantee.EXACT, rank=10)
def shatter_every_set(goal: VCDimension) -> Finding | None:
    if goal.values is None:
        return None
    if len(goal.values) != 2:
        raise InputError(NOT_A_CLASSIFIER)
    reason = say("Every labeling of every set of distinct points is a function in the class.")
    goal.proof.equals(sp.oo, ALL_FUNCTIONS, reason)
    return Finding()
