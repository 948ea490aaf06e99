"""The steps that derive an exact least-squares fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import POINT
from symbound.derivation.name_clashes import AuxiliarySymbol
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.notation.matrix_nodes import Transposed
from symbound.derivation.steps import Equation, Proof, Prose, say
from symbound.learning.fitting.exact_matrices import simplest, times, transposed
from symbound.learning.fitting.family import ClassCase
from symbound.learning.fitting.fit_notation import (
    SHOWN_ROWS,
    at_solution,
    in_one_form,
    least,
    matrix,
    readable_value,
    vector,
    written_point,
    written_weights,
)
from symbound.learning.fitting.quadratic import Minimum, Quadratic
from symbound.learning.fitting.set_geometry import is_free
from symbound.learning.fitting.task import RIDGE, TARGET, BestFit
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.fitting_lemmas import FIRST_ORDER, MATRIX_FORM, NORMAL_EQUATIONS

_DESIGN, _SELECTOR, _IDENTITY, _GRADIENT = map(AuxiliarySymbol, "XJIg")
_LABELS = sp.Symbol("y")
_MOMENT, _SQUARE = (nt.Product(Transposed(left), _LABELS) for left in (_DESIGN, _LABELS))


@dataclass(frozen=True)
class Solution:
    """A solved least-squares problem, which can write its derivation."""

    task: BestFit
    case: ClassCase
    quadratic: Quadratic  # with the ridge
    found: Minimum

    def write(self, proof: Proof) -> None:
        """Add the steps that compute the least value of the objective."""
        self._matrix_form(proof)
        if self.found.how == "free":
            self._normal_equations(proof)
            self._two_terms(proof)
        else:
            self._constrained(proof)
            proof.equals(self._value, EVALUATION, say("Put in the weights."))

    @property
    def _value(self) -> sp.Expr:
        mean = self.quadratic(self.found.point) / self.task.size
        return readable_value(simplest(mean + self.task.fixed_penalty(self.case)))

    @property
    def _explained(self) -> tuple[sp.Expr, ...]:
        """The factors of ŵᵀXᵀy, the part of yᵀy that the fit explains."""
        return Transposed(self._best), Transposed(_DESIGN), _LABELS

    @property
    def _best(self) -> sp.Expr:
        return st.Hat(self.case.weights)

    @property
    def _is_penalised(self) -> list[bool]:
        return [weight != 0 for weight in self.task.ridges(self.case)]

    def _objective(self, w: sp.Expr) -> sp.Expr:
        errors = nt.Power(nt.Norm(nt.Terms(nt.Product(_DESIGN, w), -_LABELS), 2), 2)
        penalty = sp.S.Zero
        if any(self._is_penalised):
            penalty = nt.product(RIDGE, Transposed(w), 1 if all(self._is_penalised) else _SELECTOR, w)
        return self._mean(errors, penalty)

    def _mean(self, total: sp.Expr, penalty: sp.Expr = sp.S.Zero) -> sp.Expr:
        mean = nt.Product(nt.Over(1, self.task.size), total)
        return nt.terms(mean, penalty, self.task.fixed_penalty(self.case))

    @property
    def _gram(self) -> sp.Expr:
        gram = nt.Product(Transposed(_DESIGN), _DESIGN)
        if not any(self._is_penalised):
            return gram
        diagonal = _IDENTITY if all(self._is_penalised) else _SELECTOR
        return nt.Terms(gram, nt.product(self.task.size, RIDGE, diagonal))

    def _system(self, w: sp.Expr) -> sp.Expr:
        return nt.Chain(nt.Product(self._gram, w), "=", _MOMENT)

    def _like_data(self, values: Sequence[sp.Expr]) -> list[sp.Expr]:
        return list(map(self.task.setting.shown, values))

    def _values(self) -> list[Equation]:
        """Equations that give the two sides of the normal equations, and the best weights."""
        shown = matrix(list(map(self._like_data, self.quadratic.gram)))
        sides = [Equation(self._gram, shown)] if shown else []
        sides.append(Equation(_MOMENT, vector(self._like_data(self.quadratic.moment))))
        weights = list(map(simplest, self.found.point))
        if all(value.is_Rational for value in weights):
            return [*sides, Equation(self._best, vector(weights))]
        return sides + [
            Equation(st.Hat(w), readable_value(value)) for w, value in zip(self.case.parameters, weights)
        ]

    def _matrix_form(self, proof: Proof) -> None:
        task, case = self.task, self.case
        assert case.linear_form
        features, offset = case.linear_form
        reason = say(
            "The formula is linear in {}. Row {} of the matrix {} holds the features {} of point {}, and "
            "entry {} of the vector {} is {}.",
            written_weights(case), POINT, _DESIGN, nt.row(features), POINT,
            POINT, _LABELS, nt.terms(TARGET, -offset),
        )  # fmt: skip
        if any(self._is_penalised) and not all(self._is_penalised):
            diagonal = nt.Row(*map(int, self._is_penalised))
            reason += say(
                " The diagonal matrix {}, with diagonal {}, leaves the bias out.", _SELECTOR, diagonal
            )
        equations = self._data(features, TARGET - offset) if 0 < len(task.rows) <= SHOWN_ROWS else []
        proof.equals(
            least(self._objective(case.weights), case.weights), MATRIX_FORM, reason, equations=equations
        )

    def _data(self, features: Sequence[sp.Expr], target: sp.Expr) -> list[Equation]:
        *columns, labels = (self._like_data(self.task.values(each)) for each in (*features, target))
        shown = matrix(transposed(columns))
        return [Equation(_DESIGN, shown), Equation(_LABELS, vector(labels))] if shown else []

    def _normal_equations(self, proof: Proof) -> None:
        reason = say(
            "The objective is convex, so it is least where its gradient is zero: at a solution of {}. {} "
            "Multiplying out the square and using these equations leaves two terms.",
            self._system(self._best),
            _rank(self.found),
        )
        checked = [] if all(map(is_free, self.case.sets)) else [say("{} meets the constraints", self._best)]
        left = nt.Terms(_SQUARE, nt.Product(-1, *self._explained))
        use = at_solution(self._gram, _MOMENT, _SQUARE, self._best, self.case)
        proof.equals(
            self._mean(left),
            NORMAL_EQUATIONS,
            reason,
            checked=checked,
            equations=self._values(),
            bindings=[use],
        )

    def _two_terms(self, proof: Proof) -> None:
        """Add the steps that evaluate yᵀy - ŵᵀXᵀy. Rational terms are shown before they are subtracted."""
        square, reason = self.quadratic.square, say("Put in the weights.")
        (explained,) = times([self.quadratic.moment], self.found.point)
        if not square.is_Rational or not explained.is_Rational:
            proof.equals(
                self._value, EVALUATION, reason, equations=[Equation(_SQUARE, readable_value(square))]
            )
            return
        first, second = in_one_form(self._like_data([square, explained]))
        equations = [Equation(_SQUARE, first), Equation(nt.Product(*self._explained), second)]
        difference = nt.Terms(first, nt.Product(-1, second))
        proof.equals(self._mean(difference), EVALUATION, reason, equations=equations)
        proof.equals(self._value, EVALUATION, say("Subtract, and take the mean."))

    def _constrained(self, proof: Proof) -> None:
        found, equations = self.found, self._values()
        reason = say(
            "Without the constraints, the normal equations {} give {}. ",
            self._system(self.case.weights),
            written_point(dict(zip(self.case.parameters, map(simplest, found.free)))),
        )
        reason += why_optimal(found, self._best, say("the gradient {}", _GRADIENT))
        if found.how == "active":
            slope = [simplest(2 * g / self.task.size) for g in self.quadratic.half_gradient(found.point)]
            equations.append(Equation(_GRADIENT, vector(slope)))
        proof.equals(self._objective(self._best), FIRST_ORDER, reason, equations=equations)


def _rank(found: Minimum) -> Prose:
    if not found.null:
        return say("The matrix is invertible, so there is just one.")
    size = len(found.point)
    rank = size - len(found.null)
    return say("The matrix has rank {}, less than {}, so there are many; take the shortest.", rank, size)


def why_optimal(found: Minimum, best: sp.Expr, gradient: Prose) -> Prose:
    if found.how == "clipped":
        return say("The objective is a parabola, so the best allowed weight is the one nearest to that.")
    if found.how == "projected":
        return say(
            "The matrix is a multiple of the identity, so the objective grows with the distance from there, "
            "and the best point of the ball is the nearest one."
        )
    return say(
        "With them, the best point is {}, found by solving the equations on faces of the set. There, {} has "
        "no negative inner product with any move within the set, so no allowed point is better.",
        best,
        gradient,
    )
