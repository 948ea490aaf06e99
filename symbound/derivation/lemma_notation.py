"""The formulas of a lemma as notation, with a list of their variables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

import sympy as sp

from symbound.derivation.claim_notation import MEMBERS, ClaimWriter, bound_names, is_random
from symbound.derivation.steps import Form
from symbound.language.claim_grammar import parse_claim, parse_premises
from symbound.language.syntax import Node

CLASSES = ("F", "G", "H")
_RESERVED = ("n", "x", "y", "D", "sigma", "inf", "pi")


@dataclass(frozen=True)
class Written:
    """`variables` has what each may depend on: x, sigma, D, or a member by the letter that it first has."""

    claim: sp.Expr
    premises: tuple[sp.Expr, ...]
    variables: Mapping[str, tuple[str, ...]]
    is_random: bool

    @property
    def classes(self) -> list[str]:
        return [name for name in CLASSES if name in self.variables]


@cache
def notation_of(form: Form) -> Written:
    trees = [parse_claim(form.claim), *parse_premises(form.given)]
    writer = ClaimWriter(CLASSES, has_signs=True)
    variables: dict[str, tuple[str, ...]] = {}
    for tree in trees:
        _collect(tree, set(_RESERVED), variables)
    premises = tuple(map(writer.premise, trees[1:]))
    return Written(writer(trees[0]), premises, MappingProxyType(variables), is_random(trees))


@cache
def written_line(text: str) -> sp.Expr:
    """Write a formula from the proof or the reason of a lemma, where f, g and h are members."""
    return ClaimWriter(CLASSES, frozenset(MEMBERS), has_signs=True)(parse_claim(text))


def _collect(node: Node, bound: set[str], variables: dict[str, tuple[str, ...]]) -> None:
    if node.kind == "name" and node.text not in bound:
        variables.setdefault(node.text, ())
    if node.kind == "call" and re.fullmatch("[a-z]|phi|psi", node.text):
        kinds = ("sigma" if "sigma" in each.names() else each.text for each in node.children)
        variables.setdefault(node.text, tuple(kinds))
    index = {node.children[1].text} if node.operation == "sum" and len(node.children) == 4 else set()
    for child in node.children:
        _collect(child, bound | index | bound_names(node), variables)
