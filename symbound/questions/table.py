"""The table of questions, under the names of their subcommands."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import MappingProxyType
from typing import Any

from symbound.derivation.result import Result
from symbound.errors import InputError, UnsupportedError
from symbound.questions.arguments import arguments_for


@dataclass(frozen=True)
class Question:
    """Its keys and flags are read off the function's signature."""

    function: str  # its public name
    summary: str
    idle: tuple[str, ...] = ()  # keys that make no difference to it, and so get no flag
    figure: str | None = None  # the name of its function in `plots`

    @property
    def answer(self) -> Callable[..., Any]:
        found: Callable[..., Any] = getattr(import_module("symbound"), self.function)
        return found


_NO_LOSS = ("loss",)
_ONLY_POINTS = ("n", "dimension", "support", "sample_constants")
_NOT_FITTED = ("loss", "size", "vc_dimension", "growth_function", "norms")
_NO_POINTS = ("points", "y", "data", "label", "n")

QUESTIONS: Mapping[str, Question] = MappingProxyType(
    {
        "rademacher": Question(
            "empirical_rademacher", "The empirical Rademacher complexity on a sample.", figure="complexity"
        ),
        "sup": Question("supremum", "The best correlation with given signs."),
        "labelings": Question(
            "labelings",
            "The labelings that classifiers can give a sample.",
            ("loss", "y", *_ONLY_POINTS),
            figure="labelings",
        ),
        "growth": Question("growth_function", "The most labelings of any n points.", _NO_LOSS),
        "vc": Question("vc_dimension", "The VC dimension, with a shattered set.", _NO_LOSS),
        "expected-rademacher": Question(
            "expected_rademacher", "The complexity R_n under a distribution.", figure="complexity"
        ),
        "rademacher-bound": Question(
            "rademacher_bound", "An upper bound on a complexity, with its proof.", figure="complexity"
        ),
        "compare-classes": Question("compare_classes", "How much richer one class is than another."),
        "bound": Question(
            "generalization_bound", "A generalization bound, by one theorem.", _NO_LOSS, figure="bound_terms"
        ),
        "compare": Question("compare_bounds", "All generalization bounds that apply.", _NO_LOSS),
        "sample-size": Question("sample_size", "The points that a theorem needs.", ("loss", *_NO_POINTS)),
        "holdout": Question("holdout_bound", "A bound from a test set.", figure="bound_terms"),
        "invert": Question("invert", "Solve an inequality for n, a gap or delta."),
        "expected-cost": Question("expected_cost", "The expected cost of a predictor."),
        "empirical-cost": Question("empirical_cost", "A predictor's mean cost on a sample.", _ONLY_POINTS),
        "expected-empirical-cost": Question(
            "expected_empirical_cost", "Whether the empirical cost is unbiased.", _NOT_FITTED
        ),
        "optimal-predictor": Question("optimal_predictor", "The predictor of least expected cost."),
        "erm": Question("erm", "The hypothesis of least empirical cost.", (*_NOT_FITTED, *_ONLY_POINTS)),
        "excess-risk": Question(
            "excess_risk", "Approximation and estimation error.", (*_NOT_FITTED, *_ONLY_POINTS)
        ),
        "bias-variance": Question(
            "bias_variance", "Squared bias, variance and noise of a fit.", _NOT_FITTED, figure="fits"
        ),
        "cross-validate": Question(
            "cross_validate", "Choose a class by cross-validation.", _ONLY_POINTS, figure="selection"
        ),
        "select-class": Question(
            "select_class", "Choose a class by its generalization bound.", figure="selection"
        ),
        "compare-selection": Question(
            "compare_selection", "Both ways to choose a class, side by side.", figure="selection"
        ),
        "falsify": Question("falsify", "A counterexample to a claim."),
    }
)


def ask(problem: Mapping[str, Any]) -> Result:
    """Answer a problem that is given as plain data, such as `Result.problem`."""
    name = problem.get("ask") if isinstance(problem, Mapping) else None
    if not isinstance(name, str) or name not in QUESTIONS:
        near = difflib.get_close_matches(str(name), QUESTIONS, 1)
        advice = f" Did you mean {near[0]!r}?" if near else ""
        raise InputError(f"A problem needs the key 'ask', set to one of {', '.join(QUESTIONS)}.{advice}")
    answer = QUESTIONS[name].answer
    keys = {key: value for key, value in problem.items() if key != "ask"}
    if isinstance(inner := keys.get("complexity"), Mapping):
        keys["complexity"] = ask(inner)
    found = answer(**arguments_for(answer, keys))
    if isinstance(found, Result):
        return found
    if not isinstance(found.counterexample, Result):
        raise UnsupportedError(f"The claim was {found.verdict}, so there is no counterexample to show.")
    return found.counterexample
