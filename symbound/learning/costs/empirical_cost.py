"""What one predictor costs on average, on a sample."""

from collections.abc import Iterator

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Proof, Prose, Table, say
from symbound.errors import InputError, Mention
from symbound.learning.costs.cost_display import cell, prediction_cell
from symbound.learning.costs.declared_predictor import Predictor
from symbound.learning.costs.label_matching import loss_for_rule
from symbound.learning.costs.prediction_rule import Cases, Point, Rule, as_formula, cost_of_cases
from symbound.learning.integration.expectation_steps import SHOWN_OUTCOMES, shown_answer
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.cost_lemmas import EMPIRICAL_COST
from symbound.model.aliases import Formulas, PredictorLike
from symbound.model.column_order import column_names, for_predictor, with_ordered_columns
from symbound.model.constants import Constants
from symbound.model.costs import Cost, CostLike, as_cost
from symbound.model.label_coding import as_fitted, labels_to_code
from symbound.model.labels import Outcome, labels_of
from symbound.model.losses import BoundLoss
from symbound.model.problem_statement import setting_givens
from symbound.model.sample import Sample
from symbound.model.setting import SIZE, Setting
from symbound.model.single_predictor import loss_on_sample, sample_mean, singleton_class
from symbound.numerics.indicators import plain_cost

_GUESS = nt.Call(sp.Symbol("f"), INPUT[POINT])


def empirical_cost(
    predictor: PredictorLike,
    sample: Sample,
    *,
    cost: CostLike = "zero_one",
    constants: Formulas | None = None,
) -> Result:
    """A predictor's mean cost on a sample.

    That is Ĉ(f) = (1/n) Σ cost(f(x_i), y_i), the empirical error.

    Parameters
    ----------
    predictor, cost, constants
        As in `expected_cost`.
    sample
        Points with labels.

    Returns
    -------
    Result
        It is exact, unless it would be a long sum of irrational numbers or the sample is large. It is then
        a narrow enclosure.

    Examples
    --------
    >>> import symbound as sb
    >>> sb.empirical_cost("2*x", sb.Sample([1, 2], y=[2, 3]), cost="squared").value
    1/2
    """
    if isinstance(sample, Sample) and sample._columns and isinstance(predictor, str):
        sample, predictor = for_predictor(sample, predictor, Constants.declare(constants).names)
    declared, own_cost = Predictor(predictor, constants), as_fitted(as_cost(cost), predictor)
    if isinstance(sample, Sample):
        sample = with_ordered_columns(sample, predictor if column_names(predictor) else declared.nodes)
    if not isinstance(sample, Sample) or sample.size is None or sample.dimension is None:
        raise InputError(
            "The empirical cost needs points with labels, as in ",
            Mention("Sample([1, 2], y=[1, -1])", ("y",), '"1, -1"'),
            ".",
        )
    labels, more = labels_of(sample), declared.constants | own_cost._constants
    setting = Setting(singleton_class("0"), sample, more=more)
    rule, requirements = declared.read(setting.symbols, setting.coordinates(sample.dimension))
    for requirement in requirements:
        setting.require_at_points(requirement)
    loss = loss_for_rule(
        own_cost, rule, _points(rule, setting), labels_to_code(own_cost, sample), setting.facts
    )
    labels = list(map(loss.read, labels))
    proof = Proof(st.EmpiricalRisk(sp.Symbol("C"), sp.Symbol("f")))
    mean = nt.average(own_cost._written(_GUESS, LABEL[POINT]), POINT, SIZE)
    proof.equals(mean, EMPIRICAL_COST, say("Average the cost over the sample."))
    is_numeric = (
        declared.is_formula and own_cost._name != "table" and not any(isinstance(y, str) for y in set(labels))
    )
    if is_numeric and sample.size > SHOWN_OUTCOMES:
        numbers = Setting(singleton_class("0"), loss.recoded(sample), more=more)
        value = sample_mean(loss_on_sample(loss, as_formula(rule.cases), numbers), numbers)
        setting.knowledge.assumed += numbers.knowledge.assumed
        _add_up(proof, value, loss.cost, sample.size)
    else:
        _point_by_point(proof, rule, loss.using(setting.symbols), labels, setting)
    givens = (declared.given(), *setting_givens(setting), own_cost._given(), *loss.givens())
    question = {"ask": "empirical-cost", "predictor": declared, "sample": sample, "cost": own_cost}
    return result_of(
        Derivation("Empirical cost", givens, tuple(proof.steps), loss.remarks), question, setting.own_symbols
    )


def _points(rule: Rule, setting: Setting) -> Iterator[Point]:
    """Yield the points as exact numbers. It is lazy, since a large sample may never need them."""
    yield from zip(*map(setting.values, rule.inputs))


def _add_up(proof: Proof, value: sp.Expr, cost: Cost, size: int) -> None:
    if cost._name == "zero_one" and value.is_Rational:
        errors = int(value * size)
        proof.equals(value, EVALUATION, say("The predictor is wrong on {} of the {} points.", errors, size))
    else:
        outward = ", rounding outward" if isinstance(value, nt.Within) else ""
        proof.equals(
            shown_answer(value), EVALUATION, say("Add up the costs of the {} points{}.", size, outward)
        )


def _point_by_point(
    proof: Proof, rule: Rule, loss: BoundLoss, labels: list[Outcome], setting: Setting
) -> None:
    points, size = list(_points(rule, setting)), len(labels)
    known = {point: rule.at(point, setting.facts) for point in dict.fromkeys(points)}
    predictions = [known[point] for point in points]
    charges = [plain_cost(cost_of_cases(loss, cases, label)) for cases, label in zip(predictions, labels)]
    for requirement in dict.fromkeys(loss.requirements):
        setting.require_at_points(requirement)
    value = sp.Add(*charges) / size
    if size > SHOWN_OUTCOMES:
        _add_up(proof, value, loss.cost, size)
        return
    table = _table(setting, labels, predictions, charges)
    written = nt.Over(nt.Terms(*(row[-1] for row in table.rows)), size) if size > 1 else shown_answer(value)
    proof.equals(written, EVALUATION, say("Work out the prediction and its cost at each point."), table=table)
    if size > 1:
        proof.equals(shown_answer(value), EVALUATION, say("Add up."))


def _table(
    setting: Setting, labels: list[Outcome], predictions: list[Cases], charges: list[sp.Expr]
) -> Table:
    def shown(each: sp.Basic | str) -> sp.Basic | str:
        return setting.shown(each) if isinstance(each, sp.Rational) else each

    columns: dict[Prose, list[sp.Basic | str]] = {(POINT,): [sp.Integer(i + 1) for i in range(len(labels))]}
    if setting.dimension <= limits.TABLE_POINTS:
        columns[(INPUT[POINT],)] = list(map(setting.point, range(len(labels))))
    columns[(LABEL[POINT],)] = [shown(cell(label)) for label in labels]
    columns[(_GUESS,)] = [shown(prediction_cell(cases)) for cases in predictions]
    columns[say("cost")] = [shown(cell(charge)) for charge in charges]
    return Table(tuple(columns), tuple(zip(*columns.values())))
