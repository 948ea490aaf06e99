"""The optimal predictor for inputs that cannot be listed, as a formula in them."""

from collections.abc import Collection

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Equation, Proof, Prose, listed, say
from symbound.learning.costs.cost_display import X, Y, substituted_cost
from symbound.learning.costs.prediction_rule import as_formula
from symbound.learning.integration.branches import branches
from symbound.learning.integration.formula_display import DisplayNames
from symbound.learning.optimal.actions import ActionInterval
from symbound.learning.optimal.best_prediction import GUESS, BestPrediction, Choices, given_x
from symbound.learning.optimal.conditional_law import FiniteConditional, at_any_point, listed_labels
from symbound.learning.optimal.decision import Decision
from symbound.learning.optimal.optimal_report import BEST, rule_table
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.cost_lemmas import CHEAPEST, CORNERS, POSTERIOR
from symbound.model.distributions.almost_surely import coinciding
from symbound.model.distributions.joint import BayesianNetwork
from symbound.model.labels import Outcome, shown_outcome
from symbound.numerics.expansion import collect_terms, split_exponent
from symbound.numerics.facts import Facts
from symbound.numerics.indicators import plain_cost
from symbound.solving.context import Context

_SHOWN_FORMULAS = 8
_DENSITY = nt.Call(AuxiliarySymbol("p"), X)


def prediction_anywhere(context: Context, allowed: list[Outcome] | ActionInterval) -> BestPrediction:
    """The goal of finding the optimal prediction as a formula in the inputs."""
    population, joint = context.population, context.population.joint
    assert isinstance(joint, BayesianNetwork)
    if joint.label in joint.ancestors(joint.inputs):  # a class that never occurs would be a case of its own
        priors = (branch.weight for branch in branches(joint, [joint.label]) if not branch.laws)
        population.assume(sp.Gt(prior, 0, evaluate=False) for prior in priors)
    support: list[sp.Basic] = []
    for x in joint.inputs:
        support += ActionInterval.holding(joint.span(x), is_closed=not joint.is_atomless(x)).conditions(x)
    choices = Choices(context.loss, allowed, context.facts.given(support))
    mixed = at_any_point(joint, choices.facts)
    # If the law is scaled by the density of the input, then the input has a density.
    has_density = len(joint.inputs) == 1 and (mixed.is_scaled or joint.is_atomless(joint.inputs[0]))
    line = joint.span(joint.inputs[0]) if has_density else None
    conditional = listed_labels(mixed, population.labels, context.loss.coding)
    return BestPrediction(context, choices, conditional, joint.inputs, line)


def write_decision(
    proof: Proof, goal: BestPrediction, decision: Decision, label: sp.Expr, names: DisplayNames
) -> None:
    conditional = goal.conditional
    if isinstance(conditional, FiniteConditional) and _are_few_and_distinct(conditional.weights, goal.facts):
        _write_posterior(proof, conditional, goal, names)
    reason = decision.reason
    equations = [Equation(each.left, names(each.right)) for each in decision.equations]
    if 0 < len(decision.scores) <= _SHOWN_FORMULAS:
        _write_scores(proof, decision, conditional.is_scaled, names)
        reason += _by_logarithm(decision, goal, names)
    cases = [*decision.cases[:-1], (sp.true, decision.cases[-1][1])]
    if decision.thresholds:
        equals = nt.Listing(
            *(nt.Chain(_subject(decision, names), "=", names(cut)) for cut in decision.thresholds)
        )
        reason += say(" The best prediction changes at {}.", equals)
    if len(cases) == 1 and not isinstance(cases[0][1], str):
        equations.append(Equation(BEST, names(as_formula(cases))))
    shown = substituted_cost(goal.context.loss.cost, cases, label, names) if len(cases) == 1 else None
    cost = nt.Call(nt.Mark("cost"), BEST, Y) if shown is None else shown
    lemma = CHEAPEST if proof.steps[-1].lemma == CORNERS else decision.lemma
    proof.equals(
        st.Expectation(cost),
        lemma,
        reason,
        equations=equations,
        table=rule_table(decision.cases, names),
    )


