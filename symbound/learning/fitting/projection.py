"""The least expected squared cost of a class that is linear in its parameters."""

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.matrix_nodes import Transposed
from symbound.derivation.steps import Equation, Proof, at, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.fitting.convex_losses import convex_loss_name
from symbound.learning.fitting.exact_matrices import simplest
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit_notation import (
    at_solution,
    matrix,
    readable_value,
    vector,
    written_point,
    written_weights,
)
from symbound.learning.fitting.fit_report import in_plain_inputs
from symbound.learning.fitting.normal_equations import why_optimal
from symbound.learning.fitting.population_goal import BestHypothesis, BestInClass
from symbound.learning.fitting.quadratic import Minimum, Quadratic, minimum
from symbound.learning.fitting.set_geometry import contains_limit
from symbound.learning.integration.expectation import expectation
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import FIRST_ORDER, NORMAL_EQUATIONS, SECOND_MOMENTS
from symbound.numerics.effort import Guarantee
from symbound.solving.planner import method

GRAM, _FEATURES = AuxiliarySymbol("G"), AuxiliarySymbol("phi")
_MOMENT, _LABEL = sp.symbols("b y")


@method(BestInClass, Guarantee.EXACT, rank=50)
def by_projection(goal: BestInClass) -> BestHypothesis | None:
    case = goal.family.only_case
    return projection(goal, case, goal.proof) if case and is_projection(goal, case) else None


def is_projection(goal: BestInClass, case: ClassCase) -> bool:
    """Whether the cost is the squared one, and the case is linear in its parameters."""
    return convex_loss_name(goal.loss.cost) == "squared" and case.linear_form is not None


def projection(goal: BestInClass, case: ClassCase, proof: Proof) -> BestHypothesis | None:
    """Project y onto the features, and add the steps. None if a curved set leaves no closed form."""
    quadratic = _second_moments(goal, case)
    if (found := minimum(quadratic, case.sets, goal.setting.knowledge)) is None:
        return None
    _write(goal, case, quadratic, found, proof)
    point = dict(zip(case.parameters, map(simplest, found.point)))
    if not contains_limit(case.sets, found.point, goal.setting.facts):
        remark = say("The least cost is approached at {}, on the edge of the set.", written_point(point))
        return BestHypothesis(None, remarks=(remark,))
    ties = say("The features are linearly dependent on the support, so other weights may do as well.")
    gram = tuple(quadratic.gram) if found.how == "free" else None
    return BestHypothesis(
        substitute(case.formula, point), case.pinned | point, (ties,) if found.null else (), gram
    )


def _second_moments(goal: BestInClass, case: ClassCase) -> Quadratic:
    assert case.linear_form
    (features, offset), joint = case.linear_form, goal.population.joint
    if len(features) > limits.PROJECTED_WEIGHTS:
        raise TooLargeError(
            f"The best hypothesis under a distribution is limited to {limits.PROJECTED_WEIGHTS} weights. Use "
            "fewer features."
        )
    drawn = goal.population.in_variables
    columns = [*map(drawn, features), joint.label - drawn(offset)]
    means = {ab: expectation(ab, joint, exact=True).value for ab in {a * b for a in columns for b in columns}}
    if sp.Tuple(*means.values()).has(sp.oo, -sp.oo, sp.Piecewise):
        raise UnsupportedError("A second moment is infinite, or depends on cases. Give the constants values.")
    return Quadratic.of([tuple(means[a * b] for b in columns) for a in columns])


def _write(goal: BestInClass, case: ClassCase, quadratic: Quadratic, found: Minimum, proof: Proof) -> None:
    assert case.linear_form
    (features, offset), setting, best = case.linear_form, goal.setting, st.Star(case.weights)
    is_taken = _MOMENT.name in setting.names
    moment = st.Overline(_MOMENT) if is_taken else _MOMENT
    target = nt.terms(_LABEL, in_plain_inputs(-offset, setting))
    square = st.Expectation(nt.Power(target, 2))
    columns = nt.row([in_plain_inputs(each, setting) for each in features])

    def objective(w: sp.Expr) -> sp.Expr:
        return nt.Terms(nt.Product(Transposed(w), GRAM, w), nt.Product(-2, Transposed(moment), w), square)

    reason = say(
        "The formula is linear in {}, with the features {}. Write {} and {}.",
        written_weights(case),
        nt.Chain(_FEATURES, "=", columns),
        nt.Chain(GRAM, "=", st.Expectation(nt.Product(_FEATURES, Transposed(_FEATURES)))),
        nt.Chain(moment, "=", st.Expectation(nt.Product(target, _FEATURES))),
    )
    shown = matrix(quadratic.gram) if len(features) > 1 else quadratic.gram[0][0]
    values = [] if shown is None else [Equation(GRAM, shown)]
    values += [Equation(moment, vector(quadratic.moment)), Equation(square, readable_value(quadratic.square))]
    least = st.Extremum("inf", nt.Row(objective(case.weights)), case.weights)
    proof.equals(
        least, SECOND_MOMENTS, reason, equations=values, bindings=[at(w=case.weights, u=columns, z=target)]
    )

    weights = [Equation(best, vector(list(map(simplest, found.point))))]
    if found.how == "free":
        system = nt.Chain(nt.Product(GRAM, best), "=", moment)
        reason = say(
            "This is convex, so it is least where its gradient is zero: at a solution of {}.", system
        )
        after = nt.Terms(square, nt.Product(-1, Transposed(moment), best))
        use = at_solution(GRAM, moment, square, best, case)
        proof.equals(after, NORMAL_EQUATIONS, reason, equations=weights, bindings=[use])
    else:
        free = vector(list(map(simplest, found.free)))
        reason = say("Without the constraints, the best weights would be {}. ", free)
        reason += why_optimal(found, best, say("the gradient"))
        proof.equals(objective(best), FIRST_ORDER, reason, equations=weights)
    proof.equals(readable_value(simplest(quadratic(found.point))), EVALUATION, say("Put in the weights."))
