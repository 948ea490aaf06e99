"""An ellipsoid, which may be unbounded along the null space of its matrix."""

from dataclasses import dataclass
from typing import Self

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation.matrix_nodes import Array
from symbound.derivation.notation.textbook_form import factored, relation_mark
from symbound.derivation.steps import Instance, Prose, at, say
from symbound.lemmas.support_lemmas import SUPPORT_ELLIPSOID
from symbound.model.recognition.constraints import Knowledge, Symbols
from symbound.model.recognition.norm_constraints import as_powers, require_radius, root_of
from symbound.model.sets.parameter_set import Maximiser, Quadratic, unless_zero
from symbound.model.sets.round_set import RoundSet
from symbound.numerics.facts import Facts
from symbound.numerics.polyhedra import Vector, inner
from symbound.numerics.semidefinite import semidefinite_rank


@dataclass(frozen=True)
class Ellipsoid(RoundSet):
    lemma = SUPPORT_ELLIPSOID
    is_euclidean = True
    matrix: tuple[Vector, ...]
    inverse: tuple[Vector, ...]
    null_space: tuple[Vector, ...]

    @classmethod
    def _of_bound(
        cls, body: sp.Expr, operator: str, bound: sp.Expr, symbols: Symbols, knowledge: Knowledge
    ) -> Self | None:
        facts = knowledge.facts
        if not _is_quadratic(body, symbols) or as_powers(body, symbols, facts):  # the latter is a Ball
            return None
        origin = dict.fromkeys(symbols, sp.S.Zero)
        matrix = (sp.hessian(body, symbols) / 2).expand()
        slope = sp.Matrix([body.diff(symbol).xreplace(origin) for symbol in symbols])
        rank = semidefinite_rank(matrix.tolist(), facts)
        if not rank:
            return None
        lines = [] if rank == len(symbols) else matrix.nullspace(simplify=True)
        if len(lines) != len(symbols) - rank or any(sp.expand(line.dot(slope)) != 0 for line in lines):
            return None
        inverse = (matrix.pinv() if lines else matrix.inv()).applyfunc(sp.cancel)
        middle = tuple((-inverse * slope / 2).applyfunc(sp.cancel))
        square = sp.cancel(bound - body.xreplace(dict(zip(symbols, middle))))
        require_radius(square, operator == "<", knowledge)
        radius = root_of(sp.factor(square), sp.Integer(2), knowledge.facts)
        return cls(symbols, middle, radius, operator, _rows(matrix), _rows(inverse), tuple(map(tuple, lines)))

    @property
    def rays(self) -> tuple[Vector, ...]:
        return tuple(tuple(sign * a for a in line) for line in self.null_space for sign in (1, -1))

    @property
    def centre(self) -> Vector:
        return self.middle

    @property
    def quadratic(self) -> Quadratic:
        return Quadratic(self.radius, self.inverse)

    def support(self, v: Vector, facts: Facts) -> sp.Expr:
        return inner(self.middle, v) + self.radius * sp.sqrt(_form(self.inverse, v))

    def maximiser(self, v: Vector, facts: Facts) -> Maximiser:
        square = _form(self.inverse, v)
        anywhere = self.middle
        if self.operator == "=":
            anywhere = self._along(next(row for row in self.matrix if any(row)))
        if facts.zero(square):
            return Maximiser(anywhere)
        return Maximiser(unless_zero(square, self._along(v), anywhere, facts), self._attains(square, facts))

    def _along(self, v: Vector) -> Vector:
        size = sp.sqrt(_form(self.inverse, v))
        return tuple(c + self.radius * inner(row, v) / size for c, row in zip(self.middle, self.inverse))

    def written(self) -> sp.Expr:
        offsets = tuple(nt.terms(w, -c) for w, c in zip(self.symbols, self.middle))
        return nt.Chain(_written_form(self.matrix, offsets), relation_mark(self.operator), self.radius**2)

    def written_support(self, v: Vector) -> sp.Expr:
        spread = nt.product(factored(self.radius), nt.Root(_written_form(self.inverse, v)))
        return nt.terms(nt.combination(self.middle, v), spread)

    def instance(self, v: Vector) -> Instance:
        if len(v) != 2 or self.null_space:
            root = nt.Root(Array(*(nt.Row(*row) for row in self.matrix)))
            z = nt.Row(*(nt.combination(row, v) for row in self.inverse))
            return at(w=nt.Row(*self.symbols), c=nt.Row(*self.middle), u=root, z=z, B=self.radius)
        ((a, b), (_, c)), (p, q) = self.matrix, self.middle
        return at(u=v[0], v=v[1], p=p, q=q, a=a, b=b, c=c, B=self.radius)

    def explanation(self, v: Vector) -> Prose:
        a, c, w, z = AuxiliarySymbol("A"), AuxiliarySymbol("c"), sp.Symbol("w"), AuxiliarySymbol("v")
        offset = nt.Terms(w, -c)
        return say(
            "The set is {}, with centre {} and a matrix {} with rows {}. Cauchy-Schwarz in the inner "
            "product of {} bounds {} by {}, with equality when {} points along {}{}.",
            nt.Chain(nt.Inner(offset, nt.Product(a, offset)), relation_mark(self.operator), self.radius**2),
            nt.Chain(c, "=", nt.Row(*self.middle)),
            a,
            nt.Listing(*(nt.Row(*row) for row in self.matrix)),
            a,
            nt.Inner(offset, z),
            nt.product(self.radius, nt.Root(nt.Inner(z, nt.Product(nt.Power(a, -1), z)))),
            offset,
            nt.Product(nt.Power(a, -1), z),
            ". The matrix is singular, so the inverse is the pseudo-inverse" if self.null_space else "",
        )


def _is_quadratic(body: sp.Expr, symbols: Symbols) -> bool:
    if len(symbols) > limits.ELLIPSOID_PARAMETERS or not body.is_polynomial(*symbols):
        return False
    if any(power.exp > 2 for power in body.atoms(sp.Pow) if power.base.has(*symbols)):
        return False  # before it is multiplied out
    return bool(sp.Poly(body, *symbols).total_degree() == 2)


def _rows(matrix: sp.Matrix) -> tuple[Vector, ...]:
    return tuple(map(tuple, matrix.tolist()))


def _form(matrix: tuple[Vector, ...], v: Vector) -> sp.Expr:
    return inner(v, [inner(row, v) for row in matrix])


def _written_form(matrix: tuple[Vector, ...], v: Vector) -> sp.Expr:
    return nt.terms(
        *(
            nt.product(row[k], nt.Power(v[k], 2)) if k == m else nt.product(2 * row[m], v[k], v[m])
            for k, row in enumerate(matrix)
            for m in range(k, len(v))
            if v[k] != 0
        )
    )
