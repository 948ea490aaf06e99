"""A ball in a reproducing kernel Hilbert space, restricted to the sample."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.indices import OTHER_POINT, POINT, SIGMA
from symbound.derivation.name_clashes import AuxiliarySymbol, free_name
from symbound.derivation.steps import Prose, say
from symbound.errors import InputError
from symbound.lemmas.support_lemmas import SUPPORT_RKHS_BALL
from symbound.model.sets.parameter_set import Maximiser, ParameterSet, Quadratic, unless_zero
from symbound.numerics.facts import Facts
from symbound.numerics.interval_evaluation import constant_bounds
from symbound.numerics.intervals import Bounds
from symbound.numerics.polyhedra import Vector, inner

NOT_A_KERNEL = (
    "The kernel is not positive semidefinite on this sample, so it defines no function space. Use another."
)
KERNEL = AuxiliarySymbol("k")


@dataclass(frozen=True)
class KernelBall(ParameterSet):
    """A ball of functions f = Σ α_i k(x_i, ·). The maximiser is the vector α, and v is the sign vector."""

    lemma = SUPPORT_RKHS_BALL
    is_euclidean = True
    exact_gram: Callable[[], tuple[Vector, ...]]  # each is costly, and so made only when it is needed
    gram_bounds: Callable[[], Bounds]
    radius: sp.Expr

    @cached_property
    def gram(self) -> tuple[Vector, ...]:
        return self.exact_gram()

    @property
    def centre(self) -> Vector:
        return (sp.S.Zero,) * len(self.symbols)

    @property
    def quadratic(self) -> Quadratic | None:
        return Quadratic(self.radius, self.gram) if len(self.symbols) <= limits.EXACT_KERNEL_POINTS else None

    @cached_property
    def form_bounds(self) -> Bounds:
        return self.gram_bounds() * constant_bounds(self.radius**2)

    def normalised(self) -> tuple[sp.Expr, ParameterSet]:
        return self.radius, replace(self, radius=sp.S.One)

    def _square(self, v: Vector, facts: Facts) -> sp.Expr:
        diagonal = (row[i] for i, row in enumerate(self.gram))  # each σ_i² is 1
        square = sp.Add(*diagonal, *(2 * v[i] * inner(row[:i], v) for i, row in enumerate(self.gram)))
        if facts.positive(-square):
            raise InputError(NOT_A_KERNEL)
        return square

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return self.radius * sp.sqrt(self._square(v, facts)) if any(v) else sp.S.Zero

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        square = self._square(v, facts)
        if facts.zero(square):
            return Maximiser(self.centre)
        return Maximiser(
            unless_zero(square, tuple(self.radius * s / sp.sqrt(square) for s in v), self.centre, facts)
        )

    def written(self) -> sp.Expr:
        return written_ball(self.radius)

    def written_support(self, v: Vector) -> sp.Expr:
        if len(v) > limits.TABLE_POINTS:
            return written_supremum(self.radius, sp.Integer(len(v)))
        pairs = (
            nt.product(2 * row[k], v[i], v[k])
            for i, row in enumerate(self.gram)
            for k in range(i + 1, len(v))
        )
        return nt.product(
            self.radius, nt.Root(nt.terms(sp.Add(*(row[i] for i, row in enumerate(self.gram))), *pairs))
        )

    def explanation(self, v: Vector) -> Prose:
        return explanation(self.radius, sp.Integer(len(v)), set(map(str, self.radius.free_symbols)))


def written_ball(radius: sp.Expr) -> sp.Expr:
    return nt.Chain(nt.Norm(sp.Symbol("f"), KERNEL), "≤", radius)


def written_supremum(radius: sp.Expr, size: sp.Expr) -> sp.Expr:
    term = nt.Product(
        SIGMA[POINT], SIGMA[OTHER_POINT], sp.IndexedBase(AuxiliarySymbol("K"))[POINT, OTHER_POINT]
    )
    return nt.product(radius, nt.Root(nt.Total(nt.Total(term, OTHER_POINT, size), POINT, size)))


def explanation(radius: sp.Expr, size: sp.Expr, taken: Container[str]) -> Prose:
    f, g, x = sp.Symbol("f"), AuxiliarySymbol("g"), sp.IndexedBase("x")
    section = nt.Call(KERNEL, x[POINT], nt.Mark("·"))
    return say(
        "By the reproducing property {}, so the sum is {} with {}. By Cauchy-Schwarz this is at most {}, "
        "with equality when {} is a positive multiple of {}. The Gram matrix {} gives the norm of {}. A "
        "maximiser has the form {}.",
        nt.Chain(nt.Call(f, x[POINT]), "=", nt.Inner(f, section)),
        nt.Inner(f, g),
        nt.Chain(g, "=", nt.Total(nt.Product(SIGMA[POINT], section), POINT, size)),
        nt.product(radius, nt.Norm(g, KERNEL)),
        f,
        g,
        nt.Chain(
            sp.IndexedBase(AuxiliarySymbol("K"))[POINT, OTHER_POINT],
            "=",
            nt.Call(KERNEL, x[POINT], x[OTHER_POINT]),
        ),
        g,
        nt.Total(nt.Product(sp.IndexedBase(free_name(["alpha"], taken))[POINT], section), POINT, size),
    )
