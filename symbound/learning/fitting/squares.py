"""Least squares for a class that is linear in its parameters, exactly."""

from collections.abc import Sequence

import sympy as sp

from symbound import limits
from symbound.derivation import notation as nt
from symbound.derivation import statistics as st
from symbound.derivation.arrays import Transposed
from symbound.derivation.indices import POINT
from symbound.derivation.steps import EVALUATION, Equation, Lemma, Proof, Prose, say
from symbound.errors import TooLargeError, UndecidedError
from symbound.language.numbers import substitute
from symbound.learning.fitting import matrices as mx
from symbound.learning.fitting.family import Case
from symbound.learning.fitting.fit import WEIGHTS, Fit, least, matrix, readable, vector, written_point
from symbound.learning.fitting.quadratic import Minimum, Quadratic, minimum
from symbound.learning.fitting.shapes import holds_limit, is_free
from symbound.learning.fitting.task import RIDGE, TARGET, Task
from symbound.numerics.polyhedra import Vector

MATRIX_FORM = Lemma(
    "matrix-form",
    "Write it with a matrix",
    "If f(x_i) is row i of X times w, the sum of the squared errors is ||Xw - y||^2.",
    ("the formula is linear in its parameters",),
)
NORMAL_EQUATIONS = Lemma(
    "normal-equations",
    "Solve the normal equations",
    "For a positive semidefinite G, the minimisers of w'Gw - 2b'w + c are the solutions of Gw = b, and the "
    "minimum is c - b'w. Any two of them differ by a vector of the null space of G.",
    ("some solution meets the constraints",),
)
FIRST_ORDER = Lemma(
    "first-order-optimality",
    "Meet the optimality conditions",
    "A point w minimises a smooth convex function over a convex set if and only if <g, v - w> >= 0 for all v "
    "in the set, where g is the gradient at w. For a polyhedron it is enough to try its corners and rays.",
    ("the function and the set are convex",),
)
DESIGN, LABELS, SELECTOR = sp.symbols("X y D")
BEST = st.Hat(WEIGHTS)


def quadratic_of(task: Task, case: Case) -> Quadratic | None:
    """The sum of the squared errors. None where floats should take over."""
    assert case.linear_form
    features, offset = case.linear_form
    formulas = (*features, TARGET - offset)
    if not task.rows:
        return Quadratic.of([tuple(_sum_over_points(a * b, task.size) for b in formulas) for a in formulas])
    is_forced = task.effort.method == "exact" or task.has_symbols(*formulas, task.ridge)
    is_large = (
        task.setting.size * len(formulas) > limits.EXACT_FIT_CELLS or len(features) > limits.EXACT_FIT_WEIGHTS
    )
    if not is_forced and (is_large or task.effort.method == "enclosure"):
        return None
    columns = list(map(task.values, formulas))
    cells = {value for column in columns[:-1] for value in column if not value.is_Rational}
    atoms = sp.Tuple(*cells, task.ridge).atoms(sp.Symbol, sp.Function, sp.NumberSymbol)
    atoms |= {root for root in sp.Tuple(*cells).atoms(sp.Pow) if not root.exp.is_Integer}
    odd_targets = sum(not value.is_Rational for value in columns[-1])
    if len(atoms) * len(features) > limits.SYMBOLIC_FIT or odd_targets > 2 * limits.SYMBOLIC_FIT:
        if is_forced:
            raise TooLargeError(
                "The data hold too many symbols or irrational numbers for an exact fit. Use fewer."
            )
        return None
    if not is_forced and len(atoms) + odd_targets > 4:  # the closed form would be unreadable
        return None
    return Quadratic.of(mx.inner_products(columns, columns))


def _sum_over_points(formula: sp.Expr, size: sp.Expr) -> sp.Expr:
    parts = (term.as_independent(sp.Indexed, as_Add=False) for term in sp.Add.make_args(sp.expand(formula)))
    return sp.Add(
        *(c * (size if moving == 1 else sp.Sum(moving, (POINT, 1, size))) for c, moving in parts if c != 0)
    )


