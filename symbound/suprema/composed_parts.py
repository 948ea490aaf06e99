"""The supremum over a composition whose parts include unions or classifiers, which split it into cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.steps import say
from symbound.errors import TooLargeError
from symbound.lemmas.supremum_lemmas import CASES, ONE_FOR_EACH_LABELING
from symbound.model.classifier import as_classifier
from symbound.model.members import Parametric
from symbound.model.recognition.constraints import Among, conjuncts
from symbound.shattering.labeling_search import find_labelings
from symbound.suprema.combined_scores import MaxScore
from symbound.suprema.formula_supremum import reduce_formula
from symbound.suprema.objective import Objective
from symbound.suprema.scores import Score


def reduce_composition(
    objective: Objective, before: sp.Expr, name: sp.Expr, formulas: Sequence[Parametric], factor: sp.Expr
) -> Score:
    """Return the score of a union of formulas, each made of one member of every part."""
    if len(formulas) == 1:
        return _reduce(objective, before, name, formulas[0], factor)
    suprema = [_written(objective, each, factor) for each in formulas]
    reason = say("Take each member of a union in turn. That gives {} formulas.", len(formulas))
    objective.rewrite(before, nt.Largest(*suprema), CASES, reason)
    return MaxScore(
        tuple(
            _reduce(objective, supremum, nt.Script(f"G{k}"), each, factor)
            for k, (supremum, each) in enumerate(zip(suprema, formulas), 1)
        )
    )


def _written(objective: Objective, instance: Parametric, factor: sp.Expr) -> sp.Expr:
    body = nt.Row(objective.correlation(factor * instance.formula))
    return nt.Sup(body, *instance.written_domain) if instance.parameters else body


def _reduce(
    objective: Objective, before: sp.Expr, name: sp.Expr, whole: Parametric, factor: sp.Expr
) -> Score:
    choices = list(_labeling_choices(objective, whole))
    if not choices:
        return reduce_formula(objective, before, name, whole, factor)
    listed = {symbol for each in choices for symbol in each.symbols}
    shown = [nt.Chain(nt.row(each.symbols), "∈", nt.Braces(*map(nt.row, each.points))) for each in choices]
    fewer = replace(
        whole,
        constraints=(
            *(c for c in conjuncts(whole.constraints) if listed.isdisjoint(c.free_symbols)),
            *choices,
        ),
        written_constraints=(*whole.written_constraints, *shown),
    )
    reason = say(
        "A classifier acts only through its labels on the sample, and {} gives every labeling.",
        nt.Listing(*shown),
    )
    after = _written(objective, fewer, factor)
    objective.rewrite(before, after, ONE_FOR_EACH_LABELING, reason)
    return reduce_formula(objective, after, name, fewer, factor)


def _labeling_choices(objective: Objective, whole: Parametric) -> Iterator[Among]:
    """For each classifier with parameters of its own, yield values of them that give all its labelings."""
    setting = objective.setting
    if setting.count is None or whole.formula.is_Piecewise or whole.requirements:
        return
    for part in sp.ordered(whole.formula.atoms(sp.Piecewise)):
        own = tuple(symbol for symbol in whole.parameters if part.has(symbol))
        limits_on = [c for c in conjuncts(whole.constraints) if not c.free_symbols.isdisjoint(own)]
        is_linked = any(c.free_symbols & (set(whole.parameters) - set(own)) for c in limits_on)
        if not own or is_linked or whole.formula.xreplace({part: sp.Dummy()}).has(*own):
            continue
        if classifier := as_classifier(part, own, limits_on, (), objective.facts):
            found = find_labelings(classifier, setting.points(classifier.inputs), objective.context)
            if len(found.witnesses) > limits.CASES:
                raise TooLargeError(f"A part has more than {limits.CASES} labelings. Use fewer points.")
            if not found.doubtful:
                points = (found.witnesses[mask]() for mask in found.in_order())
                yield Among(own, tuple(tuple(point[symbol] for symbol in own) for point in points))
