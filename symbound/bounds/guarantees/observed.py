"""The empirical cost that a bound starts from: given as a number, or worked out for a predictor."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import sympy as sp

from symbound.bounds.guarantees.case import Case
from symbound.bounds.guarantees.losses import named_cost
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Lemma, Proof, Step, say
from symbound.errors import InputError
from symbound.model.arguments import shown
from symbound.model.classes import FiniteClass, HypothesisClass
from symbound.model.labels import labels_of
from symbound.model.predictor import Member, cost_at_point, sample_mean
from symbound.model.setting import SIZE, Setting

MEAN_COST = Lemma(
    "mean-cost", "The cost on the sample", "The empirical cost is the mean of the costs of the n predictions."
)
PREDICTOR = sp.Symbol("f")


@dataclass(frozen=True)
class Observed:
    value: sp.Expr  # written, and maybe a Within
    given: Given
    steps: tuple[Step, ...] = ()
    predictor: Any = None  # as plain data


def margin_cost(prediction: sp.Expr, label: sp.Expr, margin: sp.Expr) -> sp.Expr:
    shortfall = nt.Terms(1, nt.Product(-1, nt.Over(nt.Product(label, prediction), margin)))
    return nt.Smallest(1, nt.Largest(0, shortfall))


def observed_cost(case: Case, name: sp.Expr) -> Observed | None:
    """`name` is how the lines write it."""
    if case.stated_cost is not None:
        value = shown(case.stated_cost)
        return Observed(value, Given("Empirical cost", say("{}.", nt.Chain(name, "=", value))))
    if case.request.predictor is None:
        return None
    if not case.observed or not case.sample:
        raise InputError("A predictor's cost is worked out on a sample. Give sample=, with labels.")
    labels_of(case.sample)
    if isinstance(case.hypotheses, FiniteClass):
        value, given, data = _of_row(case, case.hypotheses, case.observed)
    elif isinstance(case.hypotheses, HypothesisClass):
        value, given, data = _of_member(case, case.hypotheses, case.observed)
    else:
        raise InputError("predictor= needs a class with a formula or a list. Give empirical_cost= instead.")
    guess, proof = nt.Call(PREDICTOR, INPUT[POINT]), Proof(name)
    term = (
        nt.Call(nt.Mark("cost"), guess, LABEL[POINT])
        if case.margin is None
        else margin_cost(guess, LABEL[POINT], shown(case.margin))
    )
    mean = nt.Product(nt.Over(1, SIZE), nt.Total(term, POINT, SIZE))
    proof.equals(mean, MEAN_COST, say("Take the mean over the sample."))
    reason = say("Put in the points.")
    if case.is_zero_one and case.margin is None and (errors := value * case.size).is_Integer:
        reason = say("The predictor is wrong on {} of the {} points.", int(errors), int(case.size))
    proof.equals(value, MEAN_COST, reason)
    return Observed(value, given, tuple(proof.steps), data)


def _of_member(case: Case, hypotheses: HypothesisClass, setting: Setting) -> tuple[sp.Expr, Given, Any]:
    values = case.request.predictor
    values = values.parts.get("parameters") if isinstance(values, Result) else values
    if not isinstance(values, Mapping):
        raise InputError(
            'predictor must give each parameter its value, as in {"a": 0, "b": 1}, or be a result of erm.'
        )
    member = Member.of(hypotheses, values, setting)
    if case.margin is None:
        formula = cost_at_point(named_cost(case), member.formula, setting)
    else:
        formula = nt.plain(margin_cost(member.formula, LABEL[POINT], case.margin))
    given = Given("Predictor", say("{} is the hypothesis with {}.", PREDICTOR, member.written()))
    return sample_mean(formula, setting), given, member.as_data()


def _of_row(case: Case, hypotheses: FiniteClass, setting: Setting) -> tuple[sp.Expr, Given, Any]:
    index, grid = case.request.predictor, hypotheses._grid
    if not isinstance(index, Integral) or isinstance(index, bool) or not 0 <= int(index) < len(grid.cells):
        raise InputError(f"For a listed class, predictor is the index of a row, 0 to {len(grid.cells) - 1}.")
    row, labels = grid.exact(grid.cells[int(index)], setting.symbols), setting.values(LABEL[POINT])
    costs = (
        named_cost(case)._at(f, y, setting.symbols)
        if case.margin is None
        else sp.Min(1, sp.Max(0, 1 - y * f / case.margin))
        for f, y in zip(row, labels)
    )
    given = Given("Predictor", say("{} makes the predictions {}.", PREDICTOR, nt.row(row)))
    return sp.Add(*costs) / case.size, given, int(index)
