"""The mean of a formula over variables with densities, one variable at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import sympy as sp

from symbound import limits
from symbound.errors import TooLargeError, UnsupportedError
from symbound.language.numbers import substitute
from symbound.learning.integration.antiderivatives import NO_FORM, integral
from symbound.learning.integration.branches import law_at, needed_laws
from symbound.learning.integration.kinks import Piece, kinks, merge_pieces, pieces
from symbound.model.case_splits import by_cases, each_case
from symbound.model.distributions.laws import Law, Normal
from symbound.numerics.expansion import affine_coefficients, collect_terms, tidy
from symbound.numerics.facts import Facts

Laws = dict[sp.Symbol, Law]
_FORMULA_SIZE = 4_000  # operations; a larger formula is not integrated in closed form
_STANDARD = Normal(sp.S.Zero, sp.S.One)


@dataclass(frozen=True)
class Stage:
    """One step in computing a mean: `method` has been applied to `variables`.

    What remains is the mean of `formula` under `laws`.
    """

    method: Literal["standardise", "pool", "moments", "integral"]
    variables: Laws
    formula: sp.Expr
    laws: Laws
    definition: tuple[sp.Expr, sp.Expr] | None = None  # the equation of a change of variables
    pieces: tuple[Piece, ...] = ()  # of the integrand; empty if they depend on undecided comparisons


def stages(formula: sp.Expr, laws: Laws, facts: Facts) -> Iterator[Stage]:
    """Yield the steps that compute the mean. Raises UnsupportedError on reaching one with no closed form."""
    may_pool = True
    while laws := needed_laws(laws, formula):
        shared = {kink.test for kink in kinks(formula) if len(kink.test.free_symbols & laws.keys()) > 1}
        if len(shared) > limits.JOINT_KINKS:
            raise TooLargeError(f"The formula bends along more than {limits.JOINT_KINKS} surfaces.")
        stage = _standardised(formula, laws) or (_pooled(formula, laws, facts) if may_pool else None)
        stage = stage or _averaged(formula, laws, facts)
        may_pool = may_pool and stage.method != "pool"
        formula, laws = stage.formula, needed_laws(stage.laws, stage.formula)
        yield replace(stage, laws=laws)


def _parents(law: Law, laws: Laws) -> set[sp.Symbol]:
    return set(sp.Tuple(*law.parameters).free_symbols & laws.keys())


def _leaves(laws: Laws) -> list[sp.Symbol]:
    """The variables on which no law depends, in reverse order of declaration."""
    parents = {parent for law in laws.values() for parent in _parents(law, laws)}
    return [symbol for symbol in reversed(laws) if symbol not in parents]


def _standardised(formula: sp.Expr, laws: Laws) -> Stage | None:
    """Rewrite a normal variable that depends on others as mean + deviation·z, with z independent noise."""
    for symbol, law in laws.items():
        if isinstance(law, Normal) and _parents(law, laws):
            noise = sp.Dummy("z", real=True)
            value = {symbol: law.mean + law.deviation * noise}
            rest = {(noise if s == symbol else s): law_at(own, value) for s, own in laws.items()}
            rest[noise] = _STANDARD
            definition = symbol, value[symbol]
            return Stage("standardise", {noise: _STANDARD}, substitute(formula, value), rest, definition)
    return None


def _pooled(formula: sp.Expr, laws: Laws, facts: Facts) -> Stage | None:
    """Change variables to u, if the formula's kinks depend only on a linear combination u of normals.

    The rest of those normal variables is averaged out given u.
    """
    normals = {s: law for s in _leaves(laws) if isinstance(law := laws[s], Normal)}
    curved = (part.args[0] for part in sp.ordered(formula.atoms(sp.Function)) if not part.is_Piecewise)
    for test in (*(kink.test for kink in kinks(formula)), *curved):
        slopes = {s: affine_coefficients(test, s) for s in laws if s in normals and test.has(s)}
        weights = {s: found[1] for s, found in slopes.items() if found and not found[1].has(*laws)}
        variance = sp.Add(*((w * normals[s].deviation) ** 2 for s, w in weights.items()))
        if len(weights) < max(2, len(slopes)) or not facts.positive(variance):
            continue
        if not all(_is_along(kink.test, weights) for kink in kinks(formula)):
            continue
        u, combination = sp.Dummy("u", real=True), sp.Add(*(w * s for s, w in weights.items()))
        # What is left of each variable after its regression on u is independent of u.
        values = {
            s: s + w * normals[s].deviation ** 2 / variance * (u - combination) for s, w in weights.items()
        }
        moved = _moved(formula, values, [*weights, u])
        law = Normal(combination.xreplace({s: normals[s].mean for s in weights}), sp.sqrt(variance))
        for symbol in weights:
            if not moved.is_polynomial(symbol):
                break
            moved = _by_moments(moved, symbol, laws[symbol])
        else:
            return Stage("pool", {u: law}, moved, {u: law} | laws, (u, combination))
    return None


def _is_along(test: sp.Expr, weights: dict[sp.Symbol, sp.Expr]) -> bool:
    """Whether `test` may depend on the variables only through their weighted sum.

    Only a polynomial is checked; any other formula gives True.
    """
    first, *others = weights
    return not test.is_polynomial(*weights) or all(
        sp.expand(test.diff(first) * weights[s] - test.diff(s) * weights[first]) == 0 for s in others
    )


def _moved(formula: sp.Basic, values: dict[sp.Symbol, sp.Expr], variables: list[sp.Symbol]) -> sp.Basic:
    """Substitute the values, and remove the terms that cancel from every sum."""
    if formula.is_Atom or not formula.has(*values):
        return formula.xreplace(values)
    moved = formula.func(*(_moved(part, values, variables) for part in formula.args))
    if not (moved.is_Add and moved.is_polynomial(*variables)):
        return moved
    return sp.Add(*(unit * sp.cancel(c) for unit, c in collect_terms(moved, variables).items()))


def _averaged(formula: sp.Expr, laws: Laws, facts: Facts) -> Stage:
    leaves = _leaves(laws)
    if plain := [symbol for symbol in leaves if formula.is_polynomial(symbol)]:
        # The noise goes first and alone, as a teacher would take it. Many coordinates go at once.
        chosen = plain if len(laws) > 3 else plain[:1]
        for symbol in chosen:
            formula = _by_moments(formula, symbol, laws[symbol])
        rest = {symbol: law for symbol, law in laws.items() if symbol not in chosen}
        return Stage("moments", {symbol: laws[symbol] for symbol in reversed(chosen)}, formula, rest)
    obstacle = UnsupportedError(NO_FORM)
    for symbol in leaves[:3] if formula.count_ops() < _FORMULA_SIZE else ():
        rest = {other: law for other, law in laws.items() if other != symbol}
        work = partial(_by_pieces, formula, symbol, laws[symbol])
        try:
            cases = list(each_case(work, facts.given(support(rest))))
        except UnsupportedError as error:
            obstacle = error
            continue
        value = by_cases([(condition, value) for condition, (value, _) in cases])
        (_, (_, stretches)), *others = cases
        return Stage("integral", {symbol: laws[symbol]}, value, rest, pieces=() if others else stretches)
    raise obstacle


def support(laws: Laws) -> Iterator[sp.Basic]:
    """Yield the bounds that the variables satisfy with probability 1."""
    for symbol, law in laws.items():
        ((low, high),) = law.ends()
        yield from (
            sp.Lt(a, b, evaluate=False)
            for a, b in ((low, symbol), (symbol, high))
            if (a - b).is_finite is not False
        )


def density(law: Law, t: sp.Expr) -> sp.Expr:
    """The density of the law at t, for t inside the support."""
    place = sp.Dummy(real=True)  # with no assumption that could decide a case
    found = law.density(place)
    assert found is not None
    return (found.args[0].expr if found.is_Piecewise else found).xreplace({place: t})


def _by_moments(formula: sp.Expr, symbol: sp.Symbol, law: Law) -> sp.Expr:
    terms = collect_terms(formula, [symbol]).items()
    return sp.Add(*(c * law.moment(int(sp.degree(unit, symbol))) for unit, c in terms))


def _by_pieces(
    formula: sp.Expr, symbol: sp.Symbol, law: Law, facts: Facts
) -> tuple[sp.Expr, tuple[Piece, ...]]:
    ((low, high),) = law.ends()
    found = tuple(
        each for each in merge_pieces(pieces(formula, symbol, low, high, facts)) if each.formula != 0
    )
    weight = density(law, symbol)
    values = (integral(each.formula * weight, symbol, each.low, each.high, facts) for each in found)
    return tidy(sp.Add(*values)), found
