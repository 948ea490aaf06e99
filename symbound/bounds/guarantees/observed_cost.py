"""The empirical cost that a bound starts from: given as a number, or worked out for a predictor."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import sympy as sp

from symbound.bounds.guarantees.bound_case import Case
from symbound.bounds.guarantees.cost_properties import named_cost
from symbound.bounds.guarantees.supplied_complexity import is_about
from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT
from symbound.derivation.notation.formula_printer import is_rounded
from symbound.derivation.result import Result
from symbound.derivation.steps import Given, Proof, Step, say
from symbound.derivation.typed_notation import written
from symbound.errors import InputError, argument
from symbound.language.from_sympy import as_text
from symbound.language.parser import parse_formula
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.generalization_lemmas import MEAN_COST
from symbound.model.function_classes import FiniteClass, HypothesisClass
from symbound.model.labels import labels_of
from symbound.model.losses import bind_loss
from symbound.model.numeric_arguments import decimal_if_exact, legible
from symbound.model.setting import SIZE, Setting
from symbound.model.single_predictor import Member, loss_on_sample, sample_mean

PREDICTOR = sp.Symbol("f")
_RAMP = "min(1, max(0, 1 - y*f/rho))"


@dataclass(frozen=True)
class Observed:
    """An empirical cost, with its line in the problem's statement and the steps that compute it."""

    value: sp.Expr  # written, and maybe a Within
    given: Given
    steps: tuple[Step, ...] = ()
    predictor: Any = None  # as plain data


def ramp_cost(margin: object) -> str:
    """Return the text of the ramp cost, whose mean on the sample the margin bound starts from."""
    return _RAMP.replace("rho", f"({as_text(margin, 'margin')})")


def written_ramp(prediction: sp.Expr, label: sp.Expr, margin: sp.Expr) -> sp.Expr:
    return written(parse_formula(_RAMP), {"f": prediction, "y": label, "rho": margin})


def observed_cost(case: Case, name: sp.Expr) -> Observed | None:
    """Return the given empirical cost or that of the given predictor, or None if there is neither.

    `name` is how the derivation writes the empirical cost.
    """
    if isinstance(case.request.empirical_cost, Result):
        _check_origin(case, case.request.empirical_cost.problem)
    if case.stated_cost is not None:
        value = decimal_if_exact(case.stated_cost)
        return Observed(value, Given("Empirical cost", say("{}.", nt.Chain(name, "=", value))))
    if case.request.predictor is None:
        return None
    value, given, data = case.once("predictor", lambda: _of_predictor(case))
    guess, proof = nt.Call(PREDICTOR, INPUT[POINT]), Proof(name)
    term = (
        nt.Call(nt.Mark("cost"), guess, LABEL[POINT])
        if case.margin is None
        else written_ramp(guess, LABEL[POINT], decimal_if_exact(case.margin))
    )
    mean = nt.average(term, POINT, SIZE)
    proof.equals(mean, MEAN_COST, say("Take the mean over the sample."))
    reason = say("Put in the points.")
    if case.is_zero_one and case.margin is None and (errors := value * case.size).is_Integer:
        reason = say("The predictor is wrong on {} of the {} points.", int(errors), int(case.size))
    value = legible(value)
    proof.equals(value, EVALUATION, reason)
    return Observed(value, given, tuple(proof.steps), data)


def _check_origin(case: Case, problem: Mapping[str, Any]) -> None:
    """Refuse a result for the empirical cost that is about another sample, cost or class."""
    sample = case.given_sample._as_data() if case.given_sample and case.sample else {}
    is_on_sample = all(problem.get(key) == sample[key] for key in ("points", "y") if key in sample)
    if not is_on_sample or ("points" in problem and len(problem["points"]) != case.size):
        raise InputError(
            "This empirical cost was measured on another sample. Give that one as ", argument("sample"), "."
        )
    own = case.loss.given._as_data()["cost"] if case.loss else problem.get("cost")
    if case.margin is not None or problem.get("cost") != own:
        raise InputError(
            "This empirical cost is for another cost than the bound's. Give ",
            argument("predictor"),
            " instead.",
        )
    if problem["ask"] == "erm" and case.hypotheses and not is_about(case.hypotheses, problem):
        raise InputError(
            "This empirical cost belongs to another class. Give ", argument("predictor"), " instead."
        )


def _of_predictor(case: Case) -> tuple[sp.Expr, Given, Any]:
    if not case.observed or not case.sample:
        raise InputError(
            "A predictor's cost is worked out on a sample. Give ", argument("sample"), ", with labels."
        )
    labels_of(case.sample)
    if isinstance(case.hypotheses, FiniteClass):
        return _of_row(case, case.hypotheses, case.observed.setting)
    if isinstance(case.hypotheses, HypothesisClass):
        return _of_member(case, case.hypotheses, case.observed.setting)
    raise InputError(
        argument("predictor"),
        " needs a class with a formula or a list. Give ",
        argument("empirical_cost"),
        " instead.",
        keys=["predictor"],
    )


def _of_member(case: Case, hypotheses: HypothesisClass, setting: Setting) -> tuple[sp.Expr, Given, Any]:
    values = case.request.predictor
    values = values.parts.get("parameters") if isinstance(values, Result) else values
    if not isinstance(values, Mapping):
        raise InputError(
            'predictor must give each parameter its value, as in {"a": 0, "b": 1}, or be a result of erm.',
            keys=["predictor"],
        )
    member = Member.of(hypotheses, values, setting)
    if case.margin is None:
        formula = loss_on_sample(bind_loss(named_cost(case), None), member.formula, setting)
    else:
        formula = nt.plain(written_ramp(member.formula, LABEL[POINT], case.margin))
    rows = {name: nt.row(list(map(legible, vector))) for name, vector in member.values.items()}
    weights = (nt.Chain(sp.Symbol(name), "≈" if is_rounded(row) else "=", row) for name, row in rows.items())
    given = Given("Predictor", say("{} is the hypothesis with {}.", PREDICTOR, nt.Listing(*weights)))
    return sample_mean(formula, setting), given, member.as_data()


def _of_row(case: Case, hypotheses: FiniteClass, setting: Setting) -> tuple[sp.Expr, Given, Any]:
    index, grid = case.request.predictor, hypotheses._grid
    if not isinstance(index, Integral) or isinstance(index, bool) or not 0 <= int(index) < len(grid.cells):
        raise InputError(f"For a listed class, predictor is the index of a row, 0 to {len(grid.cells) - 1}.")
    row, labels = grid.exact(grid.cells[int(index)], setting.symbols), setting.values(LABEL[POINT])
    costs = (
        named_cost(case)._at(f, y, setting.symbols)
        if case.margin is None
        else nt.plain(written_ramp(f, y, case.margin)).doit()
        for f, y in zip(row, labels)
    )
    given = Given("Predictor", say("{} makes the predictions {}.", PREDICTOR, nt.row(row)))
    return sp.Add(*costs) / case.size, given, int(index)
