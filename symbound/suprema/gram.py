"""The Gram matrix of a kernel on the sample, with checks that it is symmetric and semidefinite."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice

import numpy as np
import sympy as sp

from symbound import limits
from symbound.derivation.indices import COORDINATE, INPUT, OTHER_POINT, POINT
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError, SymboundError, TooLargeError
from symbound.language.numbers import substitute
from symbound.language.to_sympy import Reader
from symbound.model.domain import DeclaredDomain
from symbound.model.function_classes import KernelClass
from symbound.model.instance import check_coordinates
from symbound.model.pointwise import inputs_of
from symbound.model.sample import Sample
from symbound.model.sets import kernel_ball as rkhs
from symbound.model.setting import Setting
from symbound.model.single_predictor import singleton_class
from symbound.numerics.columnwise import rational_values
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, matrix_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector, unit_vector
from symbound.numerics.semidefinite import is_nearly_semidefinite, is_semidefinite

_NOT_SYMMETRIC = "The kernel is not symmetric: k(x, z) must equal k(z, x). Correct its formula."
_REFUTED = (
    "This is no kernel: it is not positive semidefinite on some points that can occur. Use another, or "
    "declare a support on which it is one."
)
_WIDE = 16  # the dimension above which sympy is slow on sums over the coordinates
_TRIED_POINTS = 6


class Gram:
    """The Gram matrix of a kernel, computed only when needed. `entry` is the kernel at x_i and x_l."""

    def __init__(self, declared: KernelClass, setting: Setting) -> None:
        reader = _reader(setting, declared)
        self.setting, self._declared = setting, declared
        self.entry = reader.scalar(declared._kernel)
        self._requirements = reader.requirements

    @property
    def is_numeric(self) -> bool:
        constants = self.setting.symbols.values()
        return self.setting.is_stored_as_floats and self.entry.free_symbols.isdisjoint(constants)

    @property
    def is_small(self) -> bool:
        return self.setting.count is not None and self.setting.count <= limits.EXACT_KERNEL_POINTS

    def check_formula(self) -> None:
        """Check that the formula is symmetric and, if the sample is symbolic, try it on a few points."""
        if sp.expand(self.entry - self.entry.xreplace({POINT: OTHER_POINT, OTHER_POINT: POINT})) != 0:
            raise InputError(_NOT_SYMMETRIC)
        if self.setting.count is None:
            self._check_somewhere()

    def _check_somewhere(self) -> None:
        """Check the Gram matrix of a few points of the support, which refutes most non-kernels."""
        setting = self.setting
        try:
            points = list(islice(_points_in_support(setting), _TRIED_POINTS))
            sample = Sample(points)._with(constants=setting.constants)
            matrix = Gram(self._declared, Setting(self._declared, sample)).exact
        except SymboundError:  # no point was found, or the formula is undefined there
            return
        if _is_kernel(matrix, setting.facts) is False:
            raise InputError(_REFUTED)

    def check_exactly(self) -> tuple[Prose, ...]:
        """Check the exact matrix, and return the premises that this proves."""
        if (verdict := _is_kernel(self.exact, self.setting.facts)) is False:
            raise InputError(rkhs.NOT_A_KERNEL)
        return (say("the Gram matrix is symmetric{}", " and positive semidefinite" if verdict else ""),)

    @cached_property
    def exact(self) -> tuple[Vector, ...]:
        setting, entry = self.setting, self.entry
        assert isinstance(setting.dimension, int) and setting.count is not None
        if setting.count > limits.EXACT_GRAM_POINTS:
            raise TooLargeError(
                f"An exact Gram matrix is limited to {limits.EXACT_GRAM_POINTS} points. Use fewer of them."
            )
        others = setting.coordinates(setting.dimension, OTHER_POINT)
        rows = []
        for point in zip(*map(setting.values, setting.coordinates(setting.dimension))):
            values = dict(zip(others, point))
            for requirement in self._requirements:
                setting.require_at_points(
                    replace(requirement, condition=substitute(requirement.condition, values))
                )
            if setting.dimension <= _WIDE:
                rows.append(setting.values(substitute(entry, values)))
        rows = rows or self._wide_rows(setting.dimension)
        for i, row in enumerate(rows):
            if not all(
                row[k] == rows[k][i] or setting.facts.zero(sp.expand(row[k] - rows[k][i])) for k in range(i)
            ):
                raise InputError(_NOT_SYMMETRIC)
        return tuple(rows)

    def _wide_rows(self, dimension: int) -> list[Vector]:
        """Compute the exact rows in a high dimension.

        Both points are substituted at once, since sympy is slow to build a long sum that still has symbols.
        """
        setting = self.setting
        inputs, others = setting.coordinates(dimension), setting.coordinates(dimension, OTHER_POINT)
        columns = {x: setting.values(x) for x in inputs}
        points = list(zip(*columns.values()))
        long_sums = [part for part in self.entry.atoms(sp.Add) if len(part.args) > _WIDE]
        rows = []
        for other in points:
            both = columns | {z: (value,) * len(points) for z, value in zip(others, other)}
            known = {part: found for part in long_sums if (found := rational_values(part, both, len(points)))}
            at_points = (dict(zip((*both, *known), row)) for row in zip(*both.values(), *known.values()))
            rows.append(tuple(substitute(self.entry, values) for values in at_points))
        return rows

    def bounds(self) -> Bounds:
        """Enclose the matrix. If it is too large for the exact check, this also checks it, in floats."""
        return self._in_floats if self.is_numeric and not self.is_small else matrix_bounds(self.exact)

    @cached_property
    def _in_floats(self) -> Bounds:
        setting, entry = self.setting, self.entry
        assert isinstance(setting.dimension, int) and setting.count is not None
        if setting.count > limits.KERNEL_POINTS:
            raise TooLargeError(
                f"A Gram matrix is limited to {limits.KERNEL_POINTS:,} points. Use fewer of them."
            )
        point, other = (
            setting.coordinates(setting.dimension),
            setting.coordinates(setting.dimension, OTHER_POINT),
        )
        data = inputs_of(setting, sp.Tuple(*point))
        low, high = np.empty((2, setting.count, setting.count))
        step = max(1, 2**18 // (setting.count * setting.dimension))
        for rows in (slice(start, start + step) for start in range(0, setting.count, step)):
            values = {z: data[x][rows, None] for x, z in zip(point, other)}
            evaluation = Evaluation({**data, **values})
            for requirement in self._requirements:
                if not evaluation.truth(requirement.condition)[0].all():
                    raise requirement.place.error(
                        f"'{requirement.place.text}' may be undefined on the sample."
                    )
            low[rows], high[rows] = evaluation(entry).low, evaluation(entry).high
        if not (np.isfinite(low).all() and np.isfinite(high).all()):
            raise InputError("The kernel passes the range of floats on this sample. Rescale the data.")
        if (low > high.T).any():
            raise InputError(_NOT_SYMMETRIC)
        if not is_nearly_semidefinite((low + high) / 2, float((high - low).sum(axis=1).max())):
            raise InputError(rkhs.NOT_A_KERNEL)
        return Bounds(low, high)


def _is_kernel(matrix: tuple[Vector, ...], facts: Facts) -> bool | None:
    """Whether the matrix is positive semidefinite, or None if that is unknown.

    A matrix with symbols can only be refuted: by its diagonal, or by a 2 by 2 minor of its first rows.
    """
    if all(value.is_number for row in matrix for value in row):
        return is_semidefinite(matrix)
    pairs = combinations(range(min(len(matrix), _TRIED_POINTS)), 2)
    minors = (matrix[i][i] * matrix[k][k] - matrix[i][k] ** 2 for i, k in pairs)
    diagonal = (row[i] for i, row in enumerate(matrix))
    signs = (facts.signs(value) for value in (*diagonal, *minors))
    return False if any(each in ({-1}, {-1, 0}) for each in signs) else None


def _points_in_support(setting: Setting) -> Iterator[tuple[sp.Expr, ...]]:
    """Yield points of the support on the diagonal and the first two axes. A symbolic d counts as 2."""
    declared = setting.sample._support_only() if setting.sample else Sample.symbolic("n")
    dimension = setting.dimension if isinstance(setting.dimension, int) else 2
    if dimension > _WIDE:
        return
    anywhere = Setting(singleton_class("0"), declared._with(dimension=dimension), more=setting.constants)
    inputs = anywhere.coordinates(dimension)
    span = DeclaredDomain(anywhere).span(inputs[0])
    ends = [
        end for end in (span.high, span.low, span.middle if span.is_bounded else sp.S.Zero) if end.is_finite
    ]
    values = [*ends, *map(sp.Rational, ("1", "0", "-1", "1/2", "2", "-1/2", "1/4", "3", "1/10"))]
    points = (
        point
        for value in values
        for point in (
            (value,) * dimension,
            *(unit_vector(k, dimension, value) for k in range(min(dimension, 2))),
        )
    )
    for point in dict.fromkeys(points):
        if anywhere.facts.holds(substitute(anywhere.support, dict(zip(inputs, point)))):
            yield point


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
