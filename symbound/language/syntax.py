"""The syntax tree: what was typed, before any name has a meaning."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from symbound.language.tokens import Place

CONDITIONS = frozenset({"compare", "member", "and", "or", "not"})


@dataclass(frozen=True)
class Node:
    """One construct.

    kind                     text                      children
    number, name             as typed                  none
    call                     the function              the arguments
    add, multiply            .                         the operands; see negate and invert
    negate, invert, not      .                         the operand
    power                    .                         base, exponent
    tuple, and, or           .                         the operands
    compare                  the operators, spaced     the operands
    member                   .                         subject, domain
    reals                    .                         none
    interval                 the two brackets          low, high
    set, hull                .                         the elements
    integers                 .                         first, last
    product                  .                         domain, dimension
    follows, defined         .                         the name or names, then the law or the formula
    uniform                  .                         a set, or integers
    masses                   .                         each value, then its probability
    """

    kind: str
    place: Place
    children: tuple["Node", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def renamed(self, names: Mapping[str, str]) -> "Node":
        if self.kind == "name":
            return replace(self, text=names.get(self.text, self.text))
        return replace(self, children=tuple(child.renamed(names) for child in self.children))

    def names(self) -> dict[str, "Node"]:
        """Each name at its first use, in order of appearance."""
        found: dict[str, Node] = {}
        for node in self.walk():
            if node.kind == "name":
                found.setdefault(node.text, node)
        return found
