"""The hypothesis with the least expected cost."""

import math
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arrays import Transposed
from symbound.derivation.steps import EVALUATION, Equation, Lemma, Proof, Table, say
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.language.writing import as_text
from symbound.learning.fitting.classifiers import BEST_LABELING, cheapest_labeling
from symbound.learning.fitting.family import Case
from symbound.learning.fitting.fit import (
    COST,
    FUNCTION,
    WEIGHTS,
    matrix,
    member_at,
    readable,
    vector,
    written_point,
)
from symbound.learning.fitting.line import best_on_the_line
from symbound.learning.fitting.listed import EVERY_HYPOTHESIS
from symbound.learning.fitting.measuring import between, kind_of, smallest
from symbound.learning.fitting.quadratic import Quadratic, minimum
from symbound.learning.fitting.reporting import in_plain_inputs
from symbound.learning.fitting.shapes import holds_limit
from symbound.learning.fitting.solving import BEST_CASE, solve
from symbound.learning.fitting.squares import FIRST_ORDER, NORMAL_EQUATIONS, simplest, why_optimal
from symbound.learning.fitting.task import Task, pose
from symbound.learning.fitting.world import Best, World
from symbound.learning.integration.expectation import expectation
from symbound.model.classifier import Classifier
from symbound.model.recognition.constraints import Among
from symbound.model.recognition.factors import finite_points, recognise
from symbound.model.sample import Sample
from symbound.model.setting import Setting

SECOND_MOMENTS = Lemma(
    "second-moments",
    "Multiply out the square",
    "If f(x) = w'φ(x), then E[(f(x) - y)^2] = w'Gw - 2b'w + E[y^2], with G = E[φφ'] and b = E[yφ].",
    ("the second moments are finite",),
)
PROPORTIONAL_SAMPLE = Lemma(
    "proportional-sample",
    "Fit the distribution as a sample",
    "On a sample that holds each outcome in proportion to its probability, the empirical cost is the "
    "expected cost.",
    ("the outcomes are finitely many", "their probabilities are rational"),
)
BEST_WEIGHTS = st.Star(WEIGHTS)


def best_in_class(world: World, proof: Proof) -> Best:
    """The proof stands at the least expected cost in the class."""
    family, rows = world.family, world.population.rows
    if classifier := family.classifier:
        listed = {
            w
            for each in classifier.constraints
            if isinstance(each, Among) and not each.is_hull
            for w in each.symbols
        }
        if listed >= set(classifier.parameters):
            factors = recognise(classifier.parameters, classifier.constraints, world.setting.knowledge)
            points = finite_points(factors) or []
            cases = [Case(member_at(classifier, p), (), p, ()) for p in points]
            return _best_case(world, cases, proof)
        return (
            _on_listed_points(world, classifier, proof)
            if rows
            else best_on_the_line(world, classifier, proof)
        )
    is_squares = kind_of(world.cost) == "squared"
    if all(not case.sets or (is_squares and case.linear_form) for case in family.cases):
        if len(family.cases) > 1 or not family.cases[0].sets:
            return _best_case(world, list(family.cases), proof)
        if best := _projection(world, family.cases[0], proof):
            return best
    if not rows:
        raise UnsupportedError(
            "The best hypothesis of this class is not known under this distribution. It is for the squared "
            "cost of a class that is linear in its parameters, for finitely many outcomes or hypotheses, "
            "and for thresholds and intervals on the line."
        )
    return _as_a_sample(world, proof)