def least_squares(task: Task, case: Case, proof: Proof) -> Fit | None:
    """None where there is no closed form."""
    plain = quadratic_of(task, case)
    if plain is None:
        return None
    is_penalised = [task.ridge != 0 and w in case.penalised for w in case.parameters]
    quadratic = plain.with_ridge([task.size * task.ridge * int(flag) for flag in is_penalised])
    try:
        found = minimum(quadratic, case.sets, task.setting.knowledge)
    except UndecidedError:
        if sp.Tuple(*plain.gram, plain.moment, task.ridge, *(s.written() for s in case.sets)).has(
            sp.Sum, *task.setting.symbols.values()
        ):
            raise
        return None
    if found is None:
        return None
    fixed = task.ridge * case.penalty(dict.fromkeys(case.parameters, sp.S.Zero))
    _matrix_form(task, case, is_penalised, fixed, proof)
    if found.how == "free":
        _normal_equations(task, case, quadratic, found, is_penalised, fixed, proof)
    else:
        _constrained(task, case, quadratic, found, is_penalised, fixed, proof)
    value = simplest(quadratic(found.point) / task.size + fixed)
    equations = [Equation(nt.Product(Transposed(LABELS), LABELS), readable(plain.square))] * (
        found.how == "free"
    )
    proof.equals(readable(value), EVALUATION, say("Put in the weights."), equations=equations)
    return fit_of(case, found, task)


def simplest(value: sp.Expr) -> sp.Expr:
    if value.is_Rational or value.has(sp.Min, sp.Max):
        return value
    if value.is_number:
        return sp.expand(sp.radsimp(value)) if not value.has(sp.Function, sp.pi) else mx.tidy(value)
    sums = {each: sp.Dummy() for each in value.atoms(sp.Sum)}
    return sp.factor(value.xreplace(sums)).xreplace({name: each for each, name in sums.items()})


def fit_of(case: Case, found: Minimum, task: Task) -> Fit:
    point = dict(zip(case.parameters, map(simplest, found.point)))
    inside = holds_limit(case.sets, found.point, task.setting.facts)
    if not inside:
        attained = None if found.null or inside is None else False
        remark = say("The cost approaches this value at {}, on the edge of the set.", written_point(point))
        return Fit(attained=attained, unique=None, remarks=(remark,))
    unique = True if not found.null else False if all(map(is_free, case.sets)) else None
    return Fit(substitute(case.formula, point), point, case, unique=unique, remarks=_ties(case, found))


def _ties(case: Case, found: Minimum) -> tuple[Prose, ...]:
    if not found.null:
        return ()
    shares = [sp.Symbol(f"t{k}" if len(found.null) > 1 else "t") for k in range(1, len(found.null) + 1)]
    family = nt.Terms(BEST, *(nt.Product(t, nt.Row(*map(readable, v))) for t, v in zip(shares, found.null)))
    words = say(
        "On this sample the features are linearly dependent, so the data do not determine the weights. The "
        "minimisers are {}, for all real {}{}. They agree on the sample, but may differ elsewhere. {}",
        nt.Chain(WEIGHTS, "=", family),
        nt.Listing(*shares),
        "" if all(map(is_free, case.sets)) else " that keep the constraints",
        "The one with the least Euclidean norm is returned."
        if found.how == "free"
        else "One of them is returned.",
    )
    return (words,)


def _objective(task: Task, w: sp.Expr, is_penalised: Sequence[bool], fixed: sp.Expr) -> sp.Expr:
    errors = nt.Power(nt.Norm(nt.Terms(nt.Product(DESIGN, w), -LABELS), 2), 2)
    penalty = nt.Product(RIDGE, Transposed(w), *[SELECTOR] * (not all(is_penalised)), w)
    return nt.terms(nt.Product(nt.Over(1, task.size), errors), *[penalty] * any(is_penalised), fixed)


