"""The optimal predictor for inputs that cannot be listed, as a formula in them."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.steps import Equation, Proof, Prose, listed, say
from symbound.learning.costs.population import Population
from symbound.learning.costs.rules import as_formula
from symbound.learning.costs.showing import X, Y, cost_given_as, plain_cost
from symbound.learning.integration.branches import branches
from symbound.learning.integration.showing import Names
from symbound.learning.optimal.actions import Stretch
from symbound.learning.optimal.conditioning import Conditional, Shares, at_any_point, listed_labels
from symbound.learning.optimal.deciding import GUESS, Decider, given_x
from symbound.learning.optimal.decision import POSTERIOR, Decision
from symbound.learning.optimal.reporting import BEST, rule_table
from symbound.learning.optimal.tables import coded
from symbound.model.distributions.joint import Network
from symbound.model.labels import Coding, Outcome, shown_outcome

_SHOWN_FORMULAS = 8
_DENSITY = nt.Call(sp.Symbol("p"), X)


def decide_everywhere(
    population: Population, decider: Decider, coding: Coding
) -> tuple[Conditional, Decision]:
    joint = population.joint
    assert isinstance(joint, Network)
    if joint.label in joint.ancestors(joint.inputs):  # a class that never occurs would be a case of its own
        priors = (branch.weight for branch in branches(joint, [joint.label]) if not branch.laws)
        population.assume(sp.Gt(prior, 0, evaluate=False) for prior in priors)
    support: list[sp.Basic] = []
    for x in joint.inputs:
        span, has_ends = joint.span(x), not joint.is_atomless(x)
        support += Stretch(span.low, span.high, has_ends, has_ends).conditions(x)
    decider.facts, decider.inputs = population.facts.given(support), joint.inputs
    if len(joint.inputs) == 1 and joint.is_atomless(joint.inputs[0]):
        decider.line = joint.span(joint.inputs[0])
    conditional = coded(listed_labels(at_any_point(joint, decider.facts), population.labels), coding)
    return conditional, decider(conditional)


def write_decision(
    proof: Proof, conditional: Conditional, decision: Decision, decider: Decider, label: sp.Expr, names: Names
) -> None:
    if isinstance(conditional, Shares) and len(conditional.weights) <= _SHOWN_FORMULAS:
        _write_posterior(proof, conditional, decider, names)
    reason, equations = (
        decision.reason,
        [Equation(each.left, names(each.right)) for each in decision.equations],
    )
    if 0 < len(decision.scores) <= _SHOWN_FORMULAS:
        aliases = {
            word: st.Sub(GUESS, k) for k, word in enumerate(decision.scores, 1) if isinstance(word, str)
        }
        reason += _aliases(aliases)
        for action, score in decision.scores.items():
            mean = given_x(
                nt.Call(nt.Mark("cost"), aliases[action] if isinstance(action, str) else names(action), Y)
            )
            equations.append(
                Equation(
                    nt.Product(_DENSITY, mean) if conditional.is_scaled else mean, names(plain_cost(score))
                )
            )
    cases = [*decision.cases[:-1], (sp.true, decision.cases[-1][1])]
    if decision.thresholds:
        equals = nt.Listing(
            *(nt.Chain(_subject(decision, names), "=", names(cut)) for cut in decision.thresholds)
        )
        reason += say(" The best prediction changes at {}.", equals)
    if len(cases) == 1 and not isinstance(cases[0][1], str):
        equations.append(Equation(BEST, names(as_formula(cases))))
    shown = cost_given_as(decider.tariff.cost, cases, label, names) if len(cases) == 1 else None
    cost = nt.Call(nt.Mark("cost"), BEST, Y) if shown is None else shown
    proof.equals(
        st.Expectation(cost),
        decision.lemma,
        reason,
        equations=equations,
        table=rule_table(decision.cases, names),
    )


def _subject(decision: Decision, names: Names) -> sp.Basic:
    """The one name that the thresholds are values of."""
    symbols = sp.Tuple(*(where for where, _ in decision.cases)).free_symbols
    return names(min(symbols, key=lambda symbol: not symbol.is_Dummy))


def _aliases(aliases: dict[str, sp.Expr]) -> Prose:
    pairs = [say("{} for {}", alias, shown_outcome(word)) for word, alias in aliases.items()]
    return say(" Write {}.", listed(pairs, ", and ")) if pairs else ()


def _write_posterior(proof: Proof, shares: Shares, decider: Decider, names: Names) -> None:
    def chance(label: Outcome) -> sp.Expr:
        event = nt.Chain(Y, "=", names(label))
        return (
            nt.Call(sp.Symbol("p"), X, event) if shares.is_scaled else st.Probability(nt.Chain(event, "|", X))
        )

    equations = [
        Equation(chance(label), names(plain_cost(weight))) for label, weight in shares.weights.items()
    ]
    terms = nt.Terms(
        *(nt.Product(nt.Call(nt.Mark("cost"), GUESS, names(y)), chance(y)) for y in shares.weights)
    )
    least = least_over(terms, decider.allowed)
    reason = say("Read off the probability of each label, given the point.")
    if shares.is_scaled:
        reason = say(
            "The joint density is the probability of the label times the density of the point, given the label. "
            "By Bayes' rule, dividing by {} gives the probability of the label, given the point. The divisor is "
            "the same for every prediction.",
            _DENSITY,
        )
        least = nt.Product(nt.Over(1, _DENSITY), least)
    proof.equals(st.Expectation(least), POSTERIOR, reason, equations=equations)


def least_over(body: sp.Expr, allowed: list[Outcome] | Stretch) -> sp.Expr:
    is_limited = isinstance(allowed, Stretch) and allowed != Stretch()
    return st.Extremum(
        "min",
        body,
        nt.Chain(GUESS, "∈", allowed.written()) if isinstance(allowed, Stretch) and is_limited else GUESS,
    )
