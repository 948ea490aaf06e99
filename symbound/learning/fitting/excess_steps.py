"""The steps that split the excess risk into approximation error and estimation error."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.claim_notation import X, Y
from symbound.derivation.enclosed import between, ends_of_sum
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.matrix_nodes import Transposed
from symbound.derivation.steps import Equation, Proof, Step, at, say
from symbound.errors import InputError
from symbound.learning.fitting.class_membership import NOT_IN_THE_CLASS, GivenPredictor
from symbound.learning.fitting.exact_matrices import matching_weights, simplest
from symbound.learning.fitting.family import CLASS, ClassCase
from symbound.learning.fitting.fit_notation import COST, FUNCTION, readable_value, vector
from symbound.learning.fitting.population_goal import LEAST, BestHypothesis, BestInClass
from symbound.learning.fitting.projection import GRAM
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import EXCESS_SPLIT, PYTHAGORAS
from symbound.numerics.expansion import shortest_of
from symbound.numerics.polyhedra import Vector

_OWN, _OPTIMAL = st.Risk(COST, FUNCTION), st.Risk(COST, st.Star(FUNCTION))
_APPROXIMATION = nt.Terms(LEAST, nt.Product(-1, _OPTIMAL))
_ESTIMATION = nt.Terms(_OWN, nt.Product(-1, LEAST))


def excess(approximation: sp.Expr, estimation: sp.Expr, is_member: bool) -> tuple[Step, Step]:
    """The step that splits the excess risk, and the step that adds the values of the two errors."""
    proof = Proof(nt.Terms(_OWN, nt.Product(-1, _OPTIMAL)))
    reason = say(
        "Add and subtract the least cost in the class. The first bracket is the approximation error, which "
        "no amount of data removes. The second is the estimation error of {}.",
        FUNCTION,
    )
    assumed = [] if is_member else [(nt.Chain(FUNCTION, "∈", CLASS),)]
    cost = nt.Call(nt.Mark("cost"), nt.Call(FUNCTION, X), Y)
    use = at(F=nt.Braces(nt.Chain(cost, ":", nt.Chain(FUNCTION, "∈", CLASS))), u=cost, c=_OPTIMAL)
    errors = nt.Terms(nt.Row(_APPROXIMATION), nt.Row(_ESTIMATION))
    proof.equals(errors, EXCESS_SPLIT, reason, assumed=assumed, bindings=[use])
    _, low, high = ends_of_sum([approximation, estimation])
    total = _shortest(low) if low == high else between(low, high)
    proof.equals(_shown(total), EVALUATION, say("Add the two errors."))
    split, added = proof.steps
    return split, added


def approximation_error(least: sp.Expr, optimal: sp.Expr) -> Proof:
    proof, reason = Proof(_APPROXIMATION), say("Subtract the optimal cost from the least cost in the class.")
    proof.equals(_difference(least, optimal), EVALUATION, reason)
    return proof


def estimation_error(goal: BestInClass, own: GivenPredictor, best: BestHypothesis, least: sp.Expr) -> Proof:
    form = goal.family.cases[0].linear_form if best.gram else None
    if form and (found := matching_weights(*form, own.formula, goal.inputs)):
        return _by_weights(goal.family.cases[0], found[0], best)
    cost, proof = Proof(_OWN), Proof(_ESTIMATION)
    goal.write_cost(own.formula, cost)
    proof.steps += cost.steps
    reason = say("Subtract the least cost in the class from that of the predictor.")
    proof.equals(_difference(cost.current, least), EVALUATION, reason)
    if goal.facts.positive(-nt.ends(proof.current)[2]):
        raise InputError(NOT_IN_THE_CLASS)
    return proof


def _by_weights(case: ClassCase, weights: Vector, best: BestHypothesis) -> Proof:
    assert best.gram
    gaps = [w - best.point[symbol] for symbol, w in zip(case.parameters, weights)]
    value = sp.Add(*(g * (gaps[j] * gaps[k]) for j, row in enumerate(best.gram) for k, g in enumerate(row)))
    name, best_name = case.weights, st.Star(case.weights)
    proof, gap = Proof(_ESTIMATION), nt.Row(nt.Terms(name, nt.Product(-1, best_name)))
    reason = say(
        "The predictor has the weights {}. The gradient is zero at {}, so only the square is left.",
        name,
        best_name,
    )
    equations = [Equation(name, vector(weights))]
    proof.equals(nt.Product(Transposed(gap), GRAM, gap), PYTHAGORAS, reason, equations=equations)
    proof.equals(
        _shown(_shortest(value) if value.is_number else value), EVALUATION, say("Put in the weights.")
    )
    return proof


def _difference(larger: sp.Expr, smaller: sp.Expr) -> sp.Expr:
    best, least, most = ends_of_sum([larger], [smaller])
    if least == most:
        return _shown(_shortest(least))
    if not least.is_number:
        return nt.Within(best, least, most)
    # A difference that is surely negative stays so, since it shows that a predictor is not in the class.
    return _shown(between(least if most < 0 else sp.Max(least, 0), most))


def _shortest(value: sp.Expr) -> sp.Expr:
    if value.has(sp.Piecewise, sp.Min, sp.Max):
        return value
    return shortest_of(value, sp.expand, simplest)


def _shown(value: sp.Expr) -> sp.Expr:
    return readable_value(value) if value.is_Rational else value