def _matrix_form(task: Task, case: Case, is_penalised: Sequence[bool], fixed: sp.Expr, proof: Proof) -> None:
    assert case.linear_form
    features, offset = case.linear_form
    reason = say(
        "The formula is linear in {}. Row {} of the matrix {} holds the features {} of point {}, and entry "
        "{} of the vector {} is {}.",
        nt.Chain(WEIGHTS, "=", nt.row(case.parameters)),
        POINT,
        DESIGN,
        nt.row(features),
        POINT,
        POINT,
        LABELS,
        nt.terms(TARGET, -offset),
    )
    if any(is_penalised) and not all(is_penalised):
        diagonal = nt.Row(*(sp.Integer(int(flag)) for flag in is_penalised))
        reason += say(" The diagonal matrix {}, with diagonal {}, leaves the bias out.", SELECTOR, diagonal)
    equations = []
    if 0 < len(task.rows) <= 8 and (shown := matrix(mx.transposed(list(map(task.values, features))))):
        equations = [Equation(DESIGN, shown), Equation(LABELS, vector(task.values(TARGET - offset)))]
    proof.equals(
        least(_objective(task, WEIGHTS, is_penalised, fixed), WEIGHTS),
        MATRIX_FORM,
        reason,
        equations=equations,
    )


def _system(
    task: Task, quadratic: Quadratic, is_penalised: Sequence[bool]
) -> tuple[sp.Expr, sp.Expr, list[Equation]]:
    """The two sides of the normal equations, and their values."""
    gram, moment = (nt.Product(Transposed(DESIGN), other) for other in (DESIGN, LABELS))
    if any(is_penalised):
        gram = nt.Terms(gram, nt.product(task.size, RIDGE, sp.Symbol("I") if all(is_penalised) else SELECTOR))
    shown = matrix(quadratic.gram)
    values = [Equation(gram, shown)] if shown else []
    return gram, moment, [*values, Equation(moment, vector(quadratic.moment))]


def _normal_equations(
    task: Task,
    case: Case,
    quadratic: Quadratic,
    found: Minimum,
    is_penalised: Sequence[bool],
    fixed: sp.Expr,
    proof: Proof,
) -> None:
    gram, moment, equations = _system(task, quadratic, is_penalised)
    reason = say(
        "The objective is convex, so it is least where its gradient is zero: at a solution of {}. {} "
        "Multiplying out the square and using these equations leaves two terms.",
        nt.Chain(nt.Product(gram, BEST), "=", moment),
        _rank(found),
    )
    checked = [] if all(map(is_free, case.sets)) else [say("{} meets the constraints", BEST)]
    left = nt.Terms(
        nt.Product(Transposed(LABELS), LABELS), nt.Product(-1, Transposed(BEST), Transposed(DESIGN), LABELS)
    )
    after = nt.terms(nt.Product(nt.Over(1, task.size), left), fixed)
    proof.equals(
        after, NORMAL_EQUATIONS, reason, checked=checked, equations=[*equations, *_weights(case, found.point)]
    )


def _weights(case: Case, point: Vector) -> list[Equation]:
    values = list(map(simplest, point))
    if all(value.is_Rational for value in values):
        return [Equation(BEST, vector(values))]
    return [Equation(st.Hat(w), readable(value)) for w, value in zip(case.parameters, values)]


def _rank(found: Minimum) -> Prose:
    size = len(found.point)
    if not found.null:
        return say("The matrix is invertible, so there is just one.")
    return say(
        "The matrix has rank {}, less than {}, so there are many; take the shortest.",
        size - len(found.null),
        size,
    )


def _constrained(
    task: Task,
    case: Case,
    quadratic: Quadratic,
    found: Minimum,
    is_penalised: Sequence[bool],
    fixed: sp.Expr,
    proof: Proof,
) -> None:
    gram, moment, equations = _system(task, quadratic, is_penalised)
    reason = say(
        "Without the constraints, the normal equations {} give {}. ",
        nt.Chain(nt.Product(gram, WEIGHTS), "=", moment),
        written_point(dict(zip(case.parameters, map(simplest, found.free)))),
    )
    equations += _weights(case, found.point)
    reason += why_optimal(found, BEST, say("the gradient {}", sp.Symbol("g")))
    if found.how == "active":
        slope = [simplest(2 * g / task.size) for g in quadratic.half_gradient(found.point)]
        equations.append(Equation(sp.Symbol("g"), vector(slope)))
    proof.equals(_objective(task, BEST, is_penalised, fixed), FIRST_ORDER, reason, equations=equations)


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
