"""Take a constant out as a factor, where it only stretches the class."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.result import Result
from symbound.derivation.steps import Equation, Prose, at, listed, mapped, say
from symbound.lemmas.arithmetic_lemmas import EVALUATION
from symbound.lemmas.supremum_lemmas import HOMOGENEITY
from symbound.model.fixed_constants import with_constants
from symbound.model.homogeneity import Stretch, stretch_by
from symbound.suprema.fallback.quantity import Finding, Quantity, class_definitions
from symbound.suprema.rewrites import CLASS

UNIT = nt.Script("U")


def scaled(quantity: Quantity, answer: Callable[[Quantity], Result]) -> Finding | None:
    """Find the quantity from its value where each constant that only stretches the class is 1."""
    if not quantity.is_homogeneous:
        return None
    stretches = {
        symbol: stretch
        for name, symbol in quantity.open_constants.items()
        if (symbol.is_nonnegative or quantity.is_mean) and name not in quantity.outside_names
        if (stretch := stretch_by(symbol, quantity.hypotheses, quantity.side_setting()))
    }
    if not stretches:
        return None
    unit = copy(with_constants(quantity.hypotheses, {symbol.name: sp.S.One for symbol in stretches}))
    unit._constants = quantity.hypotheses._constants  # so that no new letter takes one of their names
    inner = answer(quantity.of(unit))
    quantity.setting.knowledge.assumed.extend(inner.conditions)
    factor = sp.Mul(*(symbol**stretch.degree for symbol, stretch in stretches.items()))
    size = quantity.setting.facts.absolute(factor)
    moves = _moves(stretches)

    proof = quantity.opening()
    start, over_unit = proof.steps[:1], _about_unit(proof.current)
    definitions = [Equation(*_about_unit(each)) for each in class_definitions(inner)]
    proof.equals(
        nt.product(size, over_unit),
        HOMOGENEITY,
        _reason(list(stretches), moves, factor),
        checked=[(nt.Chain(symbol, ">", 0),) for symbol in stretches if symbol.is_positive],
        equations=definitions,
        bindings=[at(F=CLASS, G=UNIT, c=factor)],
    )
    proof.steps += _about_unit(inner.derivation.steps[len(start) :])
    last = inner.derivation[-1].right
    ends = (_times(size, end) for end in nt.ends(last))
    proof.equals(nt.within(*ends), EVALUATION, say("Go back to {}.", CLASS))
    remarks = inner.derivation.remarks
    if remarks and (inner.witness or inner.attained is False):  # then the first is about U's parameters
        remarks = (say("For {}: {}", UNIT, remarks[0]), *remarks[1:])
    return Finding(proof, remarks, inner.confidence, _witness(inner.witness, moves))


def _moves(stretches: Mapping[sp.Symbol, Stretch]) -> dict[str, sp.Expr]:
    """The factor by which each parameter is stretched."""
    names = dict.fromkeys(name for stretch in stretches.values() for name in stretch.parameters)
    return {
        name: sp.Mul(*(symbol ** stretch.parameters[name] for symbol, stretch in stretches.items()))
        for name in names
    }


def _reason(constants: list[sp.Symbol], moves: Mapping[str, sp.Expr], factor: sp.Expr) -> Prose:
    ones = listed([(nt.Chain(symbol, "=", 1),) for symbol in constants], " and ")
    groups = {move: [sp.Symbol(name) for name in moves if moves[name] == move] for move in moves.values()}
    moved = [say("{} by {}", nt.Listing(*names), move) for move, names in groups.items() if move != 1]
    words = say("Let {} be the class with {}. ", UNIT, ones)
    if moved:
        words += say("Multiplying {} maps its parameters onto those of {}", listed(moved, " and "), CLASS)
        if factor == 1:
            return words + say(", and leaves each function as it is.")
        words += say(", and multiplies each function by {}.", factor)
    else:
        words += say("The functions of {} are those of {}, multiplied by {}.", CLASS, UNIT, factor)
    words += say(" A positive factor comes out of a supremum.")
    if not factor.is_nonnegative:
        words += say(" A negative one also flips every sign, which leaves the mean as it is.")
    return words


def _about_unit(item: Any) -> Any:
    """Rename the class and its parts: F becomes U, and F1 becomes U1."""

    def change(formula: sp.Basic) -> sp.Basic:
        names = {each: each.args[0].name for each in formula.atoms(nt.Script)}
        return formula.xreplace({old: nt.Script("U" + k[1:]) for old, k in names.items() if k[0] == "F"})

    return mapped(item, change)


def _times(factor: sp.Expr, end: sp.Expr) -> sp.Expr:
    if end.is_Piecewise:
        return sp.Piecewise(*((_times(factor, value), condition) for value, condition in end.args))
    if end.is_infinite:  # the factor 0 leaves only the function 0
        return sp.Piecewise((0, sp.Eq(factor, 0)), (end, True))
    return factor * end


def _witness(found: Any, moves: Mapping[str, sp.Expr]) -> dict[str, sp.Expr] | None:
    if not found or not found.keys() <= moves.keys():
        return None
    return {name: moves[name] * value for name, value in found.items()}
