"""The interface of a parameter set, and unions of such sets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import sympy as sp

from symbound import mentions
from symbound.derivation import notation as nt
from symbound.derivation.steps import Instance, Lemma, Prose
from symbound.errors import UnsupportedError
from symbound.model.recognition.constraints import Knowledge, Relation, Symbols
from symbound.model.sets.region import Region
from symbound.numerics import intervals as iv
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import Evaluation, array_bounds, constant_bounds, matrix_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector, inner

_MOST_BRANCHES = 8
Sparse = dict[int, sp.Expr]  # the coordinates of a vector that are not 0


@dataclass(frozen=True)
class Maximiser:
    """Where the supremum is reached or, if it is not attained, the point that is approached."""

    point: Vector | None
    attained: bool | None = True


@dataclass(frozen=True)
class Quadratic:
    """A support function that is radius·sqrt(vᵀ·matrix·v), up to a linear term."""

    radius: sp.Expr
    matrix: Sequence[Vector]


@dataclass(frozen=True)
class ParameterSet(ABC):
    """A set W of values for `symbols`, with its support function h(v) = sup over W of <w, v>.

    An unbounded set is a bounded core plus the cone of its `rays`. Where <ray, v> > 0 for some ray,
    h(v) is infinite; callers see to that, and the methods here cover every other v.
    """

    lemma: ClassVar[Lemma]
    symbols: Symbols
    constraints: tuple[sp.Basic, ...] = field(default=(), kw_only=True, compare=False)  # as they were typed

    @classmethod
    def matching(cls, symbols: Symbols, relations: Sequence[Relation], knowledge: Knowledge) -> Self | None:
        """The set that these relations describe together, if it is of this kind. No two kinds may both match.

        It is asked for each group of two or more linked parameters. What no kind matches becomes a box, a
        polyhedron, a union of those, or a `Region`.
        """
        return None

    @abstractmethod
    def support(self, v: Vector, facts: Facts) -> sp.Expr: ...

    @abstractmethod
    def maximiser(self, v: Vector, facts: Facts) -> Maximiser: ...

    @abstractmethod
    def written(self) -> sp.Expr:
        """The condition that defines the set."""

    @abstractmethod
    def written_support(self, v: Vector) -> sp.Expr: ...

    @abstractmethod
    def explanation(self, v: Vector) -> Prose:
        """Why the support function is what it is, for a student."""

    def instance(self, v: Vector) -> Instance:
        """The values at which a formula of the set's lemma gives its support function, if one does."""
        return ()

    @property
    def rays(self) -> tuple[Vector, ...]:
        return ()

    @property
    def is_closed(self) -> bool:
        return True

    @property
    def is_finite(self) -> bool:
        """Whether the set consists of just its `corners`."""
        return False

    def conditions(self, facts: Facts) -> Sequence[sp.Basic]:
        """The relations that describe the set, unless it is finite."""
        return self.constraints

    @property
    def centre(self) -> Vector | None:
        """The point about which the core is symmetric, if there is one."""
        return None

    @property
    def corners(self) -> Sequence[Vector] | None:
        """Finitely many points with the same closed hull as the core, if there are such."""
        return None

    @property
    def sparse_corners(self) -> Sequence[Sparse] | None:
        """The `corners`, each as a map of its nonzero coordinates."""
        corners = self.corners
        return None if corners is None else [sparse(corner) for corner in corners]

    @property
    def quadratic(self) -> Quadratic | None:
        return None

    @property
    def is_euclidean(self) -> bool:
        """Whether the support function is the root of a quadratic form, up to a linear term."""
        return False

    @cached_property
    def form_bounds(self) -> Bounds:
        """Enclose the matrix of a Euclidean set's quadratic form, times the squared radius."""
        assert self.quadratic is not None
        return matrix_bounds(self.quadratic.matrix) * constant_bounds(self.quadratic.radius**2)

    @cached_property
    def corner_bounds(self) -> Bounds:
        """Enclose the `corners` in a matrix, with a column for each."""
        assert self.corners is not None
        return matrix_bounds(list(zip(*self.corners)))

    @property
    def support_operations(self) -> int:
        """The rough number of operations that `enclose_support` takes for one v."""
        size = len(self.symbols)
        return 100 * size + (size + 30) * len(self.corners or self.symbols)

    def enclose_support(self, v: Bounds) -> Bounds:
        """The support function on intervals of floats. The last axis of `v` holds the coordinates."""
        if self.is_euclidean:
            spread = iv.sqrt(iv.total(iv.matrix_product(v, self.form_bounds) * v))
            centre = self.centre or ()
            return spread + iv.total(v * array_bounds(centre)) if any(centre) else spread
        if self.corners is not None:
            values = iv.matrix_product(v, self.corner_bounds)
            return Bounds(values.low.max(axis=-1), values.high.max(axis=-1))
        sums = {sp.Dummy(real=True): v[..., k] for k in range(len(self.symbols))}
        return Evaluation(sums)(self.support(tuple(sums), Facts()))

    def normalised(self) -> tuple[sp.Expr, "ParameterSet"]:
        """Factor out any symbolic radius, as (unit, set). The mean over the signs is kept."""
        return sp.S.One, self

    def in_any_dimension(self, v: sp.Expr, v_j: sp.Expr, j: sp.Symbol, d: sp.Expr) -> sp.Expr:
        """The support function of the same set in d dimensions, at a vector v with coordinates v_j."""
        raise UnsupportedError("This parameter set needs a fixed dimension. ", mentions.GIVE_DIMENSION)

    def explanation_in_any_dimension(self, w: sp.Symbol, v: sp.Expr, v_j: sp.Expr) -> Prose:
        return replace(self, symbols=(w,)).explanation((v,))

    def _member_of(self, domain: sp.Expr) -> sp.Expr:
        return nt.Chain(nt.row(self.symbols), "∈", domain)


