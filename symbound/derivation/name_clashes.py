"""Rename a derivation's auxiliary symbols where they clash with the user's names."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.derivation import Derivation
from symbound.derivation.indices import OTHER_POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.steps import mapped, renamed, say
from symbound.numerics.max_over import MaxOver

_RISKS = (st.Risk, st.EmpiricalRisk)
_RISK = sp.Symbol("C")
# A prime on these letters would be read as a derivative, or as a transpose.
_STAND_INS = {
    "g": ("q", "u"),
    "h": ("g", "q"),
    "k": ("kappa",),
    "p": ("q", "rho"),
    "phi": ("psi", "chi"),
    "X": ("Z", "A"),
}


class AuxiliarySymbol(sp.Symbol):  # type: ignore[misc]
    """An auxiliary symbol of a derivation, which `without_name_clashes` renames if the problem uses its name.

    It never equals a user's symbol. It must not appear in an answer: name such symbols with `free_name`.
    """


def free_name(choices: Iterable[str], taken: Container[str]) -> str:
    """Return the first choice that is not taken. If all are, try each with one prime, then two, and so on."""
    names = list(choices)
    primed = (name + "'" * primes for primes in count() for name in names)
    return next(name for name in primed if name not in taken)


def without_name_clashes(derivation: Derivation, others: Collection[sp.Symbol] = ()) -> Derivation:
    """Replace each `AuxiliarySymbol` by a plain symbol, and rename the letters that the problem also uses.

    `others` are symbols of the user's that may not appear in the derivation, such as the sample size.
    """
    symbols = {*_symbols(derivation), *others}
    letters = {symbol for symbol in symbols if isinstance(symbol, AuxiliarySymbol)}
    # Constants and parameters are real symbols. A name that is only quoted shows in the statement.
    reals = {symbol for symbol in symbols if symbol.is_real and not symbol.is_integer} - letters
    stated = set(_symbols(derivation.givens)) - letters - {OTHER_POINT}
    theirs = {symbol.name for symbol in (*reals, *stated, *others)}
    taken = {symbol.name for symbol in symbols}
    names: dict[sp.Basic, sp.Basic] = {}
    for letter in sorted(letters, key=str):
        name = letter.name
        if name in theirs:
            name = free_name((name, *_STAND_INS.get(name, ())), taken)
            taken.add(name)
        names[letter] = sp.Symbol(name)
    if OTHER_POINT.name in theirs and OTHER_POINT in _indices(derivation):
        names[OTHER_POINT] = _index(free_name("mr", taken), OTHER_POINT)
    if _RISK.name in theirs:
        risk = sp.Symbol(free_name("L", taken))
        names |= {
            node: node.func(risk, *node.args[1:]).xreplace(names)
            for node in _nodes(derivation)
            if isinstance(node, _RISKS) and node.args[0] == _RISK
        }
    if SIGMA.name in theirs and any(node == SIGMA for node in _nodes(derivation)):
        words = say("The problem's own {} has no index, and is not one of the signs.", sp.Symbol(SIGMA.name))
        derivation = replace(derivation, remarks=tuple(dict.fromkeys((*derivation.remarks, words))))
    apart: Derivation = renamed(derivation, names)
    return apart


def in_own_symbols(item: Any, own_symbols: Mapping[sp.Symbol, sp.Symbol]) -> Any:
    """Substitute the caller's own symbols. A summation index that would capture one is renamed."""
    return mapped(item, lambda formula: _with_free_indices(formula, own_symbols).xreplace(own_symbols))


def _with_free_indices(formula: sp.Basic, own_symbols: Mapping[sp.Symbol, sp.Symbol]) -> sp.Basic:
    indices = set() if formula.is_Atom else set(_indices(formula))
    if not indices:
        return formula
    theirs = {own_symbols.get(symbol, symbol).name for symbol in set(_symbols(formula)) - indices}
    taken = theirs | {index.name for index in indices}
    moved = {
        index: _index(free_name([index.name], taken), index) for index in indices if index.name in theirs
    }
    return formula.xreplace(moved)


def _indices(item: Any) -> Iterator[sp.Symbol]:
    """Yield the index variables of the sums and maxima."""
    for node in _nodes(item):
        if isinstance(node, sp.Sum):
            yield from node.variables
        elif isinstance(node, nt.Total | MaxOver):
            yield node.args[1]


def _index(name: str, like: sp.Symbol) -> sp.Symbol:
    return sp.Symbol(name, **like._assumptions_orig)


def _symbols(item: Any) -> Iterator[sp.Symbol]:
    return (node for node in _nodes(item) if isinstance(node, sp.Symbol))


def _nodes(item: Any) -> Iterator[sp.Basic]:
    """Yield each distinct subexpression, except the fixed letters of notation such as σ_i and C(f)."""
    left: list[sp.Basic] = []
    mapped(item, left.append)
    seen = set()
    while left:
        if (node := left.pop()) in seen:
            continue
        seen.add(node)
        yield node
        if isinstance(node, sp.IndexedBase):
            left += [node.label] if isinstance(node.label, AuxiliarySymbol) else []
        elif not isinstance(node, sp.CRootOf):
            left += node.args[1:] if isinstance(node, _RISKS) else node.args
