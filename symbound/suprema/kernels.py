"""The supremum over a ball in the space of a kernel."""

from dataclasses import replace

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, INPUT, OTHER_POINT, POINT, SIGMA
from symbound.derivation.steps import EVALUATION, Equation, Given, Prose, say
from symbound.errors import InputError, TooLargeError
from symbound.language.meaning import Reader
from symbound.language.numbers import substitute
from symbound.model.classes import KernelClass
from symbound.model.instance import check_coordinates
from symbound.model.sets import kernel as rkhs
from symbound.model.setting import Setting
from symbound.model.written import written
from symbound.numerics.matrices import is_semidefinite
from symbound.numerics.polyhedra import Vector
from symbound.suprema.rewriting import FUNCTION, Rewrite, Work
from symbound.suprema.scores import Block, Formula, Score


def reduce_kernel(
    work: Work, before: sp.Expr, name: sp.Expr, declared: KernelClass, factor: sp.Expr
) -> Score:
    setting = work.setting
    own_radius = setting.constant(declared._radius)
    setting.knowledge.require_order(
        sp.S.Zero, own_radius, False, "The class is empty: its radius is negative."
    )
    radius = setting.facts.absolute(factor) * own_radius
    definition = nt.Chain(
        nt.Call(rkhs.KERNEL, sp.Symbol("x"), sp.Symbol("z")), "=", written(declared._kernel)
    )
    members = nt.Braces(nt.Chain(FUNCTION, ":", rkhs.written_ball(own_radius)))
    work.givens.append(
        Given("Class", say("A ball in the space of the kernel {}.", definition), nt.Chain(name, "=", members))
    )
    reader = _reader(setting, declared)
    entry = reader.scalar(declared._kernel)
    gram = sp.IndexedBase("K")
    rewrite = Rewrite(
        before,
        rkhs.written_supremum(radius, setting.size),
        rkhs.SUPPORT_RKHS_BALL,
        rkhs.explanation(radius, setting.size),
        assumed=(say("{} is a positive semidefinite kernel", rkhs.KERNEL),),
    )
    if setting.count is None:
        if sp.expand(entry - entry.xreplace({POINT: OTHER_POINT, OTHER_POINT: POINT})) != 0:
            raise InputError(_NOT_SYMMETRIC)
        ranges = (OTHER_POINT, 1, setting.size), (POINT, 1, setting.size)
        form = nt.Shown(
            rewrite.after, radius * sp.sqrt(sp.Sum(SIGMA[POINT] * SIGMA[OTHER_POINT] * entry, *ranges))
        )
        work.rewrites.append(
            replace(rewrite, after=form, equations=(Equation(gram[POINT, OTHER_POINT], entry),))
        )
        return Formula(form, (), is_even=True)
    matrix = _gram(setting, entry, reader)
    rows = tuple(
        Equation(nt.Row(*(gram[i, k] for k in range(1, len(row) + 1))), nt.Row(*row))
        for i, row in enumerate(matrix, 1)
    )
    work.rewrites.append(
        replace(
            rewrite,
            equations=rows if len(rows) <= limits.TALLY_POINTS else (),
            checked=_checked(matrix, setting),
        )
    )
    key = setting.parameter("alpha")
    ball = rkhs.KernelBall(tuple(sp.Dummy() for _ in matrix), matrix, radius)
    if (explicit := ball.written_support(work.sums.signs)) != rewrite.after:
        reason = say("Write out the double sum, using {}.", nt.Chain(nt.Power(SIGMA[POINT], 2), "=", 1))
        work.rewrites.append(Rewrite(rewrite.after, explicit, EVALUATION, reason))
    return Block(
        ball,
        work.sums.signs,
        lambda alpha, _: {key: tuple(a / factor for a in alpha) if factor != 0 else alpha},
    )


_NOT_SYMMETRIC = "The kernel is not symmetric: k(x, z) must equal k(z, x). Correct its formula."


def _reader(setting: Setting, declared: KernelClass) -> Reader:
    dimension = setting.dimension
    if not isinstance(dimension, int):
        scope = setting.scope({"x": (INPUT[POINT, COORDINATE],), "z": (INPUT[OTHER_POINT, COORDINATE],)})
        return Reader(scope, lambda terms: sp.Sum(sp.Add(*terms), (COORDINATE, 1, dimension)))
    scope = setting.scope(
        {"x": setting.coordinates(dimension), "z": setting.coordinates(dimension, OTHER_POINT)}
    )
    check_coordinates(declared._kernel, scope)
    return Reader(scope)


def _gram(setting: Setting, entry: sp.Expr, reader: Reader) -> tuple[Vector, ...]:
    assert isinstance(setting.dimension, int) and setting.count is not None
    if setting.count > limits.KERNEL_POINTS:
        raise TooLargeError(
            f"An exact Gram matrix is limited to {limits.KERNEL_POINTS} points. Use fewer of them."
        )
    others = setting.coordinates(setting.dimension, OTHER_POINT)
    rows = []
    for point in zip(*map(setting.values, setting.coordinates(setting.dimension))):
        values = dict(zip(others, point))
        for requirement in reader.requirements:
            setting.require_at_points(
                replace(requirement, condition=substitute(requirement.condition, values))
            )
        rows.append(setting.values(substitute(entry, values)))
    for i, row in enumerate(rows):
        if not all(
            row[k] == rows[k][i] or setting.facts.zero(sp.expand(row[k] - rows[k][i])) for k in range(i)
        ):
            raise InputError(_NOT_SYMMETRIC)
    return tuple(rows)


def _checked(matrix: tuple[Vector, ...], setting: Setting) -> tuple[Prose, ...]:
    is_numeric = all(value.is_number for row in matrix for value in row)
    verdict = is_semidefinite(matrix) if is_numeric else None
    if verdict is False or any(setting.facts.positive(-row[i]) for i, row in enumerate(matrix)):
        raise InputError(rkhs.NOT_A_KERNEL)
    return (say("the Gram matrix is symmetric{}", " and positive semidefinite" if verdict else ""),)
