"""Find the hypothesis of a class with the least expected cost."""

import math
from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.enclosed import between
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import Proof, Table, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.from_sympy import as_text
from symbound.learning.fitting.classifier_fit import cheapest_labeling
from symbound.learning.fitting.enclosures import least_of
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit import member_at
from symbound.learning.fitting.fit_methods import fit_task
from symbound.learning.fitting.fit_notation import (
    BEST_IN_CLASS,
    COST,
    FUNCTION,
    over_cases,
    readable_value,
    written_choice,
    written_point,
)
from symbound.learning.fitting.fit_report import in_plain_inputs
from symbound.learning.fitting.population_goal import BestHypothesis, BestInClass, weighted_cost
from symbound.learning.fitting.projection import is_projection, projection
from symbound.learning.fitting.task import BestFit, make_task
from symbound.lemmas.fitting_lemmas import BEST_CASE, BEST_LABELING, EVERY_HYPOTHESIS, PROPORTIONAL_SAMPLE
from symbound.model.recognition.constraints import Among
from symbound.model.recognition.factors import finite_points, recognise
from symbound.model.sample import Sample
from symbound.model.setting import Setting
from symbound.numerics.effort import Guarantee
from symbound.numerics.indicators import plain_cost
from symbound.solving.context import Context
from symbound.solving.planner import method

_OTHER = AuxiliarySymbol("g")  # any hypothesis, where f is the predictor


@method(BestInClass, Guarantee.EXACT, rank=10)
def among_listed_classifiers(goal: BestInClass) -> BestHypothesis | None:
    """Try every classifier, if the parameters range over finite sets."""
    if (classifier := goal.family.classifier) is None:
        return None
    finite = [each for each in classifier.constraints if isinstance(each, Among) and not each.is_hull]
    if not {w for each in finite for w in each.symbols} >= set(classifier.parameters):
        return None
    factors = recognise(classifier.parameters, classifier.constraints, goal.setting.knowledge)
    points = {written_choice(_OTHER, goal.family, p): p for p in finite_points(factors) or ()}
    cases = [ClassCase(member_at(classifier, point), (), point) for point in points.values()]
    return _best_case(goal, cases, list(points))


@method(BestInClass, Guarantee.EXACT, rank=40)
def among_cases(goal: BestInClass) -> BestHypothesis | None:
    """Try every case, if each is a single hypothesis or has a projection."""
    cases = goal.family.cases
    if (
        not cases
        or goal.family.only_case
        or any(case.sets and not is_projection(goal, case) for case in cases)
    ):
        return None
    names = [
        written_point(case.pinned) if case.pinned else in_plain_inputs(case.formula, goal.setting)
        for case in cases
    ]
    return _best_case(goal, cases, names)


def _best_case(goal: BestInClass, cases: Sequence[ClassCase], names: Sequence[sp.Expr]) -> BestHypothesis:
    if len(cases) > limits.CASES:
        raise TooLargeError(f"The class has more than {limits.CASES} hypotheses to try. Use fewer values.")
    found, values = [], []
    for case in cases:
        own = Proof(sp.Dummy())
        best = projection(goal, case, own) if case.sets else BestHypothesis(case.formula, case.pinned)
        if best is None:
            raise UnsupportedError("A round constraint binds, and leaves no closed form. Use a box instead.")
        found.append(replace(best, gram=None))
        values.append(nt.plain(own.current) if case.sets else goal.cost_of(case.formula))
    lower, upper, reached = least_of(values, goal.setting.facts)
    table = Table((say("case"), say("least expected cost")), tuple(zip(names, map(readable_value, values))))
    is_fitted = any(case.sets for case in cases)
    goal.proof.equals(
        readable_value(between(lower, upper)),
        BEST_CASE if is_fitted else EVERY_HYPOTHESIS,
        say("Work out each of the {} cases, and take the best.", len(cases)),
        table=table if len(cases) <= limits.SHOWN_TERMS else None,
        bindings=over_cases(cases, st.Risk(COST, FUNCTION)) if is_fitted else (),
    )
    best, *tied = [found[k] for k in reached if found[k].formula is not None] or [found[k] for k in reached]
    if tied:
        return replace(best, remarks=(*best.remarks, say("Several cases tie, and the first is taken.")))
    return best


@method(BestInClass, Guarantee.EXACT, rank=20)
def on_listed_points(goal: BestInClass) -> BestHypothesis | None:
    """Find the cheapest labeling of a finite support."""
    classifier, loss, proof = goal.family.classifier, goal.loss, goal.proof
    if classifier is None or not (rows := goal.population.rows):
        return None
    low, high = classifier.outputs
    gaps = (weighted_cost(loss, high, masses) - weighted_cost(loss, low, masses) for masses in rows.values())
    extra = [sp.expand(plain_cost(gap)) for gap in gaps]
    setting = Setting(goal.family.hypotheses, Sample(list(rows)), more=goal.setting.constants)
    task = BestFit(Context(setting, goal.effort, cost=loss), goal.family, range(len(rows)))
    found = cheapest_labeling(task, classifier, extra)
    if found.doubtful:
        raise UnsupportedError(
            "Some labelings of the support were neither found nor ruled out. Simplify the class."
        )
    reason = say("Only the predictions at the {} points that can occur matter. {} ", len(rows), found.reason)
    reason += say("The best hypothesis has {}.", written_choice(BEST_IN_CLASS, goal.family, found.point))
    proof.equals(st.Risk(COST, BEST_IN_CLASS), BEST_LABELING, reason)
    formula = member_at(classifier, found.point)
    goal.write_cost(formula, proof)
    ties = (say("Other labelings of the support do as well."),) if found.ties > 1 else ()
    return BestHypothesis(formula, found.point, ties)


@method(BestInClass, Guarantee.EXACT, rank=60)
def as_a_sample(goal: BestInClass) -> BestHypothesis | None:
    """Fit a sample that holds each of finitely many outcomes in proportion to its probability."""
    if not (rows := goal.population.rows):
        return None
    proof = goal.proof
    outcomes = [(x, y, p) for x, masses in rows.items() for y, p in masses.items()]
    size = math.lcm(*(p.q if p.is_Rational else 0 for *_, p in outcomes))
    if not 0 < size <= limits.REPEATED_POINTS:
        raise UnsupportedError(
            "This cost and class need probabilities that are fractions with a common denominator of at most "
            f"{limits.REPEATED_POINTS:,}. Round them, or use the squared cost."
        )
    repeated = [
        (x, as_text(goal.loss.read(y), "A label")) for x, y, p in outcomes for _ in range(int(p * size))
    ]
    sample = Sample([x for x, _ in repeated], [y for _, y in repeated])
    task = make_task(
        goal.family.hypotheses, sample, goal.loss.cost, goal.effort, known=goal.setting.constants
    )
    fit, own = fit_task(task)
    reason = say("Take a sample of {} points that holds each outcome in proportion to its probability.", size)
    proof.equals(own.steps[0].left, PROPORTIONAL_SAMPLE, reason)
    proof.steps, proof.current = [*proof.steps, *own.steps], own.current
    return BestHypothesis(fit.formula, fit.point, fit.remarks)
