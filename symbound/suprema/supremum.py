"""The supremum over a class of its correlation with given signs."""

from dataclasses import replace
from typing import Any

import sympy as sp

from symbound import limits, mentions
from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.notation.textbook_form import enclosure, factored, outermost_as_notation
from symbound.derivation.result import Result, result_of
from symbound.derivation.steps import Equation, Proof, Prose, say
from symbound.errors import InputError, UnsupportedError
from symbound.language.numbers import renamed
from symbound.lemmas.supremum_lemmas import CANDIDATES
from symbound.model.aliases import TableLike
from symbound.model.class_tree import FunctionClass, as_class
from symbound.model.column_order import with_ordered_columns
from symbound.model.grid import Grid
from symbound.model.sample import SampleLike
from symbound.numerics.effort import Effort
from symbound.suprema.closed_forms.by_cases import (
    explain_candidates,
    has_candidates,
    solution_by_cases,
    where_candidates_lie,
)
from symbound.suprema.closed_forms.candidates import FAR
from symbound.suprema.closed_forms.pieces import scaled_cases
from symbound.suprema.combined_scores import M_OF_OPPOSITE, M_OF_SIGNS, Mirrored
from symbound.suprema.conventions import convention_named
from symbound.suprema.fallback.signed_quantity import SupremumQuantity, opened_supremum, signs_given
from symbound.suprema.fallback.sure_answer import answered
from symbound.suprema.objective import Objective, Solution, written_direction
from symbound.suprema.rewrites import finish, sentences
from symbound.suprema.scores import Best


def supremum(
    hypotheses: FunctionClass,
    sample: SampleLike | None = None,
    signs: TableLike | None = None,
    *,
    convention: str = "standard",
    method: str = "auto",
    tol: float = limits.TOL,
    atol: float = limits.ATOL,
    timeout: float | None = limits.SECONDS,
) -> Result:
    """The best correlation with given signs.

    That is sup_f (1/n) Σ σ_i f(x_i).

    Parameters
    ----------
    hypotheses, sample
        The class and the points. A `FiniteClass` needs no points.
    signs
        σ, as +1 or -1 for each point, or as text such as "-+". Without them the answer is a formula in
        sigma[1], sigma[2], ..., or in sums over i for `Sample.symbolic("n")`.
    convention, method, tol, atol, timeout
        As in `empirical_rademacher`, but there is no "monte-carlo".

    Returns
    -------
    Result
        With `signs`, the witness maps each parameter to its maximising value. It is None where the
        supremum is not attained, and {"direction": ...} where the supremum is infinite.

    Examples
    --------
    >>> import symbound as sb
    >>> lines = sb.HypothesisClass("w0 + w1*x", where="w0, w1 in [-1, 1]")
    >>> r = sb.supremum(lines, [1, 2], signs=[1, 1])
    >>> r.value, r.witness
    (5/2, {'w0': 1, 'w1': 1})
    """
    sample = None if sample is None else with_ordered_columns(sample, hypotheses)
    if method == "monte-carlo":
        raise InputError("A supremum involves no sampling. Choose the method 'auto', 'exact' or 'enclosure'.")
    chosen = None if signs is None else _signs(signs)
    effort = Effort.of(method, tol=tol, atol=atol, timeout=timeout)
    question = {
        "ask": "sup",
        "class": hypotheses,
        "sample": sample,
        "signs": chosen,
        "convention": convention,
        **effort.keys("method", "tol", "atol", "timeout"),
    }
    hypotheses, named = as_class(hypotheses), convention_named(convention)
    asked = SupremumQuantity(hypotheses, sample, effort, question, named, _computed, chosen)
    if chosen is None:
        return asked.computed()
    if (size := asked.setting.count) is None:
        raise InputError("Signs need a sample of known size. Leave them out to get the general formula.")
    if len(chosen) != size:
        raise InputError(f"There are {size} points but {len(chosen)} signs. Give one sign for each point.")
    return answered(asked)


def _computed(asked: SupremumQuantity) -> Result:
    hypotheses, sample, effort, chosen = asked.hypotheses, asked.sample, asked.effort, asked.signs
    objective = Objective(hypotheses, sample, asked.convention, effort, chosen)
    if chosen is not None and (finer := _finer_effort(objective, chosen)):
        objective = Objective(hypotheses, sample, objective.convention, finer, chosen)
        # The searches keep the finer effort, and the answer is judged by the user's.
        objective.context = replace(objective.context, effort=effort)
    proof = opened_supremum(objective.written())
    objective.derive(proof, lambda inner: inner)
    if chosen is None:
        solution, givens = _in_general(objective, proof), []
    else:
        solution = _for_signs(objective, proof, chosen)
        givens = [signs_given(chosen)]
    remarks = [*_remarks(objective, solution, chosen is not None), *objective.width_remarks(proof)]
    return result_of(
        Derivation("Supremum", objective.givens(*givens), tuple(proof.steps), tuple(remarks)),
        asked.question,
        objective.setting.own_symbols,
        witness=_witness(objective, solution),
        attained=solution.best.attained if objective.score.is_exact() or solution.escape else None,
        convention=asked.convention.name,
    )


def _signs(signs: object) -> list[int]:
    if isinstance(signs, str) and set(signs) <= set("+-, "):
        signs = [int(mark + "1") for mark in signs if mark in "+-"]
    grid = Grid.of(signs, "sign")
    values = [] if grid.names() or grid.cells.shape[1] > 1 else grid.exact(grid.cells[:, 0], {})
    if not values or not set(values) <= {1, -1}:
        raise InputError("Each sign must be +1 or -1.")
    return [int(value) for value in values]


