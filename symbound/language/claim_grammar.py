"""The syntax that claims and premises add to the declaration language."""

from collections.abc import Iterator
from dataclasses import replace

from symbound.language.formula_grammar import Parser
from symbound.language.parser import parse_formula
from symbound.language.syntax import CONDITIONS, Node
from symbound.language.tokens import tokenize


class _ClaimParser(Parser):
    """A parser that also reads `f in F`, `subset(F, G)`, `symmetric(F)` and `every(..., f in F)`.

    The class becomes a node of kind "members".
    """

    def comparison(self) -> Node:
        node = super().comparison()
        if node.operation == "every":
            return replace(node, kind="every")
        if node.kind != "call" or node.text not in ("subset", "symmetric"):
            return node
        if len(node.children) != (2 if node.text == "subset" else 1):
            raise node.place.error("Write subset(F, G), or symmetric(F).")
        inner, outer = node.children[0], node.children[-1]
        inner = inner if node.text == "subset" else Node("negate", node.place, (inner,))
        return Node("member", node.place, (inner, Node("members", outer.place, (outer,))), node.text)

    def base_domain(self) -> Node:
        if self.next.kind not in ("name", "number", "-") or self.next.text == "R":
            return super().base_domain()
        members = self.sum()
        return Node("members", members.place, (members,))


def parse_claim(source: str) -> Node:
    """Parse a claim, or one side of one."""
    return parse_formula(source, dialect=_ClaimParser)


def parse_premises(source: str) -> list[Node]:
    """Parse premises into single conditions: `a, b > 0` and `a > 0 and b > 0` each give two."""
    clauses = _ClaimParser(tokenize(source)).clauses()
    return [part for clause in clauses for part in conjuncts(clause)]


def conjuncts(clause: Node) -> Iterator[Node]:
    """Yield the single conditions that a clause joins by `and` or by a list of subjects."""
    if clause.kind == "and":
        for part in clause.children:
            yield from conjuncts(part)
    elif clause.kind in CONDITIONS and clause.children[0].kind == "tuple" and clause.children[0].text:
        for subject in clause.children[0].children:
            yield replace(clause, children=(subject, *clause.children[1:]))
    else:
        yield clause
