"""Affine and quadratic functions of the parameters, and the flats on which some of them are 0.

The coefficients are rational functions of the constants.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import mul

from symbound.numerics.quotients import ONE, ZERO, Exact, divide

Vector = Sequence[Exact]


def dot(left: Vector, right: Vector) -> Exact:
    return sum(map(mul, left, right), ZERO)


def moved(point: Vector, step: Exact, direction: Vector) -> Vector:
    return [a + step * b for a, b in zip(point, direction)] if step else point


@dataclass(frozen=True)
class Affine:
    slope: Vector
    level: Exact

    def __call__(self, point: Vector) -> Exact:
        return dot(self.slope, point) + self.level


@dataclass(frozen=True)
class QuadraticFunction:
    """The function wᵀ·hessian·w/2 + slope·w + level."""

    hessian: Sequence[Vector]
    slope: Vector
    level: Exact

    def __call__(self, point: Vector) -> Exact:
        return dot(self.slope, point) + self.level + divide(self.curvature(point, point), 2 * ONE)

    def curvature(self, first: Vector, second: Vector) -> Exact:
        return dot(first, [dot(row, second) for row in self.hessian])

    def along(self, direction: Vector) -> Affine:
        """The derivative in a direction."""
        return Affine([dot(row, direction) for row in self.hessian], dot(self.slope, direction))

    def plus(self, weight: Exact, other: "QuadraticFunction") -> "QuadraticFunction":
        return QuadraticFunction(
            [moved(row, weight, extra) for row, extra in zip(self.hessian, other.hessian)],
            moved(self.slope, weight, other.slope),
            self.level + weight * other.level,
        )


@dataclass(frozen=True)
class Flat:
    """The points origin + Σ s_k·basis[k]. The s_k are the coordinates with the indices in `free`."""

    origin: Vector
    basis: Sequence[Vector]
    free: Sequence[int]

    @classmethod
    def everything(cls, size: int) -> "Flat":
        axes = range(size)
        return cls([ZERO] * size, [[ONE * int(j == k) for j in axes] for k in axes], list(axes))

    def where_zero(self, function: Affine, is_nonzero: Callable[[Exact], object]) -> "Flat | None":
        """Return the part on which the function is 0, or None if the function is constant on the flat."""
        rates = [dot(function.slope, direction) for direction in self.basis]
        pivot = next((k for k, rate in enumerate(rates) if is_nonzero(rate)), None)
        if pivot is None:
            return None

        def onto(vector: Vector, value: Exact) -> Vector:
            return moved(vector, divide(-value, rates[pivot]), self.basis[pivot])

        others = [k for k in range(len(rates)) if k != pivot]
        basis = [onto(self.basis[k], rates[k]) for k in others]
        return Flat(onto(self.origin, function(self.origin)), basis, [self.free[k] for k in others])

    def peak(self, function: QuadraticFunction, is_concave: Callable[[Exact], object]) -> Vector | None:
        """Return the stationary point, or None unless `is_concave` accepts each curvature on the way."""
        flat: Flat | None = self
        while flat and flat.basis:
            derivative = function.along(flat.basis[0])
            if not is_concave(dot(derivative.slope, flat.basis[0])):
                return None
            flat = flat.where_zero(derivative, bool)
        return flat.origin if flat else None
