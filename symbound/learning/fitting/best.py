"""Find the hypothesis of a class with the least expected cost."""

import math
from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.enclosed import between
from symbound.derivation.letters import Letter
from symbound.derivation.steps import Lemma, Proof, Table, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.writing import as_text
from symbound.learning.fitting.classifiers import BEST_LABELING, cheapest_labeling
from symbound.learning.fitting.enclosures import least_of
from symbound.learning.fitting.family import Case
from symbound.learning.fitting.fit import member_at
from symbound.learning.fitting.line import best_on_the_line
from symbound.learning.fitting.listed import EVERY_HYPOTHESIS
from symbound.learning.fitting.losses import kind_of
from symbound.learning.fitting.projection import projection
from symbound.learning.fitting.reporting import in_plain_inputs
from symbound.learning.fitting.showing import (
    BEST_IN_CLASS,
    COST,
    readable,
    written_choice,
    written_point,
)
from symbound.learning.fitting.solving import BEST_CASE, solve
from symbound.learning.fitting.task import Task, pose
from symbound.learning.fitting.world import Best, World
from symbound.model.classifier import Classifier
from symbound.model.recognition.constraints import Among
from symbound.model.recognition.factors import finite_points, recognise
from symbound.model.sample import Sample
from symbound.model.setting import Setting

PROPORTIONAL_SAMPLE = Lemma(
    "proportional-sample",
    "Fit the distribution as a sample",
    "On a sample that holds each outcome in proportion to its probability, the empirical cost is the "
    "expected cost.",
    ("the outcomes are finitely many", "their probabilities are rational"),
)
_OTHER = Letter("g")  # any hypothesis, where f is the predictor


def best_in_class(world: World, proof: Proof) -> Best:
    """Find the best hypothesis, and add the steps that compute the least expected cost in the class."""
    family, rows = world.family, world.population.rows
    if classifier := family.classifier:
        if (listed := _listed_hypotheses(world, classifier)) is not None:
            return _best_case(world, list(listed.values()), list(listed), proof)
        method = _on_listed_points if rows else best_on_the_line
        return method(world, classifier, proof)
    is_squares = kind_of(world.cost) == "squared"
    if all(not case.sets or (is_squares and case.linear_form) for case in family.cases):
        if len(family.cases) > 1 or not family.cases[0].sets:
            names = [
                written_point(case.pinned) if case.pinned else in_plain_inputs(case.formula, world.setting)
                for case in family.cases
            ]
            return _best_case(world, family.cases, names, proof)
        if best := projection(world, family.cases[0], proof):
            return best
    if not rows:
        raise UnsupportedError(
            "The best hypothesis of this class is not known under this distribution. It is for the squared "
            "cost of a class that is linear in its parameters, for finitely many outcomes or hypotheses, "
            "and for thresholds and intervals on the line."
        )
    return _as_a_sample(world, proof)


def _listed_hypotheses(world: World, classifier: Classifier) -> dict[sp.Expr, Case] | None:
    """Every hypothesis, keyed by its displayed parameters. None unless the parameters are finite sets."""
    finite = [each for each in classifier.constraints if isinstance(each, Among) and not each.is_hull]
    if not {w for each in finite for w in each.symbols} >= set(classifier.parameters):
        return None
    factors = recognise(classifier.parameters, classifier.constraints, world.setting.knowledge)
    points = {written_choice(_OTHER, world.family, p): p for p in finite_points(factors) or ()}
    return {name: Case(member_at(classifier, point), (), point) for name, point in points.items()}


def _best_case(world: World, cases: Sequence[Case], names: Sequence[sp.Expr], proof: Proof) -> Best:
    if len(cases) > limits.CASES:
        raise TooLargeError(f"The class has more than {limits.CASES} hypotheses to try. Use fewer values.")
    found, values = [], []
    for case in cases:
        own = Proof(sp.Dummy())
        best = projection(world, case, own) if case.sets else Best(case.formula, case.pinned)
        if best is None:
            raise UnsupportedError("A round constraint binds, and leaves no closed form. Use a box instead.")
        found.append(replace(best, gram=None))
        values.append(nt.plain(own.current) if case.sets else world.cost_of(case.formula))
    lower, upper, reached = least_of(values, world.setting.facts)
    table = Table((say("case"), say("least expected cost")), tuple(zip(names, map(readable, values))))
    proof.equals(
        readable(between(lower, upper)),
        BEST_CASE if any(case.sets for case in cases) else EVERY_HYPOTHESIS,
        say("Work out each of the {} cases, and take the best.", len(cases)),
        table=table if len(cases) <= limits.SHOWN_TERMS else None,
    )
    best, *tied = [found[k] for k in reached if found[k].formula is not None] or [found[k] for k in reached]
    if tied:
        return replace(best, remarks=(*best.remarks, say("Several cases tie, and the first is taken.")))
    return best


def _on_listed_points(world: World, classifier: Classifier, proof: Proof) -> Best:
    rows, (low, high) = world.population.rows or {}, classifier.outputs
    extra = [
        sp.expand(sp.Add(*(p * (world.price(high, y) - world.price(low, y)) for y, p in masses.items())))
        for masses in rows.values()
    ]
    setting = Setting(world.family.hypotheses, Sample(list(rows)), more=world.setting.constants)
    task = Task(
        world.family, setting, world.cost, world.coding, sp.S.Zero, world.effort, range(len(rows)), ()
    )
    found = cheapest_labeling(task, classifier, extra)
    if found.doubtful:
        raise UnsupportedError(
            "Some labelings of the support were neither found nor ruled out. Simplify the class."
        )
    reason = say("Only the predictions at the {} points that can occur matter. {} ", len(rows), found.reason)
    reason += say("The best hypothesis has {}.", written_choice(BEST_IN_CLASS, world.family, found.point))
    proof.equals(st.Risk(COST, BEST_IN_CLASS), BEST_LABELING, reason)
    formula = member_at(classifier, found.point)
    world.write_cost(formula, proof)
    ties = (say("Other labelings of the support do as well."),) if found.ties > 1 else ()
    return Best(formula, found.point, ties)


def _as_a_sample(world: World, proof: Proof) -> Best:
    outcomes = [(x, y, p) for x, masses in (world.population.rows or {}).items() for y, p in masses.items()]
    size = math.lcm(*(p.q if p.is_Rational else 0 for *_, p in outcomes))
    if not 0 < size <= limits.REPEATED_POINTS:
        raise UnsupportedError(
            "This cost and class need probabilities that are fractions with a common denominator of at most "
            f"{limits.REPEATED_POINTS:,}. Round them, or use the squared cost."
        )
    repeated = [
        (x, as_text(world.coding.get(y, y), "A label")) for x, y, p in outcomes for _ in range(int(p * size))
    ]
    sample = Sample([x for x, _ in repeated], [y for _, y in repeated])
    task = pose(world.family.hypotheses, sample, world.cost, world.effort, known=world.setting.constants)
    fit, own = solve(task)
    reason = say("Take a sample of {} points that holds each outcome in proportion to its probability.", size)
    proof.equals(own.steps[0].left, PROPORTIONAL_SAMPLE, reason)
    proof.steps, proof.current = [*proof.steps, *own.steps], own.current
    return Best(fit.formula, fit.point, fit.remarks)