@dataclass(frozen=True)
class Alternatives:
    """A union of sets. Each option is a product of sets over the same symbols."""

    symbols: Symbols
    options: tuple[tuple["Factor", ...], ...]

    def written(self) -> sp.Expr:
        return nt.joined(
            "or", [nt.joined("and", [part.written() for part in option]) for option in self.options]
        )


Shape = ParameterSet | Region
Factor = Shape | Alternatives


def sparse(vector: Vector) -> Sparse:
    return {k: a for k, a in enumerate(vector) if a != 0}


def at_corners(shape: ParameterSet, v: Vector) -> list[sp.Expr]:
    """Return <corner, v> for each corner."""
    return [inner(list(corner.values()), [v[k] for k in corner]) for corner in shape.sparse_corners or ()]


def point_of_largest(values: Sequence[sp.Expr], points: Sequence[Vector], facts: Facts) -> Vector | None:
    """The point with the largest value. Where that depends on symbols, its coordinates go by cases."""
    kept = facts.contenders(values)
    if len(kept) == 1:
        return points[kept[0]]
    if len(kept) > _MOST_BRANCHES:
        return None
    # Against 0, because Piecewise can recurse without end on a relation with two symbolic sides.
    wins = [
        sp.And(*(sp.Ge(values[index] - values[later], 0, evaluate=False) for later in kept[place + 1 :]))
        for place, index in enumerate(kept)
    ]
    return tuple(
        choices[0] if len(set(choices)) == 1 else sp.Piecewise(*zip(choices, wins), evaluate=False)
        for choices in zip(*(points[index] for index in kept))
    )


def unless_zero(size: sp.Expr, point: Vector, fallback: Vector, facts: Facts) -> Vector:
    """Return `point`, whose formula divides by `size`, with `fallback` for the case that `size` is 0."""
    if facts.nonzero(size):
        return point
    nonzero = sp.Ne(size, 0, evaluate=False)
    return tuple(sp.Piecewise((a, nonzero), (b, True)) for a, b in zip(point, fallback))
