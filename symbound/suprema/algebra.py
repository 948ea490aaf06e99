"""Reduce any class to its score, through its sums, multiples, unions and hulls."""

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, POINT
from symbound.derivation.steps import Given, Lemma, say
from symbound.errors import UnsupportedError
from symbound.model.classes import (
    AllFunctions,
    Combination,
    FiniteClass,
    FunctionClass,
    HypothesisClass,
    KernelClass,
)
from symbound.model.instance import instantiate
from symbound.model.statement import Named, class_given, name_classes
from symbound.suprema.all_functions import reduce_all_functions
from symbound.suprema.any_dimension import reduce_in_any_dimension
from symbound.suprema.combining import Added, Either
from symbound.suprema.declared import reduce_declared
from symbound.suprema.kernels import reduce_kernel
from symbound.suprema.listed import reduce_finite
from symbound.suprema.losses import ZERO_ONE_LOSS_CLASS, zero_one_terms
from symbound.suprema.rewriting import FUNCTION, Rewrite, Work
from symbound.suprema.scores import Fixed, Score

MINKOWSKI_SUM = Lemma(
    "minkowski-sum",
    "Sum of classes",
    "The supremum over all f + g is the supremum over f plus the supremum over g, so R(F + G) = R(F) + R(G).",
    ("the classes share no parameter",),
)
SCALING = Lemma(
    "scaling",
    "Multiple of a class",
    "The functions of cF are the c f for f in F, so R(cF) = |c| R(F).",
)
UNION_SUPREMUM = Lemma(
    "union-supremum",
    "Union of classes",
    "For each sign vector, the supremum over a union is the largest of the suprema over its members.",
)
CONVEX_HULL = Lemma(
    "convex-hull",
    "Convex hull",
    "A weighted mean of functions scores no more than the best of them, so R(conv F) = R(F).",
    ("the weights are not negative and add up to 1",),
)

CLASS = nt.Script("F")


def reduce_class(work: Work, hypotheses: FunctionClass) -> Score:
    """Return the score of a class, and record the rewrites that lead to it from the supremum over CLASS."""
    named = name_classes(hypotheses, CLASS)
    score = _reduce(work, work.over_class(CLASS), named, sp.S.One)
    if named.parts:
        work.givens.append(Given("Combined class", (), nt.Chain(CLASS, "=", named.name)))
    return score


def _reduce(work: Work, before: sp.Expr, named: Named, factor: sp.Expr) -> Score:
    hypotheses, dimension = named.hypotheses, work.setting.dimension
    if isinstance(hypotheses, Combination) and hypotheses._operation == "loss":
        return _reduce_loss(work, before, named.parts[0], factor)
    if isinstance(hypotheses, AllFunctions):
        return reduce_all_functions(work, before, named.name, hypotheses, factor)
    if isinstance(hypotheses, Combination):
        return _reduce_combination(work, before, hypotheses, named.parts, factor)
    if isinstance(hypotheses, FiniteClass):
        return reduce_finite(work, before, named.name, hypotheses, factor)
    if isinstance(hypotheses, KernelClass):
        return reduce_kernel(work, before, named.name, hypotheses, factor)
    if not isinstance(hypotheses, HypothesisClass):
        raise UnsupportedError(hypotheses._NO_FORMULA)
    declaration = hypotheses._declaration
    if not isinstance(dimension, int):
        return reduce_in_any_dimension(work, before, named.name, declaration, factor)
    instance = instantiate(declaration, work.setting, dimension)
    work.givens.append(class_given(named.name, declaration, instance))
    return reduce_declared(work, before, named.name, declaration, instance, factor)


def _reduce_loss(work: Work, before: sp.Expr, part: Named, factor: sp.Expr) -> Score:
    level, slope = zero_one_terms(part.hypotheses, work.setting)
    offset, supremum = work.sums.name(factor * level, None), work.over_class(part.name, factor * slope)
    loss = nt.terms(level, nt.product(slope, nt.Call(FUNCTION, INPUT[POINT])))
    reason = say(
        "The loss at point {} is {}: that is 0 if the prediction is the label, and 1 if not.", POINT, loss
    )
    checked = (say("predictions and labels take the same two values"),)
    equations = work.sums.equations(offset)
    work.rewrites.append(
        Rewrite(before, nt.terms(offset, supremum), ZERO_ONE_LOSS_CLASS, reason, equations, checked)
    )
    return Added((Fixed.of(offset), _reduce(work, supremum, part, factor * slope)))


def _reduce_combination(
    work: Work, before: sp.Expr, combination: Combination, parts: tuple[Named, ...], factor: sp.Expr
) -> Score:
    if combination._outer is not None:
        raise UnsupportedError(
            "Only a composition that is typed as one formula can be maximised. Type it as one formula, or "
            "ask for rademacher_bound."
        )
    if combination._factor is not None:
        factor *= work.setting.constant(combination._factor)
    suprema = [work.over_class(part.name, factor) for part in parts]
    lemma, after, reason = {
        "sum": (
            MINKOWSKI_SUM,
            nt.Terms(*suprema),
            "The summands are chosen independently, so their suprema add up.",
        ),
        "union": (
            UNION_SUPREMUM,
            nt.Largest(*suprema),
            "The best function of a union is the best of its members' best.",
        ),
        "scale": (
            SCALING,
            suprema[0],
            "Each function of a multiple of a class is that multiple of one of its functions.",
        ),
        "hull": (
            CONVEX_HULL,
            suprema[0],
            "The sum is linear in the function, so no weighted mean beats the best function in it.",
        ),
    }[combination._operation]
    work.rewrites.append(Rewrite(before, after, lemma, say(reason)))
    scores = tuple(_reduce(work, supremum, part, factor) for supremum, part in zip(suprema, parts))
    return Either(scores) if combination._operation == "union" else Added(scores)
