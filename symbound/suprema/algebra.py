"""From any class to its score: sums, multiples, unions and hulls, down to the declared classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import Given, Lemma, say
from symbound.model.classes import Combination, FiniteClass, FunctionClass, HypothesisClass, KernelClass
from symbound.model.instance import instantiate
from symbound.model.written import written
from symbound.suprema.any_dimension import reduce_in_any_dimension
from symbound.suprema.declared import class_given, reduce_declared
from symbound.suprema.kernels import reduce_kernel
from symbound.suprema.listed import reduce_finite
from symbound.suprema.rewriting import Rewrite, Work
from symbound.suprema.scores import Added, Either, Score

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


@dataclass(frozen=True)
class _Named:
    """A class with its written name. A class that occurs twice gets two names."""

    hypotheses: FunctionClass
    name: sp.Expr
    parts: tuple["_Named", ...] = ()


def reduce_class(work: Work, hypotheses: FunctionClass) -> Score:
    """Records the rewrites that lead from the supremum over CLASS to the score."""
    if not isinstance(hypotheses, Combination):
        return _reduce(work, work.over_class(CLASS), _Named(hypotheses, CLASS), sp.S.One)
    named = _named(hypotheses, count(1))
    score = _reduce(work, work.over_class(CLASS), named, sp.S.One)
    work.givens.append(Given("Combined class", (), nt.Chain(CLASS, "=", named.name)))
    return score


def _named(hypotheses: FunctionClass, numbers: Iterator[int]) -> _Named:
    if not isinstance(hypotheses, Combination):
        return _Named(hypotheses, nt.Script(f"F{next(numbers)}"))
    parts = tuple(_named(part, numbers) for part in hypotheses._parts)
    names = [part.name for part in parts]
    if hypotheses._factor is not None:
        return _Named(hypotheses, nt.Product(written(hypotheses._factor), names[0]), parts)
    if hypotheses._operation == "hull":
        return _Named(hypotheses, nt.Call(nt.Mark("conv"), names[0]), parts)
    return _Named(
        hypotheses, nt.Terms(*names) if hypotheses._operation == "sum" else nt.joined("∪", names), parts
    )


def _reduce(work: Work, before: sp.Expr, named: _Named, factor: sp.Expr) -> Score:
    hypotheses, dimension = named.hypotheses, work.setting.dimension
    if isinstance(hypotheses, Combination):
        return _reduce_combination(work, before, hypotheses, named.parts, factor)
    if isinstance(hypotheses, FiniteClass):
        return reduce_finite(work, before, named.name, hypotheses, factor)
    if isinstance(hypotheses, KernelClass):
        return reduce_kernel(work, before, named.name, hypotheses, factor)
    assert isinstance(hypotheses, HypothesisClass)
    declaration = hypotheses._declaration
    if not isinstance(dimension, int):
        return reduce_in_any_dimension(work, before, named.name, declaration, factor)
    instance = instantiate(declaration, work.setting, dimension)
    work.givens.append(class_given(named.name, declaration, instance))
    return reduce_declared(work, before, declaration, instance, factor)


def _reduce_combination(
    work: Work, before: sp.Expr, combination: Combination, parts: tuple[_Named, ...], factor: sp.Expr
) -> Score:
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
