"""Turn a parsed claim, premise or lemma into notation. docs/prove.md describes the language."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symbound.derivation import notation as nt
from symbound.derivation.indices import INPUT, LABEL, POINT, SIGMA
from symbound.derivation.notation import probability_nodes as st
from symbound.derivation.typed_notation import written_from
from symbound.language.syntax import Node
from symbound.numerics.functions import FUNCTION_NAMES

N, X, Y, SAMPLE = sp.Symbol("n"), sp.Symbol("x"), sp.Symbol("y"), nt.Script("D")
GHOSTS = {INPUT: sp.IndexedBase("x'", real=True), LABEL: sp.IndexedBase("y'", real=True)}
ABSOLUTE, DOUBLED = (st.Sub(st.Hat(sp.Symbol("R")), sp.Symbol(mark)) for mark in ("abs", "BM"))
COVER = nt.Script("N")
MEMBERS = "fgh"  # what compose calls the members of its first, second and third class
RANDOM_NODES = (st.Expectation, st.Probability, st.ExpectedComplexity, nt.Growth, *GHOSTS.values())
_F = sp.Symbol("f")
_OF_A_CLASS: dict[str, Callable[..., sp.Expr]] = {
    "R": nt.Complexity,
    "Rn": lambda members: st.ExpectedComplexity(members, N),
    "Rabs": lambda members: nt.Call(ABSOLUTE, members),
    "Rbm": lambda members: nt.Call(DOUBLED, members),
    "size": lambda members: nt.Bars(nt.Restriction(members)),
    "VC": lambda members: nt.Call(nt.Mark("VC"), members),
    "growth": nt.Growth,
    "cover": lambda members, radius: nt.Call(COVER, members, radius),
    "maxnorm": lambda members, p=2: nt.MaxOf(nt.Norm(nt.Call(_F, SAMPLE), p), nt.Chain(_F, "∈", members)),
}
_OF_NUMBERS: dict[str, Callable[..., sp.Expr]] = {
    "E": lambda body: st.Expectation(body, SAMPLE),
    "Esigma": nt.Mean,
    "P": st.Probability,
    "binomials": nt.Binomials,
    "binomial": nt.Binomial,
    "log": st.Log,
    "kl": lambda observed, expected: nt.Call(nt.Mark("kl"), nt.Chain(observed, "‖", expected)),
    "ghost": lambda body: body.xreplace(GHOSTS),
}
_OVER_POINTS: dict[str, Callable[[sp.Expr], sp.Expr]] = {
    "sum": lambda body: nt.Total(body, POINT, N),
    "mean": lambda body: nt.average(body, POINT, N),
    "prod": lambda body: st.Extremum("prod", body, POINT),
    "max": lambda body: st.Extremum("max", body, POINT),
    "min": lambda body: st.Extremum("min", body, POINT),
}
QUANTITIES = frozenset({*_OF_A_CLASS, "E", "Esigma", "P", "risk", "sup", "inf", "sum", "mean", "prod"})


def class_symbol(name: str) -> sp.Expr:
    return nt.Script(name) if re.fullmatch("[A-Z][0-9]*", name) else sp.Symbol(name)


def is_fixed_function(node: Node) -> bool:
    """Whether the node is a call such as u(x), of a name that the language does not define."""
    is_call = node.kind == "call" and [child.text for child in node.children] == ["x"]
    return is_call and re.fullmatch("[a-z][0-9]*", node.text) is not None


def bound_members(node: Node) -> dict[str, Node]:
    """Return the members that a call such as sup(..., f in F) binds, each with its class."""
    ranges = node.children[1:] if node.kind in ("call", "every") else ()
    pairs = [each.children for each in ranges if each.kind == "member" and each.children[1].kind == "members"]
    return {name.text: members.children[0] for name, members in pairs}


def bound_names(node: Node) -> set[str]:
    """The names that the node binds: members, or the parameters of a supremum."""
    if node.operation == "compose":
        return set(MEMBERS[: len(node.children) - 1])
    ranges = node.children[1:] if node.operation in ("sup", "inf", "max", "min", "sum", "every") else ()
    return {next(iter(each.children[0].names())) for each in ranges if each.kind in ("member", "compare")}


def is_random(trees: Iterable[Node]) -> bool:
    """Whether these formulas are about all samples from a distribution, and not about one."""
    return any(tree.has("E", "P", "Rn", "risk", "ghost", "growth") for tree in trees)


def member_of(name: sp.Expr, members: sp.Expr) -> sp.Expr:
    return nt.Chain(name, "∈", members)


def for_all(condition: sp.Expr, *ranges: sp.Expr) -> sp.Expr:
    return nt.Chain(condition, "for all", nt.Listing(*ranges) if ranges[1:] else ranges[0])


@dataclass(frozen=True)
class ClaimWriter:
    """Writes the parts of one claim. A member or a fixed function stands for its value at the point."""

    classes: Collection[str]
    members: frozenset[str] = frozenset()
    has_signs: bool = False  # outside Esigma, sigma is a constant like any other
    is_class: bool = False  # whether this is inside a class expression
    is_at_point: bool = False  # whether a point is meant already, so that sum(x) is about its coordinates
    is_indexed: bool = True  # whether the point is one of the sample, or any point

    def __call__(self, node: Node) -> sp.Expr:
        if node.kind == "name":
            return self._name(node)
        if node.kind in ("call", "every") and (found := self._call(node)) is not None:
            return found
        if node.kind == "member" and node.children[1].kind == "members":
            inner, outer = self._inside()(node.children[0]), self.as_class(node.children[1].children[0])
            return nt.Chain(inner, "⊆" if self.holds_class(node.children[0]) else "∈", outer)
        return written_from(node, list(map(self, node.children)))

    def premise(self, node: Node) -> sp.Expr:
        """Write a premise. One about the values of a class is about each of its members."""
        named = [name for name in self.classes if self._is_bare(node, name)]
        if not named and _has_bare_point(node):
            return replace(self, is_at_point=True)(node)
        if not named or node.children[-1].kind == "members":
            return self(node)
        if node.operation == "=" and all(map(self.holds_class, node.children)):
            return nt.Chain(self.as_class(node.children[0]), "=", self.as_class(node.children[1]))
        letter = next(
            each
            for each in (named[0].lower()[0], *MEMBERS, "f'")
            if each in (*MEMBERS, "f'") and each not in node.names() and not node.has(each)
        )
        inner = replace(self, members=self.members | {letter})
        return for_all(
            inner(node.renamed({named[0]: letter})), member_of(sp.Symbol(letter), class_symbol(named[0]))
        )

    def as_class(self, node: Node) -> sp.Expr:
        """Write a class expression. A single function goes in braces."""
        form = self._inside()(node)
        return form if self.holds_class(node) else nt.Braces(form)

    def holds_class(self, node: Node) -> bool:
        is_built = node.operation in ("union", "hull", "conv", "compose")
        return is_built or any(self._is_bare(node, name) for name in self.classes)

    def _is_bare(self, node: Node, name: str) -> bool:
        """Whether the class occurs in the tree, other than inside a quantity."""
        is_reduced = node.kind == "call" and node.text in _OVER_POINTS and len(node.children) == 1
        if is_reduced or node.operation in (*QUANTITIES, "erm", "every"):
            return False
        return (
            node.text == name if node.kind == "name" else any(self._is_bare(c, name) for c in node.children)
        )

    @property
    def _point(self) -> sp.Expr:
        return INPUT[POINT] if self.is_indexed else X

    def _inside(self) -> "ClaimWriter":
        return replace(self, is_class=True, is_indexed=False)

    def _name(self, node: Node) -> sp.Expr:
        name, symbol = node.text, sp.Symbol(node.text)
        if name in self.members:
            return symbol if self.is_class else nt.Call(symbol, self._point)
        if name in self.classes:
            return class_symbol(name)
        if name == "sigma" and self.has_signs:
            return SIGMA[POINT]
        if self.is_indexed and (match := re.fullmatch("y|x([1-9][0-9]*)?", name)):
            return LABEL[POINT] if name == "y" else INPUT[POINT, int(match[1])] if match[1] else INPUT[POINT]
        return written_from(node, [])

    def _call(self, node: Node) -> sp.Expr | None:
        name, (first, *rest) = node.text, node.children
        outside = replace(self, is_class=False, is_indexed=True)
        if name in self.members and is_fixed_function(node):
            raise node.place.error(
                f"'{name}' is a member here, and stands for its value at the point. Leave out the '(x)', "
                "or give the fixed function another name."
            )
        if members := bound_members(node):
            body = replace(outside, members=self.members | members.keys())(first)
            return _binder(
                name, body, [member_of(sp.Symbol(k), self.as_class(v)) for k, v in members.items()]
            )
        if name in ("sup", "inf") and rest:
            return _binder(name, outside(first), list(map(outside, rest)))
        if name == "abs" and node.place.text.startswith(("|", "\\")) and self.holds_class(first):
            name = "abs" if self.is_class else "size"
        if name in _OF_A_CLASS:
            return _OF_A_CLASS[name](self.as_class(first), *map(outside, rest))
        if name in ("max", "min") and not rest and self.holds_class(first):
            over_points = _OVER_POINTS[name](nt.Call(_F, INPUT[POINT]))
            return st.Extremum(name, over_points, member_of(_F, self.as_class(first)))
        is_vector = (self.is_at_point or not self.is_indexed) and name in ("max", "min", "sum")
        scalars = set() if self.is_class else {*self.members, *["sigma"] * self.has_signs}
        if name in _OVER_POINTS and not rest and (not is_vector or first.names().keys() & scalars):
            return _OVER_POINTS[name](replace(outside, is_at_point=True)(first))
        if name == "risk":
            return st.Expectation(replace(outside, is_indexed=False)(first), X)
        if name == "erm":
            return nt.Call(nt.Call(nt.Mark("ERM"), self.as_class(first)), self._point)
        if name in _OF_NUMBERS:
            inner = replace(self, has_signs=True) if name == "Esigma" else self
            return _OF_NUMBERS[name](*map(inner, node.children))
        return self._class_or_unknown(name, node.children)

    def _class_or_unknown(self, name: str, arguments: Sequence[Node]) -> sp.Expr | None:
        if name == "union":
            sets = map(self.as_class, arguments)
            return nt.joined("∪", [nt.Row(part) if isinstance(part, nt.Terms) else part for part in sets])
        if name in ("hull", "conv"):
            return nt.Call(nt.Mark("conv"), self.as_class(arguments[0]))
        if name == "compose":
            formula, *parts = arguments
            ranges = [
                member_of(sp.Symbol(letter), self.as_class(part)) for letter, part in zip(MEMBERS, parts)
            ]
            body = replace(self._inside(), members=self.members | set(MEMBERS[: len(parts)]))(formula)
            return nt.Braces(nt.Chain(body, ":", nt.Listing(*ranges) if ranges[1:] else ranges[0]))
        if name in FUNCTION_NAMES:
            return None
        # An unknown function takes a member as a whole, and not its value at the point.
        whole = {**{each: sp.Symbol(each) for each in self.members}, "D": SAMPLE}
        return nt.Call(sp.Symbol(name), *(whole.get(each.text) or self(each) for each in arguments))


def _has_bare_point(node: Node) -> bool:
    """Whether a premise is about each point, as the support of a sample is."""
    if node.operation in _OVER_POINTS and len(node.children) == 1:
        return node.text in ("max", "min", "sum") and node.children[0].text == "x"
    if node.operation in QUANTITIES or bound_members(node):
        return False
    is_point = node.kind == "name" and re.fullmatch("y|x[0-9]*", node.text)
    return bool(is_point) or any(map(_has_bare_point, node.children))


def _subject(clause: sp.Basic) -> sp.Basic:
    return clause if clause.is_Symbol else _subject(clause.args[0])


def _binder(name: str, body: sp.Expr, ranges: list[sp.Expr]) -> sp.Expr:
    under = nt.Listing(*ranges) if ranges[1:] else ranges[0]
    if name == "every":
        return for_all(body, *ranges)
    if name == "sup":
        return nt.Sup(body, nt.Listing(*(_subject(each) for each in ranges)), under)
    return st.Summation(body, under) if name == "sum" else st.Extremum(name, body, under)
