"""The supremum over a ball in the space of a kernel."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import COORDINATE, INPUT, OTHER_POINT, POINT, SIGMA
from symbound.derivation.steps import EVALUATION, Equation, Given, Prose, say
from symbound.errors import InputError, TooLargeError
from symbound.language.meaning import Reader
from symbound.language.numbers import substitute
from symbound.model.classes import KernelClass
from symbound.model.columns import inputs_of
from symbound.model.instance import check_coordinates
from symbound.model.sets import kernel as rkhs
from symbound.model.setting import Setting
from symbound.model.written import written
from symbound.numerics.evaluation import Evaluation, matrix_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.matrices import is_nearly_semidefinite, is_semidefinite
from symbound.numerics.polyhedra import Vector
from symbound.suprema.block import Block
from symbound.suprema.rewriting import FUNCTION, Rewrite, Work
from symbound.suprema.scores import Formula, Score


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
    """An entry of the Gram matrix, and what was checked of the matrix."""
    reader = _reader(setting, declared)
    entry = reader.scalar(declared._kernel)
    is_numeric = setting.is_stored_as_floats and entry.free_symbols.isdisjoint(setting.symbols.values())
    if setting.count is not None and setting.count <= limits.EXACT_KERNEL_POINTS:
        return entry, _checked(_gram(setting, entry, reader), setting)
    if is_numeric and setting.size <= limits.KERNEL_POINTS:
        _gram_bounds(setting, entry, reader)
    else:
        _check_symmetric(entry)
    return entry, ()


def _check_symmetric(entry: sp.Expr) -> None:
    if sp.expand(entry - entry.xreplace({POINT: OTHER_POINT, OTHER_POINT: POINT})) != 0:
        raise InputError(_NOT_SYMMETRIC)


def reduce_kernel(
    work: Work, before: sp.Expr, name: sp.Expr, declared: KernelClass, factor: sp.Expr
) -> Score:
    setting = work.setting
    own_radius = kernel_radius(declared, setting)
    radius = setting.facts.absolute(factor) * own_radius
    work.givens.append(kernel_given(name, declared, own_radius))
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
        _check_symmetric(entry)
        ranges = (OTHER_POINT, 1, setting.size), (POINT, 1, setting.size)
        form = nt.Shown(
            rewrite.after, radius * sp.sqrt(sp.Sum(SIGMA[POINT] * SIGMA[OTHER_POINT] * entry, *ranges))
        )
        work.rewrites.append(
            replace(rewrite, after=form, equations=(Equation(gram[POINT, OTHER_POINT], entry),))
        )
        return Formula(form, (), is_even=True)
    exact = cache(partial(_gram, setting, entry, reader))
    is_numeric = setting.is_stored_as_floats and entry.free_symbols.isdisjoint(setting.symbols.values())
    bounds = cache(
        lambda: (
            _gram_bounds(setting, entry, reader)
            if is_numeric and setting.size > limits.EXACT_KERNEL_POINTS
            else matrix_bounds(exact())
        )
    )
    if setting.count <= limits.EXACT_KERNEL_POINTS or not is_numeric:
        rows = [
            Equation(nt.Row(*(gram[i, k] for k in range(1, len(row) + 1))), nt.Row(*row))
            for i, row in enumerate(exact(), 1)
        ]
        rewrite = replace(
            rewrite,
            equations=tuple(rows) * (len(rows) <= limits.TALLY_POINTS),
            checked=_checked(exact(), setting),
        )
    else:
        bounds()  # which refuses what is plainly no kernel
    work.rewrites.append(rewrite)
    key = setting.parameter("alpha")
    ball = rkhs.KernelBall(tuple(sp.Dummy() for _ in range(setting.count)), exact, bounds, radius)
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
    if setting.count > limits.EXACT_GRAM_POINTS:
        raise TooLargeError(
            f"An exact Gram matrix is limited to {limits.EXACT_GRAM_POINTS} points. Use fewer of them."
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


def _gram_bounds(setting: Setting, entry: sp.Expr, reader: Reader) -> Bounds:
    assert isinstance(setting.dimension, int) and setting.count is not None
    if setting.count > limits.KERNEL_POINTS:
        raise TooLargeError(
            f"A Gram matrix is limited to {limits.KERNEL_POINTS:,} points. Use fewer of them."
        )
    point, other = setting.coordinates(setting.dimension), setting.coordinates(setting.dimension, OTHER_POINT)
    data = inputs_of(setting, sp.Tuple(*point))
    low, high = np.empty((2, setting.count, setting.count))
    step = max(1, 2**18 // (setting.count * setting.dimension))
    for rows in (slice(start, start + step) for start in range(0, setting.count, step)):
        values = {z: Bounds(data[x].low[rows, None], data[x].high[rows, None]) for x, z in zip(point, other)}
        evaluation = Evaluation({**data, **values})
        for requirement in reader.requirements:
            if not evaluation.truth(requirement.condition)[0].all():
                raise requirement.place.error(f"'{requirement.place.text}' may be undefined on the sample.")
        low[rows], high[rows] = evaluation(entry).low, evaluation(entry).high
    if not (np.isfinite(low).all() and np.isfinite(high).all()):
        raise InputError("The kernel passes the range of floats on this sample. Rescale the data.")
    if (low > high.T).any():
        raise InputError(_NOT_SYMMETRIC)
    if not is_nearly_semidefinite((low + high) / 2, float((high - low).sum(axis=1).max())):
        raise InputError(rkhs.NOT_A_KERNEL)
    return Bounds(low, high)


def _checked(matrix: tuple[Vector, ...], setting: Setting) -> tuple[Prose, ...]:
    is_numeric = all(value.is_number for row in matrix for value in row)
    verdict = is_semidefinite(matrix) if is_numeric else None
    if verdict is False or any(setting.facts.positive(-row[i]) for i, row in enumerate(matrix)):
        raise InputError(rkhs.NOT_A_KERNEL)
    return (say("the Gram matrix is symmetric{}", " and positive semidefinite" if verdict else ""),)
