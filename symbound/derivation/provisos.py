"""The conditions that a derivation assumes beyond the declarations. Its answer holds only under them.

A step's assumption is such a condition if it is a formula. An assumption in words, such as "the points are
i.i.d.", is a premise of the question itself.
"""

from collections.abc import Iterator

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.steps import DerivationContent, Prose, listed, say

_RELATIONS = {"<": sp.Lt, "≤": sp.Le, "=": sp.Eq, "≥": sp.Ge, ">": sp.Gt, "≠": sp.Ne}


def conditions_of(derivation: DerivationContent) -> tuple[sp.Basic, ...]:
    """Return the conditions on symbols, in sympy. Others, such as "f is in the class", are left out."""
    meanings = dict.fromkeys(map(_meaning, _written(derivation)))
    return tuple(each for each in meanings if not isinstance(each, nt.Chain))


def proviso(derivation: DerivationContent) -> Prose:
    """Return all conditions as prose, to follow "provided that". It is empty if there are none."""
    written = {_meaning(condition): condition for condition in _written(derivation)}
    if len(written) > 2:
        return say("{}", nt.Listing(*written.values()))
    return listed([(condition,) for condition in written.values()], " and ")


def comparison(left: sp.Expr, mark: str, right: sp.Expr) -> sp.Basic:
    """Return the unevaluated sympy relation for a sign such as ≤."""
    return _RELATIONS[mark](left, right, evaluate=False)


def _written(derivation: DerivationContent) -> Iterator[sp.Basic]:
    parts = [part for given in derivation.givens if given.is_assumption for part in given.words]
    parts += [words[0] for step in derivation for words in step.assumed if len(words) == 1]
    for part in (part for part in parts if isinstance(part, sp.Basic)):
        for formula in part.args if isinstance(part, nt.Listing) else (part,):
            if _meaning(formula) is not None:
                yield formula


def _meaning(formula: sp.Basic) -> sp.Basic | None:
    if isinstance(formula, nt.Chain):
        left, mark, right, *more = formula.args
        is_plain = not more and mark.name in _RELATIONS
        return comparison(nt.plain(left), mark.name, nt.plain(right)) if is_plain else formula
    value = nt.plain(formula)
    return value if value.is_Relational or value.is_Boolean else None