def _projection(world: World, case: Case, proof: Proof) -> Best | None:
    assert case.linear_form
    (features, offset), joint = case.linear_form, world.population.joint
    columns = [*map(world.drawn, features), joint.label - world.drawn(offset)]
    means = {ab: expectation(ab, joint, exact=True).value for ab in {a * b for a in columns for b in columns}}
    if sp.Tuple(*means.values()).has(sp.oo, -sp.oo, sp.Piecewise):
        raise UnsupportedError("A second moment is infinite, or depends on cases. Give the constants values.")
    quadratic = Quadratic.of([tuple(means[a * b] for b in columns) for a in columns])
    if (found := minimum(quadratic, case.sets, world.setting.knowledge)) is None:
        return None
    gram, moment, phi, y = sp.symbols("G b phi y")
    moment = st.Overline(moment) if "b" in world.setting.symbols else moment
    target = nt.terms(y, in_plain_inputs(-offset, world.setting))
    square = st.Expectation(nt.Power(target, 2))

    def objective(w: sp.Expr) -> sp.Expr:
        return nt.Terms(nt.Product(Transposed(w), gram, w), nt.Product(-2, Transposed(moment), w), square)

    reason = say(
        "The formula is linear in {}, with the features {}. Write {} and {}.",
        nt.Chain(WEIGHTS, "=", nt.row(case.parameters)),
        nt.Chain(phi, "=", nt.row([in_plain_inputs(each, world.setting) for each in features])),
        nt.Chain(gram, "=", st.Expectation(nt.Product(phi, Transposed(phi)))),
        nt.Chain(moment, "=", st.Expectation(nt.Product(target, phi))),
    )
    shown = matrix(quadratic.gram) if len(features) > 1 else quadratic.gram[0][0]
    values = [Equation(moment, vector(quadratic.moment)), Equation(square, readable(quadratic.square))]
    values = values if shown is None else [Equation(gram, shown), *values]
    proof.equals(
        st.Extremum("inf", nt.Row(objective(WEIGHTS)), WEIGHTS), SECOND_MOMENTS, reason, equations=values
    )
    point = dict(zip(case.parameters, map(simplest, found.point)))
    system, weights = (
        nt.Chain(nt.Product(gram, BEST_WEIGHTS), "=", moment),
        [Equation(BEST_WEIGHTS, vector(list(point.values())))],
    )
    if found.how == "free":
        after = nt.Terms(square, nt.Product(-1, Transposed(moment), BEST_WEIGHTS))
        reason = say(
            "This is convex, so it is least where its gradient is zero: at a solution of {}.", system
        )
        proof.equals(after, NORMAL_EQUATIONS, reason, equations=weights)
    else:
        reason = say(
            "Without the constraints, the best weights would be {}. ", vector(list(map(simplest, found.free)))
        )
        proof.equals(
            objective(BEST_WEIGHTS),
            FIRST_ORDER,
            reason + why_optimal(found, BEST_WEIGHTS, say("the gradient")),
            equations=weights,
        )
    proof.equals(readable(simplest(quadratic(found.point))), EVALUATION, say("Put in the weights."))
    if not holds_limit(case.sets, found.point, world.setting.facts):
        return Best(
            None,
            remarks=(
                say("The least cost is approached at {}, on the edge of the set.", written_point(point)),
            ),
        )
    ties = [
        say("The features are linearly dependent on the support, so other weights may do as well.")
    ] * bool(found.null)
    gram_rows = tuple(quadratic.gram) if found.how == "free" else None
    return Best(substitute(case.formula, point), case.pinned | point, tuple(ties), gram_rows)


def _best_case(world: World, cases: list[Case], proof: Proof) -> Best:
    if len(cases) > limits.CASES:
        raise TooLargeError(f"The class has more than {limits.CASES} hypotheses to try. Use fewer values.")
    found, values = [], []
    for case in cases:
        own = Proof(sp.Dummy())
        best = _projection(world, case, own) if case.sets else Best(case.formula, case.pinned)
        if best is None:
            raise UnsupportedError("A round constraint binds, and leaves no closed form. Use a box instead.")
        found.append(replace(best, gram=None))
        values.append(nt.plain(own.current) if case.sets else world.cost_of(case.formula))
    _, lows, highs = zip(*map(nt.ends, values))
    first, *tied = smallest(highs, world.setting.facts)
    names = [
        written_point(case.pinned) if case.pinned else in_plain_inputs(case.formula, world.setting)
        for case in cases
    ]
    table = Table((say("case"), say("least expected cost")), tuple(zip(names, map(readable, values))))
    proof.equals(
        readable(between(lows[smallest(lows, world.setting.facts)[0]], highs[first])),
        BEST_CASE if any(case.sets for case in cases) else EVERY_HYPOTHESIS,
        say("Work out each of the {} cases, and take the best.", len(cases)),
        table=table if len(cases) <= limits.SHOWN_TERMS else None,
    )
    return replace(
        found[first],
        remarks=(*found[first].remarks, *[say("Several cases tie, and the first is taken.")] * bool(tied)),
    )


def _sample_of(world: World, points: list[tuple[sp.Expr, ...]], labels: list[str] | None = None) -> Sample:
    sample = Sample([list(point) for point in points], labels)
    sample._constants = world.setting.constants
    return sample


def _on_listed_points(world: World, classifier: Classifier, proof: Proof) -> Best:
    rows, (low, high) = world.population.rows or {}, classifier.outputs
    extra = [
        sp.expand(sp.Add(*(p * (world.price(high, y) - world.price(low, y)) for y, p in masses.items())))
        for masses in rows.values()
    ]
    setting = Setting(world.family.hypotheses, _sample_of(world, list(rows)))
    task = Task(
        world.family, setting, world.cost, world.coding, sp.S.Zero, world.effort, range(len(rows)), ()
    )
    found = cheapest_labeling(task, classifier, extra)
    if found.doubtful:
        raise UnsupportedError(
            "Some labelings of the support were neither found nor ruled out. Simplify the class."
        )
    reason = say("Only the predictions at the {} points that can occur matter. {} ", len(rows), found.reason)
    reason += say("The best hypothesis has {}.", written_point(found.point))
    proof.equals(st.Risk(COST, st.Sub(st.Star(FUNCTION), world.family.name)), BEST_LABELING, reason)
    formula = member_at(classifier, found.point)
    world.write_cost(formula, proof)
    return Best(formula, found.point, (say("Other labelings of the support do as well."),) * (found.ties > 1))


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
    sample = _sample_of(world, [x for x, _ in repeated], [y for _, y in repeated])
    task = pose(world.family.hypotheses, sample, world.cost, world.effort)
    fit, own = solve(task)
    reason = say("Take a sample of {} points that holds each outcome in proportion to its probability.", size)
    proof.equals(own.steps[0].left, PROPORTIONAL_SAMPLE, reason)
    proof.steps, proof.current = [*proof.steps, *own.steps], own.current
    return Best(fit.formula, fit.point, fit.remarks)