def _are_few_and_distinct(labels: Collection[Outcome], facts: Facts) -> bool:
    """Whether the labels are few enough to show, and no two of them can be equal.

    Where two formulas for the label coincide, as 0 and x may, their weights are not their probabilities.
    """
    points = [(label,) for label in labels if not isinstance(label, str)]
    return len(labels) <= _SHOWN_FORMULAS and not coinciding(points, facts)


def _subject(decision: Decision, names: DisplayNames) -> sp.Basic:
    """The symbol of which the thresholds are values."""
    symbols = sp.Tuple(*(where for where, _ in decision.cases)).free_symbols
    return names(min(symbols, key=lambda symbol: not symbol.is_Dummy))


def _write_scores(proof: Proof, decision: Decision, is_scaled: bool, names: DisplayNames) -> None:
    means, equations, aliases = [], [], []
    for k, (action, score) in enumerate(decision.scores.items(), 1):
        if isinstance(action, str):
            shown = st.Sub(GUESS, k)
            aliases.append(say("{} for {}", shown, shown_outcome(action)))
        else:
            shown = names(action)
        mean = given_x(nt.Call(nt.Mark("cost"), shown, Y))
        means.append(mean)
        equations.append(
            Equation(nt.Product(_DENSITY, mean) if is_scaled else mean, names(plain_cost(score)))
        )
    lemma, reason = EVALUATION, say("Work out the conditional cost of each candidate.")
    if aliases:
        reason += say(" Write {}.", listed(aliases, ", and "))
    if decision.lemma == CORNERS:
        lead = say("The conditional cost is piecewise linear in {}, so it is least at a corner. ", GUESS)
        lemma, reason = CORNERS, lead + reason
    proof.equals(st.Expectation(nt.Smallest(*means)), lemma, reason, equations=equations)


def _by_logarithm(decision: Decision, goal: BestPrediction, names: DisplayNames) -> Prose:
    """The sentence that compares two exponential scores by the logarithm of their ratio, if it applies."""
    terms = [collect_terms(score, goal.inputs) for score in decision.scores.values()]
    if len(terms) != 2 or any(len(each) != 1 for each in terms):
        return ()
    ((first, a),), ((second, b),) = (each.items() for each in terms)
    exponent, rest = split_exponent(first / second * a / b)
    if rest.has(*goal.inputs) or not exponent.has(*goal.inputs) or not goal.facts.positive(rest):
        return ()
    logarithm = names(sp.expand(exponent) + sp.log(rest))
    return say(
        " The logarithm of the first cost over the second is {}. Where that is negative, the first wins.",
        logarithm,
    )


def _write_posterior(
    proof: Proof, shares: FiniteConditional, goal: BestPrediction, names: DisplayNames
) -> None:
    def chance(label: Outcome) -> sp.Expr:
        event = nt.Chain(Y, "=", names(label))
        return (
            nt.Call(AuxiliarySymbol("p"), X, event)
            if shares.is_scaled
            else st.Probability(nt.Chain(event, "|", X))
        )

    equations = [
        Equation(chance(label), names(plain_cost(weight))) for label, weight in shares.weights.items()
    ]
    terms = nt.Terms(
        *(nt.Product(nt.Call(nt.Mark("cost"), GUESS, names(y)), chance(y)) for y in shares.weights)
    )
    least = least_over(terms, goal.choices.allowed)
    reason = say("Read off the probability of each label, given the point.")
    if shares.is_scaled:
        reason = say(
            "Write down the joint density of the point and each label. By Bayes' rule, dividing it by {} "
            "gives the probability of the label, given the point.",
            _DENSITY,
        )
        least = nt.Product(nt.Over(1, _DENSITY), least)
    proof.equals(st.Expectation(least), POSTERIOR, reason, equations=equations)


def least_over(body: sp.Expr, allowed: list[Outcome] | ActionInterval) -> sp.Expr:
    """The notation for the minimum of `body` over the allowed predictions."""
    if isinstance(allowed, ActionInterval) and allowed != ActionInterval():
        return st.Extremum("min", body, nt.Chain(GUESS, "∈", allowed.written()))
    return st.Extremum("min", body, GUESS)
