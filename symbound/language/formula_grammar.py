"""Grammar rules for comparisons, `and`, `or`, `not` and lists of clauses, which complete the parser."""

from collections.abc import Callable
from dataclasses import replace

from symbound.errors import AmbiguousError
from symbound.language.cursor import ambiguity_error
from symbound.language.domains import Domains
from symbound.language.size_checks import check_sizes
from symbound.language.syntax import CONDITIONS, Node

_COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")


class Parser(Domains):
    """The parser of the whole grammar.

    A dialect is a subclass. It adds operands in `atom`, sets in `base_domain`, conditions in `comparison` and
    kinds of clause in `clause`, and leaves what it does not know to `super()`.
    """

    def clauses(self) -> tuple[Node, ...]:
        """Parse the whole text as clauses, separated by `;` or line breaks."""
        found: list[Node] = []
        while self.next.kind != "end":
            if not self.take(";", "\n"):
                found += self.clause()
                if self.next.kind != "end":
                    self.expect(";", "\n")
        check_sizes(*found)
        return tuple(found)

    def clause(self) -> list[Node]:
        """Parse the text between two `;`, which may hold several conditions separated by commas."""
        return _share_predicates(self.listing(self.condition))

    def joined(self, word: str, rule: Callable[[], Node], spelling: str = "") -> Node:
        first = self.position
        parts = self.listing(rule, spelling or word)
        return parts[0] if len(parts) == 1 else self.node(word, first, parts)

    def condition(self) -> Node:
        return self.joined("or", lambda: self.joined("and", self.comparison))

    def comparison(self) -> Node:
        first = self.position
        if self.take("not"):
            return self.node("not", first, (self.nested(self.comparison),))
        operands, operators = [self.sum()], []
        if self.take("in"):
            return self.node("member", first, (operands[0], self.domain()))
        while operator := self.take(*_COMPARISONS):
            operators.append(operator.text)
            operands.append(self.sum())
        if self.has_clauses and len(operators) > 1 and not _is_end(operands[0]):
            self.check_not_two_clauses(operands[1:-1])
        return self.node("compare", first, tuple(operands), " ".join(operators)) if operators else operands[0]

    def check_not_two_clauses(self, middles: list[Node]) -> None:
        """Refuse `a <= 1 b <= 2`, where either a `;` or a `*` may be missing."""
        for middle in middles:
            if any(map(self.is_spaced, (middle, *middle.children))):
                raise ambiguity_error(middle.place, "'*' for a product", "';' between two clauses")


def _share_predicates(items: tuple[Node, ...]) -> list[Node]:
    """Read `a, b >= 0` as one clause about both, and `a >= 0, b >= 0` as two."""
    clauses: list[Node] = []
    subjects: list[Node] = []
    for item in items:
        if item.kind not in CONDITIONS:
            subjects.append(item)
            continue
        if clauses and _reads_two_ways(clauses[-1], item):
            both = clauses[-1].place.until(item.place)
            raise both.error(
                "This can be read in two ways. Write 'a, b in [low, high]' to bound both names, "
                "or split the clauses with ';'.",
                kind=AmbiguousError,
            )
        if subjects and (item.kind == "member" or (item.kind == "compare" and len(item.children) == 2)):
            first, rest = item.children
            each = Node("tuple", subjects[0].place.until(first.place), (*subjects, first), "each")
            item = replace(item, children=(each, rest), place=each.place.until(item.place))
            subjects = []
        elif subjects:
            break
        clauses.append(item)
    if subjects:
        raise subjects[0].place.error(
            "Syntax error: a clause must be a condition, such as 'w in [-1, 1]' or 'norm(w, 2) <= 1'."
        )
    return clauses


def _reads_two_ways(before: Node, after: Node) -> bool:
    return (
        before.kind == after.kind == "compare"
        and len(before.children) == len(after.children) == 2
        and before.children[1].kind == after.children[0].kind == "name"
        and before.text[0] == after.text[0] in "<>"
    )


def _is_end(node: Node) -> bool:
    """Whether the node is clearly the lower end of a range, like -B in -B <= 2 w <= B."""
    return node.kind == "negate" or not node.names()
