"""The sign of a sine with a free frequency, which shatters sets of every size."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import say
from symbound.lemmas.counting_lemmas import VC_SINE
from symbound.model.recognition.single_parameter import span_within
from symbound.model.setting import SIZE
from symbound.numerics.effort import Guarantee
from symbound.shattering.class_goals import Finding, GrowthFunction, VCDimension
from symbound.shattering.classifier_problem import ClassifierProblem
from symbound.shattering.comparisons import as_inequality, is_linear_bound
from symbound.shattering.growth_formulas import all_labelings
from symbound.solving.planner import method


def _is_sine(subject: ClassifierProblem) -> bool:
    """Whether the classifier is the sign of sin(c·w·x), with w free to be any small positive number."""
    if len(subject.branches) != 1 or subject.domain is not sp.true:
        return False
    (branch,) = subject.branches
    if len(branch.parameters) != 1 or (relation := as_inequality(branch.condition)) is None:
        return False
    wave, (w,) = relation.excess.as_coeff_Mul()[1], branch.parameters
    if not isinstance(wave, sp.sin) or not any((wave.args[0] / (w * x)).is_number for x in subject.inputs):
        return False
    span = span_within(w, branch.constraints, subject.facts)
    is_interval = all(is_linear_bound(c, {w}) for c in branch.constraints)
    return is_interval and subject.facts.nonnegative(-span.low) and subject.facts.positive(span.high)


@method(GrowthFunction, Guarantee.EXACT, rank=50)
def growth_of_sine(goal: GrowthFunction) -> Finding | None:
    if not goal.halves or not _is_sine(goal.halves):
        return None
    reason = say("The VC dimension is infinite: points that double from one to the next are shattered.")
    goal.proof.equals(all_labelings(2, goal.size), VC_SINE, reason)
    return Finding()


@method(VCDimension, Guarantee.EXACT, rank=40)
def vc_of_sine(goal: VCDimension) -> Finding | None:
    if not goal.halves or not _is_sine(goal.halves):
        return None
    i, a, t = POINT, AuxiliarySymbol("a"), AuxiliarySymbol("t")
    reason = say(
        "Take points {} for {}, with {} so large that the angle {} at {} can be anywhere in {}. The "
        "angle at {} is {}, and its sine is positive when binary digit {} of {} is 0. So for every "
        "labeling, some choice of digits gives it.",
        nt.Chain(INPUT[i], "=", nt.Product(nt.Power(2, i - 1), a)),
        nt.Chain(i, "=", nt.Listing(1, nt.Mark("…"), SIZE)),
        nt.Bars(a),
        t,
        INPUT[1],
        nt.Span(0, 2 * sp.pi, "()"),
        INPUT[i],
        nt.Product(nt.Power(2, i - 1), t),
        i,
        nt.Over(t, 2 * sp.pi),
    )
    goal.proof.equals(sp.oo, VC_SINE, reason)
    return Finding()