def _finer_effort(objective: Objective, signs: list[int]) -> Effort | None:
    """An effort with a smaller tolerance if the enclosure is a little too wide, and else None.

    Each part is enclosed relative to its own size, which is too coarse where the parts nearly cancel.
    """
    effort, score = objective.effort, objective.score
    if score.is_exact() or effort.method == "exact":
        return None
    at = objective.sums.at(score.symbols(), signs)
    if not (reached := objective.scale * objective.supremum_at(at).value).is_Rational:
        return None
    width = objective.scale * score.upper_value(at, objective.facts) - reached
    allowed = max(effort.tol * abs(reached), effort.atol)
    # A search that is much wider than this has run out of cells or of time, and would do so again.
    if effort.deadline.has_passed or not width.is_Rational or not allowed < width < 1000 * allowed:
        return None
    return replace(effort, tol=effort.tol * float(allowed / width) / 10)


def _for_signs(objective: Objective, proof: Proof, signs: list[int]) -> Solution:
    """Finish the proof with the value at these signs."""
    at = objective.sums.at(objective.score.symbols(), signs)
    lead = explain_candidates(objective, proof)
    solution = solution_by_cases(objective, at) if has_candidates(objective) else objective.supremum_at(at)
    equations = [
        Equation(v, objective.setting.shown(value)) for v, value in at.items() if v in objective.sums.features
    ]
    if objective.takes_both_signs and not objective.escapes:
        sides = ((M_OF_SIGNS, objective.signed), (M_OF_OPPOSITE, Mirrored(objective.signed)))
        equations += [Equation(name, score.value(at, objective.facts)) for name, score in sides]
    reached = objective.scale * solution.value
    value = factored(scaled_cases(objective.scale, solution.value))
    if not objective.score.is_exact() and solution.value is not sp.oo:
        most = objective.scale * objective.score.upper_value(at, objective.facts)
        value, equations = enclosure(reached, reached, most), []
    if isinstance(value, nt.Within) and objective.effort.method == "exact":
        raise UnsupportedError("No exact method applies to this class. ", mentions.ALLOW_ENCLOSURE)
    finish(proof, value, sentences(lead, say("Put in the signs.")) + objective.score.methods(), equations)
    return solution


def _in_general(objective: Objective, proof: Proof) -> Solution:
    """Finish the proof with a formula that holds for all signs."""
    sums, symbols = objective.sums, objective.score.symbols()
    if not objective.score.is_exact():
        raise UnsupportedError("This supremum has no formula in the signs. Give the signs.")
    solution = objective.supremum_at(sums.unknown(symbols))
    formulas = {symbol: sums.formula(symbol) for symbol in symbols if symbol in sums.features}
    places = where_candidates_lie(objective)
    if objective.takes_both_signs or objective.escapes or places:
        shown = nt.product(objective.factor, solution.value)
    else:
        shown = proof.current
    if formulas:
        shown = _put(shown, {symbol: sums.written(symbol) for symbol in formulas})
    value = objective.scale * solution.value.xreplace(formulas)
    if places:
        reason = sentences(places, say("Compare them for each sign vector."))
        proof.equals(nt.Shown(shown, value), CANDIDATES, reason)
    else:
        reason = say("Write out the signed sums." if formulas else "This holds for all signs.")
        finish(proof, nt.Shown(shown, value), reason)
    point = solution.best.point and {
        symbol: tuple(renamed(part, formulas) for part in best)
        if isinstance(best, tuple)
        else renamed(best, formulas)
        for symbol, best in solution.best.point.items()
    }
    return Solution(value, Best(point, solution.best.attained))


def _put(expression: sp.Basic, forms: dict[sp.Expr, sp.Expr]) -> sp.Basic:
    """Replace symbols by written forms, without letting sympy rearrange what holds them."""
    if expression in forms:
        return forms[expression]
    if isinstance(expression, nt.Shown):
        return _put(expression.args[0], forms)
    form = outermost_as_notation(expression) if expression.has(*forms) else expression
    return form.func(*(_put(part, forms) for part in form.args)) if isinstance(form, nt.Notation) else form


def _witness(objective: Objective, solution: Solution) -> dict[str, Any] | None:
    if solution.escape:
        return {"direction": objective.witness(solution.escape.direction)}
    point = solution.best.point
    is_reached = solution.best.attained or (solution.best.attained is None and not objective.score.is_exact())
    return objective.witness(point) if point is not None and is_reached else None


def _remarks(objective: Objective, solution: Solution, has_signs: bool) -> list[Prose]:
    point, attained = solution.best.point, solution.best.attained
    if solution.escape:
        direction = written_direction(solution.escape)
        return [say("The class is unbounded: the sum grows without limit as {}.", direction)]
    if not objective.score.is_exact():
        return [say("The lower end is reached at about {}.", objective.written_point(point))] if point else []
    shown = objective.written_point(point) if has_signs and point else None
    if shown is not None and shown.has(sp.Piecewise):
        shown = None
    if attained is False:
        limit = () if shown is None else say(" It is approached in the limit {}.", shown)
        if shown is not None and shown.has(FAR):
            limit = say(" It is approached along {}, as {} grows.", shown, FAR)
        return [say("The supremum is not attained.{}", limit)]
    if attained is None and not objective.signed.is_closed():
        if solution.value.is_number:
            return [say("The class is not closed, and it is not known whether the supremum is attained.")]
        return [say("The class is not closed, so whether the supremum is attained depends on the symbols.")]
    if shown is None:
        return []
    if solution.value.has(sp.oo):
        return [say("Where it is finite, the supremum is attained at {}.", shown)]
    return [say("The supremum is attained at {}.", shown)]
