"""A formula of a lemma as syntax trees, and the role of each name in it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from symbound.language.claim_grammar import parse_claim, parse_premises

CLASS = re.compile(r"[FGH]\d*")
GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu xi rho tau phi psi chi omega ell"
SCHEMATIC = re.compile(rf"(?![EPR]$)([A-Za-z]|{GREEK.replace(' ', '|')})_?\d*")
RESERVED = {"n", "x", "y", "D", "pi", "inf"}


def is_schematic(node):
    """Whether this is a call of an arbitrary function, such as phi(f, x)."""
    return node.kind == "call" and bool(SCHEMATIC.fullmatch(node.text))


def is_class(node):
    if node.kind == "name":
        return bool(CLASS.fullmatch(node.text))
    return node.operation in ("union", "hull", "conv", "compose")


def parameter(node):
    """The name that a range such as `f in F` or `norm(w, p) <= B` binds: the first in it."""
    if node.kind not in ("member", "compare"):
        return None
    return next((part.text for part in node.walk() if part.kind == "name"), None)


def vector_names(node):
    """The names and functions that are vectors if this is one. In a product, the numbers come first."""
    if node.kind == "name" or is_schematic(node):
        return {node.text} - {"sigma", "y", "n", "pi"}
    if node.kind == "multiply":
        return next(filter(None, map(vector_names, reversed(node.children))), set())
    if node.kind in ("add", "negate") or node.operation in ("sum", "mean", "E", "Esigma", "risk", "ghost"):
        return set().union(*map(vector_names, node.children[: 1 if node.kind == "call" else None]))
    return set()


def bound_by(node):
    """The names that this node binds."""
    if node.operation == "compose":
        return set("fgh"[: len(node.children) - 1])
    if node.operation in ("sup", "inf", "max", "min", "sum", "prod", "every"):
        return {*map(parameter, node.children[1:]), node.index} - {None}
    return {"sigma"} if node.operation == "Esigma" else set()


def free_names(node):
    if node.kind == "name":
        return {node.text}
    return set().union(*map(free_names, node.children)) - bound_by(node)


def as_inclusions(premise):
    """`G = 2*F` says that two classes have the same members, and not that any two picks agree."""
    if premise.operation != "=" or not is_class(premise.children[0]) or not free_names(premise.children[1]):
        return [premise]
    return [
        replace(premise, kind="member", children=(inner, replace(outer, kind="members", children=(outer,))))
        for inner, outer in (premise.children, premise.children[::-1])
    ]


@dataclass(frozen=True)
class Statement:
    claim: object
    premises: tuple
    every: str = ""

    @classmethod
    def read(cls, claim, given="", every=""):
        premises = (part for premise in parse_premises(given) for part in as_inclusions(premise))
        return cls(parse_claim(claim), tuple(premises), every.partition("(")[0])

    @cached_property
    def nodes(self):
        return [node for tree in (self.claim, *self.premises) for node in tree.walk()]

    def uses(self, *words):
        return any(node.text in words for node in self.nodes if node.kind in ("name", "call"))

    @cached_property
    def is_random(self):
        return self.uses("E", "P", "Rn", "risk", "ghost", "growth", "D")

    @cached_property
    def searches(self):
        """Whether some supremum is over numbers or vectors."""
        ranges = (each for node in self.nodes if node.operation == "sup" for each in node.children[1:])
        return any(each.children[1].kind != "members" for each in ranges)

    @cached_property
    def sees_order(self):
        """Whether two samples with the same points in another order can give different values."""
        arguments = (part for node in self.nodes if is_schematic(node) for part in node.walk())
        return self.uses("ghost") or any(part.text in ("D", "sigma") for part in arguments)

    @cached_property
    def classes(self):
        return sorted({node.text for node in self.nodes if node.kind == "name" and is_class(node)})

    @cached_property
    def vectors(self):
        places = (
            part
            for node in self.nodes
            for part in node.children[: {"dot": 2, "norm": 1}.get(node.operation, 0)]
        )
        return set().union(*map(vector_names, places))

    @cached_property
    def functions(self):
        return sorted({node.text for node in self.nodes if is_schematic(node)} - {self.every})

    @cached_property
    def constants(self):
        # A sigma that only a premise leaves free is the sign vector.
        names = free_names(self.claim).union(*(free_names(each) - {"sigma"} for each in self.premises))
        return sorted(names - RESERVED - {*self.classes, self.every})
