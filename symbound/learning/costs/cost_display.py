"""Format predictions and their costs for steps and tables."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.learning.costs.declared_predictor import GUESS
from symbound.learning.costs.prediction_rule import Cases, as_formula
from symbound.learning.integration.formula_display import DisplayNames, readable_formula
from symbound.model.costs import Cost
from symbound.model.labels import Outcome

X, Y = sp.symbols("x y")
COST = nt.Call(nt.Mark("cost"), GUESS, Y)


def cell(outcome: Outcome) -> sp.Basic | str:
    """Format a prediction, label or cost for a table cell."""
    return outcome if isinstance(outcome, str) else readable_formula(outcome)


def prediction_cell(cases: Cases) -> sp.Basic | str:
    if len(cases) == 1:
        return cell(cases[0][1])
    if any(isinstance(outcome, str) for _, outcome in cases):
        return " or ".join(dict.fromkeys(str(outcome) for _, outcome in cases))
    return readable_formula(as_formula(cases))


def substituted_cost(cost: Cost, cases: Cases, label: sp.Expr, names: DisplayNames) -> sp.Expr | None:
    """The cost with the predictor substituted, or None if that would be no clearer than cost(f(x), y)."""
    if cost._name == "table" or len(cases) > 2 or any(isinstance(outcome, str) for _, outcome in cases):
        return None
    prediction = names(as_formula(cases))
    needs_brackets = prediction.is_Mul and cost._is_margin  # after the factor y
    return cost._written(nt.Row(prediction) if needs_brackets else prediction, names(label))
