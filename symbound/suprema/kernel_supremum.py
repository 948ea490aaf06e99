"""The supremum over a ball in a reproducing kernel Hilbert space."""

from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import OTHER_POINT, POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.steps import Equation, Given, Prose, say
from symbound.derivation.typed_notation import written
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.support_lemmas import SUPPORT_RKHS_BALL
from symbound.model.function_classes import KernelClass
from symbound.model.sets import kernel_ball as rkhs
from symbound.model.setting import Setting
from symbound.numerics.polyhedra import Vector
from symbound.suprema.gram import Gram
from symbound.suprema.objective import Objective
from symbound.suprema.rewrites import FUNCTION, Rewrite
from symbound.suprema.scores import FormulaScore, Score
from symbound.suprema.support_score import SupportScore

_GRAM = sp.IndexedBase(AuxiliarySymbol("K"))


def kernel_radius(declared: KernelClass, setting: Setting) -> sp.Expr:
    radius = setting.constant(declared._radius)
    setting.knowledge.require_order(sp.S.Zero, radius, False, "The class is empty: its radius is negative.")
    return radius


def kernel_given(name: sp.Expr, declared: KernelClass, radius: sp.Expr) -> Given:
    definition = nt.Chain(
        nt.Call(rkhs.KERNEL, sp.Symbol("x"), sp.Symbol("z")), "=", written(declared._kernel)
    )
    members = nt.Braces(nt.Chain(FUNCTION, ":", rkhs.written_ball(radius)))
    return Given(
        "Class", say("A ball in the space of the kernel {}.", definition), nt.Chain(name, "=", members)
    )


def check_kernel(declared: KernelClass, setting: Setting) -> tuple[sp.Expr, tuple[Prose, ...]]:
    """Check a kernel as far as the sample's size allows. Return k(x_i, x_l) and the premises proved."""
    gram = Gram(declared, setting)
    if gram.is_small:
        return gram.entry, gram.check_exactly()
    if gram.is_numeric and setting.size <= limits.KERNEL_POINTS:
        gram.bounds()
    else:
        gram.check_formula()
    return gram.entry, ()


def reduce_kernel(
    objective: Objective, before: sp.Expr, name: sp.Expr, declared: KernelClass, factor: sp.Expr
) -> Score:
    setting = objective.setting
    own_radius = kernel_radius(declared, setting)
    radius = setting.facts.absolute(factor) * own_radius
    objective.context.givens.append(kernel_given(name, declared, own_radius))
    gram = Gram(declared, setting)
    rewrite = Rewrite(
        before,
        rkhs.written_supremum(radius, setting.size),
        SUPPORT_RKHS_BALL,
        rkhs.explanation(radius, setting.size, setting.names),
        assumed=(say("{} is a positive semidefinite kernel", rkhs.KERNEL),),
    )
    if setting.count is None:
        gram.check_formula()
        ranges = (OTHER_POINT, 1, setting.size), (POINT, 1, setting.size)
        square = sp.Sum(SIGMA[POINT] * SIGMA[OTHER_POINT] * gram.entry, *ranges)
        form = nt.Shown(rewrite.after, radius * sp.sqrt(square))
        entry = Equation(_GRAM[POINT, OTHER_POINT], gram.entry)
        objective.rewrites.append(replace(rewrite, after=form, equations=(entry,)))
        return FormulaScore(form, (), is_even=True)
    if gram.is_small or not gram.is_numeric:
        rewrite = replace(rewrite, checked=gram.check_exactly(), equations=_written_rows(gram.exact))
    else:
        gram.bounds()
    objective.rewrites.append(rewrite)
    key, signs = setting.parameter("alpha"), objective.sums.signs
    ball = rkhs.KernelBall(tuple(sp.Dummy() for _ in signs), lambda: gram.exact, gram.bounds, radius)
    if (explicit := ball.written_support(signs)) != rewrite.after:
        reason = say("Write out the double sum, using {}.", nt.Chain(nt.Power(SIGMA[POINT], 2), "=", 1))
        objective.rewrite(rewrite.after, explicit, EVALUATION, reason)
    return SupportScore(
        ball, signs, lambda alpha, _: {key: tuple(a / factor for a in alpha) if factor != 0 else alpha}
    )


def _written_rows(matrix: tuple[Vector, ...]) -> tuple[Equation, ...]:
    if len(matrix) > limits.TALLY_POINTS:
        return ()
    return tuple(
        Equation(nt.Row(*(_GRAM[i, k] for k in range(1, len(row) + 1))), nt.Row(*row))
        for i, row in enumerate(matrix, 1)
    )
